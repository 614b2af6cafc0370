"""Whatever a release stored still opens. The expected values are those that it gave itself."""

import shutil
import typing
from pathlib import Path

import msgspec
import pytest

from companion.game.log import Entry
from companion.game.moves import Move, Sit
from companion.store import format_1, night
from companion.store.games import Archive, load
from companion.store.settings import load_settings, recall

FIXTURES = Path(__file__).parents[1] / "fixtures"
PLAY = ["play", "--input", "-", "--mute", "--json", "--states"]


def logs(folder):
    return sorted(folder.glob("games/*.jsonl"))


def test_files_of_format_1_open_whole(gofish, home):
    shutil.copytree(FIXTURES / "format-1", home)
    run = gofish("history", "--json")
    assert (run.err, run.json[0] | {"tonight": []}) == ("", msgspec.json.decode((home / "history.json").read_bytes()))
    assert (recall(home).mic, load_settings(home).players) == ("Yeti", ("Maya", "Leo", "Tom"))


@pytest.mark.parametrize("version", ["format-1", "format-2"])
def test_finished_games_replay_to_their_results(version):
    finished = [saved for saved in Archive(FIXTURES / version / "games", pytest.fail).games() if saved.result]
    assert len(finished) == 2
    assert [saved.replay().result() for saved in finished] == [saved.result for saved in finished]


def test_an_unfinished_game_of_format_1_resumes_at_the_same_scores_and_turn(gofish, home):
    shutil.copytree(FIXTURES / "format-1-unfinished", home)
    (log,) = logs(home)
    original, expected = log.read_bytes(), msgspec.json.decode((home / "expected.json").read_bytes())

    def state_after(*lines):
        state = gofish(*PLAY, typed=["Yes", *lines]).json[-2]
        return {"turn": state["turn"], "players": state["players"]}

    assert (state_after(), log.read_bytes()) == (expected, original)
    assert state_after("Jo has a pair of threes") != expected
    assert (load(log).header.format, log.with_suffix(".format-1").read_bytes()) == (2, original)
    assert state_after("Undo") == expected


@pytest.mark.parametrize(("version", "entry"), [("format-1", format_1.OldEntry), ("format-2", Entry)])
def test_the_fixtures_hold_every_kind_of_entry_and_each_is_written_as_it_was_read(version, entry):
    lines = [line for path in logs(FIXTURES / version) for line in path.read_bytes().splitlines()[1:]]
    moves = set(typing.get_args(Move)) - {Sit} if entry is Entry else ()
    for kind in (*typing.get_args(entry), *moves):
        assert any(f'"type":"{kind.__struct_config__.tag}"'.encode() in line for line in lines), kind
    assert [msgspec.json.encode(msgspec.json.decode(line, type=entry)) for line in lines] == lines


def test_the_night_of_format_1(monkeypatch):
    saved = msgspec.json.decode((FIXTURES / "format-2/night.json").read_bytes(), type=night.Saved)
    monkeypatch.setattr(night, "night_of", lambda moment: saved.night)
    assert night.Night(FIXTURES / "format-2").not_drinking == {"Nina"}
