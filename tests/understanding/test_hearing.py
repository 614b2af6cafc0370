"""Audio files through the real recogniser, and the weighing of what an engine offers."""

from dataclasses import replace

import numpy as np
import pytest
import soundfile
import soxr

from companion.audio.files import read_blocks
from companion.demo import RECORDING, SCRIPT, model_trial
from companion.game.moves import Ask
from companion.game.table import Asked
from companion.parsing.context import Context
from companion.parsing.parser import parse
from companion.sampling import RATE
from companion.understanding.interpreter import Interpreter
from simulation.speech import silence
from simulation.table import Table

HEAR = ["hear", "--players", "Maya,Leo,Sam", "--engine", "whisper", "--json"]
TURN = Context(("Maya", "Leo", "Sam"), turn=0)
ASKED = replace(TURN, ask=Asked(0, 1, "7"))


def test_the_demo_plays_to_its_winner_and_saves_nothing(whisper, gofish, home):
    run = gofish("demo", "--mute", "--json", "--engine", "whisper")
    assert run.json[-1]["winners"] == SCRIPT["winners"]
    assert {player["name"]: player["sets"] for player in run.json[-1]["players"]} == SCRIPT["sets"]
    assert ({line["type"] for line in run.json}, home.exists()) == ({"said", "move", "summary"}, False)
    assert RECORDING.stat().st_size < 1_000_000


def test_audio_as_people_save_it(whisper, gofish, tmp_path):
    line = SCRIPT["lines"][0]
    ask = np.concatenate(list(read_blocks(RECORDING)))[: int((line["end"] + 0.2) * RATE)]
    forms = [
        ("wav", 8000, "PCM_U8", [1]), ("wav", 44100, "PCM_24", [1, 1]), ("wav", 96000, "PCM_32", [0, 1]),
        ("wav", 48000, "FLOAT", [0.1]), ("flac", 22050, "PCM_16", [1, 0]), ("ogg", 32000, "VORBIS", [1, 1]),
        ("mp3", 44100, "MPEG_LAYER_III", [1]),
    ]  # fmt: skip
    for number, (suffix, rate, subtype, channels) in enumerate(forms):
        soundfile.write(
            tmp_path / f"{number}.{suffix}", np.outer(soxr.resample(ask, RATE, rate), channels), rate, subtype
        )
    (typed,) = gofish(*HEAR, typed=[line["words"]]).json
    assert [line["moves"] for line in gofish(*HEAR, *sorted(tmp_path.glob("?.*"))).json] == [typed["moves"]] * len(
        forms
    )


def test_silence_noise_and_a_broken_file_each_get_their_line(whisper, gofish, tmp_path):
    soundfile.write(tmp_path / "a.wav", silence(2), RATE)
    soundfile.write(tmp_path / "b.wav", silence(0), RATE)
    soundfile.write(tmp_path / "c.wav", np.random.default_rng(0).uniform(-0.3, 0.3, 3 * RATE), RATE)
    (tmp_path / "d.wav").write_text("not audio")
    run = gofish(*HEAR, *sorted(tmp_path.glob("?.wav")))
    assert ([line["moves"] for line in run.json], run.status) == ([[]] * 4, 2)
    assert "is not WAV, FLAC, OGG, MP3 or M4A" in run.json[3]["error"]


def test_spoken_talk(whisper, gofish, speakers, tmp_path):
    ask = {"move": "ask", "player": "Sam", "rank": "Q"}
    talk = {
        ("Sam, do you have any", "queens?"): [ask],
        ("Sam, any queens?", "Go fish!", "Go fish!"): [ask, {"move": "go_fish"}],
        ("Sam, any queens?", "Yes.", "Here's two."): [ask, {"move": "give", "count": 2}],
        ("Sam, do you have any homework?", "We should have fish for dinner."): [],
    }
    for number, parts in enumerate(talk):
        sound = [piece for part in parts for piece in (silence(1.2), speakers.say(part, voice=1))]
        soundfile.write(tmp_path / f"{number}.wav", np.concatenate(sound), RATE)
    assert [line["moves"] for line in gofish(*HEAR, *sorted(tmp_path.glob("?.wav"))).json] == list(talk.values())


