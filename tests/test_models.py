"""Fetching models, against a server of the test's own."""

import io
import zipfile

import pytest

from companion import paths
from companion.engines.models import Shelf
from companion.errors import Problem
from tests.hub import FILES, zipped
from tests.hub import hub as hub


def test_a_model_is_fetched_once(hub):
    assert [Shelf().get("vosk-small").kind, Shelf().get("vosk-small").kind] == ["vosk", "vosk"]
    assert hub.requests == ["/vosk/model.zip"]


@pytest.mark.parametrize(
    "spoil", [lambda data: data[:50], lambda data: data[:-1] + b"!"], ids=["interrupted", "corrupt"]
)
def test_a_bad_download_is_never_used(hub, spoil):
    hub.files["/vosk/model.zip"] = spoil(FILES["/vosk/model.zip"])
    with pytest.raises(Problem, match="thrown away"):
        Shelf().get("vosk-small")
    assert [path for path in Shelf().cache.iterdir() if path.is_dir()] == []
    hub.files = FILES
    assert Shelf().verify(Shelf().get("vosk-small").name)


def test_what_a_killed_download_left_is_swept_away(hub):
    (leftover := Shelf().cache / ".vosk-small.part1" / "am").mkdir(parents=True)
    (leftover / "final.mdl").write_text("half")
    assert (Shelf().get("vosk-small").folder / "am/final.mdl").read_text().startswith("small")
    assert not leftover.exists()


def test_a_zip_or_folder_that_is_named_or_dropped_needs_no_network(hub, tmp_path):
    (tmp_path / "mine.zip").write_bytes(FILES["/whisper/model.zip"])
    assert Shelf().get(str(tmp_path / "mine.zip")).kind == "whisper"
    zipfile.ZipFile(io.BytesIO(FILES["/vosk/model.zip"])).extractall(paths.MODELS / "unzipped")
    assert [Shelf().adopt(path).folder for path in Shelf().dropped()] == [paths.MODELS / "unzipped" / "small"]
    assert hub.requests == []


@pytest.mark.parametrize(("data", "complaint"), [(b"not a zip", "damaged"), (zipped("notes.txt"), "holds no model")])
def test_a_named_file_that_is_no_model(hub, tmp_path, data, complaint):
    (tmp_path / "mine.zip").write_bytes(data)
    with pytest.raises(Problem, match=complaint):
        Shelf().get(str(tmp_path / "mine.zip"))


def test_fetch_verify_and_remove(hub, gofish):
    assert gofish("models", "fetch", "base", "--json").json == [
        {"type": "model", "name": "whisper-base", "state": "on disk"}
    ]
    assert gofish("models", "verify").out.split() == ["whisper-base", "sound"]
    (Shelf().cache / "whisper-base" / "model.bin").write_text("rot")
    damaged = gofish("models", "verify")
    assert (damaged.status, "gofish models remove whisper-base" in damaged.err) == (2, True)
    assert "would not open" in gofish("demo", "--mute").err
    assert gofish("models", "remove", "..").status == 2
    assert (gofish("models", "remove", "base").status, Shelf().names()) == (0, set())
