"""Whatever a release stored still opens. The expected values are those that it gave itself."""

import json
import shutil
import typing
from pathlib import Path

import msgspec
import pytest

from companion.game.deck import Deck, listing
from companion.game.log import Agree, Entry, Rename
from companion.game.moves import AddSips, Deal, Limit, Move, Price, Reseat, Sit, Skip, Water
from companion.store import format_1, format_4, night
from companion.store.games import FORMAT, Archive, load
from companion.store.settings import MEMORY_FORMAT, Memory, load_rulebook, load_settings, recall

FIXTURES = Path(__file__).parents[1] / "fixtures"
PLAY = ["play", "--input", "-", "--mute", "--json", "--states"]
NEW_IN_6 = {Rename, Agree, Reseat, Skip, AddSips, Price, Limit, Deal}


def logs(folder):
    return sorted(folder.glob("games/*.jsonl"))


def test_files_of_format_1_open_whole(gofish, home):
    shutil.copytree(FIXTURES / "format-1", home)
    run = gofish("history", "--json")
    past = json.loads(
        run.out.replace(', "finished_drinks": 0', "").replace(', "practice": []', "")
    )  # Both keys are newer.
    assert (run.err, past | {"tonight": []}) == ("", json.loads((home / "history.json").read_bytes()))
    assert (recall(home).mic, load_settings(home).players) == ("Yeti", ("Maya", "Leo", "Tom"))


@pytest.mark.parametrize("version", ["format-1", "format-2"])
def test_finished_games_replay_to_their_results(version):
    finished = [saved for saved in Archive(FIXTURES / version / "games", pytest.fail).games() if saved.result]
    assert len(finished) == 2
    for saved in finished:
        result = saved.replay().result()
        assert result.winners == saved.result.winners
        assert [each.sets for each in result.players] == [each.sets for each in saved.result.players]
        # That release let guesses override an amendment in its drinking game, and charged the wrong sips for it.
        assert result == saved.result or (version, saved.header.game.rules.name) == ("format-1", "drinking")


def test_an_unfinished_game_of_format_1_resumes_at_the_same_scores_and_turn(gofish, home):
    shutil.copytree(FIXTURES / "format-1-unfinished", home)
    (log,) = logs(home)
    original, expected = log.read_bytes(), msgspec.json.decode((home / "expected.json").read_bytes())
    expected["players"][2]["sips"] = 4  # that release wiped out what Priya drank before she stopped

    def state_after(*lines):
        state = gofish(*PLAY, typed=["Yes", *lines]).json[-2]
        return {"turn": state["turn"], "players": state["players"]}

    assert (state_after(), log.read_bytes()) == (expected, original)
    assert state_after("Jo has a pair of threes") != expected
    assert (load(log).header.format, log.with_suffix(".format-1").read_bytes()) == (FORMAT, original)
    assert state_after("Undo") == expected


@pytest.mark.parametrize(
    ("version", "entry", "kinds"),
    [
        ("format-1", format_1.OldEntry, typing.get_args(format_1.OldEntry)),
        (
            "format-[234]",
            format_4.OldEntry,
            {*typing.get_args(format_4.OldEntry), *typing.get_args(Move)} - {Sit, Water} - NEW_IN_6,
        ),
        ("format-5", Entry, set(typing.get_args(Entry)) - set(typing.get_args(format_4.OldEntry)) - NEW_IN_6),
        ("format-6", Entry, NEW_IN_6),
    ],
)
def test_the_fixtures_hold_every_kind_of_entry_and_each_is_written_as_it_was_read(version, entry, kinds):
    lines = [
        line
        for path in sorted(FIXTURES.glob(f"{version}*/games/*.jsonl"))
        for line in path.read_bytes().splitlines()[1:]
    ]
    for kind in kinds:
        assert any(f'"type":"{kind.__struct_config__.tag}"'.encode() in line for line in lines), kind
    written = [msgspec.json.encode(msgspec.json.decode(line, type=entry)) for line in lines]
    assert [
        line.replace(b'"own-deck":null,', b"") for line in written
    ] == lines  # Format 7 added that key to the rules.


@pytest.mark.parametrize("version", [2, 3, 4, 5, 6, 7])
def test_an_unfinished_game_resumes_at_the_same_scores_and_turn_and_goes_on(version, gofish, home):
    shutil.copytree(FIXTURES / f"format-{version}-unfinished", home)
    (log,) = logs(home)
    original, expected = log.read_bytes(), msgspec.json.decode((home / "expected.json").read_bytes())
    state = gofish(*PLAY, typed=["Yes"]).json[-2]
    assert ({key: state[key] for key in expected}, log.read_bytes()) == (expected, original)
    gofish(*PLAY, typed=["Yes", "Leo has nine pairs"])
    assert (load(log).header.format, load(log).replay().table.count(1)) == (FORMAT, 9)
    assert len(log.read_bytes().splitlines()) == len(original.splitlines()) + 1
    assert [path.read_bytes() for path in log.parent.glob("*.format-*")] == [original] * (version < FORMAT)


