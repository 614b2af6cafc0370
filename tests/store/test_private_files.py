"""Other accounts on the computer can read nothing that gofish keeps."""

import os
import shutil
import stat
import sys
from pathlib import Path

import pytest

from companion.store.atomic import private_lock
from companion.store.page_secret import page_secret
from companion.store.settings import Memory, remember

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")
FIXTURES = Path(__file__).parents[1] / "fixtures"
PLAY = "--mute", "--input", "-"


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def modes(folder):
    return {(path.suffix or path.name, mode(path)) for path in folder.rglob("*")}


def leave_readable(folder):
    for path in [folder, *folder.rglob("*")]:
        path.chmod(0o755 if path.is_dir() else 0o644)


@pytest.fixture(params=[0o000, 0o277], ids=oct)
def umask(request, tmp_path):
    before = os.umask(request.param)
    yield
    os.umask(before)


def test_all_that_is_written_is_private_whatever_the_umask(umask, gofish, home):
    gofish(*PLAY, "--players", "Tom,Jo", "--rules", "drinking", typed=["Jo, any twos?", "Tom's not drinking."])
    remember(home, Memory(mic="USB"))
    page_secret(home)
    assert {path.name for path in home.iterdir()} >= {"games", "night.json", "remembered.json", "page.json"}
    assert modes(home) - {(".lock", 0o600)} == {("games", 0o700), (".jsonl", 0o600), (".json", 0o600)}
    assert mode(home) == 0o700


def test_a_lock_is_private_while_it_is_held(umask, tmp_path):
    with private_lock(tmp_path / "game.lock"):
        assert mode(tmp_path / "game.lock") == 0o600


def test_the_copy_of_an_older_game_is_private(gofish, home):
    shutil.copytree(FIXTURES / "format-1-unfinished", home)
    gofish(*PLAY, typed=["Yes.", "Any twos?", "Go fish."])
    assert (".format-1", 0o600) in modes(home)


def test_only_our_own_things_are_tightened_in_a_folder_that_the_user_chose(gofish, home, tmp_path):
    shutil.copytree(FIXTURES / "format-2", home)
    for name in ("games/old.format-1", "games/old.lock", "remembered.json", "page.json", "notes.txt", "games/a.txt"):
        (home / name).touch()
    (elsewhere := tmp_path / "elsewhere").touch()
    (home / "games/linked.lock").symlink_to(elsewhere)
    leave_readable(home)
    gofish(*PLAY)
    readable = {path.name for path in [home, *home.rglob("*")] if mode(path) & 0o077}
    assert readable == {"home", "notes.txt", "a.txt", "linked.lock"}


def test_the_usual_home_is_tightened_too(gofish, home, monkeypatch):
    monkeypatch.delenv("GOFISH_HOME")
    monkeypatch.setattr("platformdirs.user_data_dir", lambda *name, **options: str(home))
    shutil.copytree(FIXTURES / "format-1", home)
    leave_readable(home)
    gofish(*PLAY)
    assert mode(home) == 0o700


def test_the_pages_secret_is_kept_and_is_each_homes_own(home, tmp_path):
    assert page_secret(home) == page_secret(home) != page_secret(tmp_path / "other")


def test_the_first_format_of_the_secret_is_read():
    assert page_secret(FIXTURES / "format-5") == "only-for-the-tests"


@pytest.mark.parametrize(
    "saved", [b"", b"\xff", b'{"format":1,"secret":""}', b'{"format":1,"secret":"a/b/c/d/e/f/g/h/i"}']
)
def test_a_damaged_secret_is_replaced(saved, tmp_path):
    (tmp_path / "page.json").write_bytes(saved)
    secret = page_secret(tmp_path)
    assert (len(secret), page_secret(tmp_path)) == (16, secret)


def test_a_newer_secret_is_left_alone(tmp_path):
    (tmp_path / "page.json").write_text(newer := '{"format":2,"keys":[]}')
    assert (len(page_secret(tmp_path)), (tmp_path / "page.json").read_text()) == (16, newer)


def test_a_home_that_cannot_be_written_has_a_secret_for_each_run(home):
    home.touch()
    assert page_secret(home) != page_secret(home)