class Scripted:
    """An engine that hears what it is told to, with the scores that it is given."""

    name, confidence, alternatives = "whisper", -9.0, ()

    def __init__(self, transcript, **scores):
        self.transcript, self.scores = transcript, scores

    def hear(self, samples, hints):
        return self

    def score(self, phrasings):
        return [
            max((score for word, score in self.scores.items() if word in text.lower()), default=-25)
            for text in phrasings
        ]


def hear(engine, context=TURN, **more):
    return Interpreter(engine).hear(silence(1), 0, 1, context, **more)


def test_a_mangled_call_is_matched_by_sound():
    assert hear(Scripted("Leo and kinks.", kinks=-1, kings=-3)).acts == (Ask(1, "K"),)


def test_chatter_that_fits_the_sound_far_better_wins():
    assert hear(Scripted("Leo, any things?", things=-1, kings=-24)).verdict == "ignore"


def test_two_ranks_that_fit_alike_are_asked_about():
    understood = hear(Scripted("Leo, any fines?", fines=-2, nines=-3, fives=-3))
    assert (understood.verdict, understood.acts) == ("ask", ())
    assert {meaning.acts[0].rank for meaning in understood.meanings[:2]} == {"9", "5"}


def test_a_doubtful_move_is_logged_with_its_true_cost():
    table, understood = Table("Maya Leo Sam"), hear(Scripted("Leo, any fines?", fines=-2, nines=-3, fives=-3))
    table.give(understood)
    logged = {each.moves: each.cost for each in table.game.log.entries[-1].alternatives}
    assert logged.items() >= {acts: round(cost, 2) for acts, cost in understood.meanings if acts}.items()


@pytest.mark.parametrize(
    ("words", "answers"),
    [
        ("You should keep an eye out for them.", False),
        ("Things are only going to get worse from here.", False),
        ("Sorry, I haven't got any of those, go fish.", True),
        ("I just done, go fish.", True),
        ("Oh no, not my sevens!", True),
    ],
)
def test_a_sentence_that_could_just_pass_for_an_answer_is_not_one_by_ear(words, answers):
    engine = Scripted(words)
    engine.confidence = 0
    assert (bool(parse(words, ASKED).acts), bool(hear(engine, ASKED).acts)) == (True, answers)


@pytest.mark.parametrize(
    ("talk", "call", "context"),
    [("Look at the dog.", "Go fish.", ASKED), ("Ask Leo for sixes.", "Leo, do you have a six?", TURN)],
)
def test_a_call_that_runs_on_from_other_talk_is_heard(talk, call, context):
    engine = Scripted(f"{talk} {call}")
    engine.confidence = 0
    assert hear(engine, context).acts == parse(call, context).acts != ()


def test_the_game_is_a_prior_and_not_a_filter():
    no_nines = replace(TURN, ranks=("5", "6"))
    assert hear(Scripted("Leo, any fines?", fines=-2, nines=-3, fives=-3), no_nines).acts == (Ask(1, "5"),)
    assert hear(Scripted("Leo, any nines?", nines=-1, fives=-9), no_nines).acts == (Ask(1, "9"),)


@pytest.mark.parametrize(
    ("own_words", "acts"), [("Ask like this: Leo, any kings?", ()), ("Maya's turn.", (Ask(1, "K"),))]
)
def test_its_own_words_are_no_move(own_words, acts):
    assert hear(Scripted("Leo, any kings?", kings=-1), own_words=own_words).acts == acts


@pytest.mark.parametrize(
    ("first", "second", "sips"),
    [("Yes.", "Two.", [0, 4, 0]), ("Yes.", "Here's two.", [0, 4, 0]), ("Go fish.", "Go fish.", [1, 0, 0])],
)
def test_an_answer_that_is_given_twice_is_the_same_by_ear_as_typed(first, second, sips):
    typed, heard = (Table(preset="drinking", house=["books"]) for _ in range(2))
    typed.say("Leo, any sevens?", first, second)
    heard.say("Leo, any sevens?")
    interpreter = Interpreter(engine := Scripted(""))
    for at, words in enumerate([first, second]):
        engine.transcript, engine.scores = words, {words.lower().split()[-1].strip("."): -1}
        heard.give(interpreter.hear(silence(1), at, at + 1, heard.referee.context))
    assert list(heard.sips.values()) == list(typed.sips.values()) == sips


def test_the_trial_that_a_new_model_is_put_to_can_be_passed(whisper):
    assert model_trial.hears_well(whisper)