@pytest.mark.parametrize(
    ("name", "players"),
    [
        ("undone-join", [("Ana", 1, 0), ("Ben", 0, 4), ("Cleo", 0, 2)]),
        ("later-joiner", [("Ana", 1, 1), ("Ben", 0, 4), ("Cleo", 0, 2), ("Fay", 0, 0)]),
        ("in-and-out", [("Ana", 1, 0), ("Ben", 0, 0), ("Fay", 0, 0)]),
    ],
)
def test_a_game_that_crashed_the_release_of_format_4_opens_and_goes_on(name, players, gofish, home):
    (home / "games").mkdir(parents=True)
    shutil.copy(FIXTURES / f"format-4-crashed/{name}.jsonl", home / "games")
    run = gofish(*PLAY, typed=["Yes"])
    assert (run.err, [tuple(each.values()) for each in run.json[-1]["players"]]) == ("", players)
    gofish(*PLAY, typed=["Yes", "Ben has two books"])
    assert load(logs(home)[0]).replay().table.count(1) == 2


def test_water_that_was_undone_in_format_4_stays_undone_and_the_rest_cannot_be(gofish, home):
    shutil.copytree(FIXTURES / "format-4-water", home)
    assert [each["sips"] for each in gofish(*PLAY, typed=["Yes"]).json[-1]["players"]] == [0, 4, 4]
    gofish(*PLAY, typed=["Yes", *["Undo"] * 3])
    assert load(logs(home)[0]).replay().dry == {1}


def test_a_game_of_format_6_keeps_its_seats_its_skip_and_its_terms(gofish, home):
    shutil.copytree(FIXTURES / "format-6-unfinished", home)
    game = load(logs(home)[0]).replay()
    assert (game.rules.hand_size(3), game.rules.miss_sips, dict(game.limits)) == (4, 3, {None: 40, 2: 30})
    state = gofish(*PLAY, typed=["Yes", "Leo, any jacks?", "Go fish."]).json[-2]
    assert (state["turn"], [(each["name"], each["sips"]) for each in state["players"]]) == (
        "Mia",
        [("Mia", 1), ("Sam", 5 + 3), ("Leo", 9)],
    )


def test_a_game_of_format_6_keeps_its_pictures(gofish, home):
    shutil.copytree(FIXTURES / "format-6-pictures", home)
    run = gofish(*PLAY, typed=["Yes", "Maya, any polar bears?", "Here you go."])
    assert ([each["sets"] for each in run.json[-1]["players"]], "Polar bears for Leo." in run.out) == ([1, 1], True)


def test_a_game_of_format_7_and_a_deck_of_format_1_keep_the_cards_that_were_learnt(home):
    shutil.copytree(FIXTURES / "format-7-unfinished", home)
    food = Deck(listing(["rice", "carrots"]), 2, True, 30, None, "Do you like ...?", "Yes please", "No thank you")
    assert load(logs(home)[0]).replay().deck == food
    assert load_rulebook(home).decks.named("food") == msgspec.structs.replace(food, name="food")


def test_what_is_remembered_in_format_2(gofish, home):
    shutil.copytree(FIXTURES / "format-6", home)
    assert recall(home) == Memory(2, "Yeti", None, {"Siobhan": "Shivawn"})
    assert msgspec.json.encode(recall(home)) == (home / "remembered.json").read_bytes()
    assert "Shivawn first." in gofish(*PLAY, "--players", "Siobhan,Leo", "--rules", "family").out


def test_what_was_remembered_in_format_1_is_kept_beside_a_pronunciation(gofish, home):
    home.mkdir()
    shutil.copy(FIXTURES / "format-1/remembered.json", home)
    gofish(*PLAY, "--players", "Siobhan,Leo", "--rules", "family", typed=["Ref, Siobhan is pronounced Shivawn."])
    assert recall(home) == Memory(MEMORY_FORMAT, "Yeti", None, {"Siobhan": "Shivawn"})


def test_the_night_of_format_1(monkeypatch):
    saved = msgspec.json.decode((FIXTURES / "format-2/night.json").read_bytes(), type=night.Saved)
    monkeypatch.setattr(night, "night_of", lambda moment: saved.night)
    assert night.Night(FIXTURES / "format-2").not_drinking == {"Nina"}
