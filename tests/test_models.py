"""Fetching and choosing models, against a server of the test's own."""

import hashlib
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from companion import paths
from companion.engines import models
from companion.engines.choosing import choose
from companion.engines.models import Entry, Shelf
from companion.errors import Problem


def zipped(*names):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name in names:
            archive.writestr(name, name * 100)
    return data.getvalue()


FILES = {"/vosk/model.zip": zipped("small/am/final.mdl"), "/whisper/model.zip": zipped("model.bin", "tokenizer.json")}


@pytest.fixture
def hub(tmp_path, monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(self.path)
            if self.path not in server.files:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Length", str(len(FILES[self.path])))
            self.end_headers()
            return self.wfile.write(server.files[self.path])

        def log_message(self, *_):
            pass

    def entry(kind):
        data = FILES[f"/{kind}/model.zip"]
        return Entry(kind, kind, "none", kind, {"model.zip": (len(data), hashlib.sha256(data).hexdigest())})

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.requests = dict(FILES), []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("GOFISH_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(
            models, "catalogue", lambda: {"vosk-small": entry("vosk"), "whisper-base": entry("whisper")}
        )
        (tmp_path / "models").mkdir()
        monkeypatch.setattr(paths, "MODELS", tmp_path / "models")
        yield server
        server.shutdown()


def auto(engine="auto", name=None):
    return choose(Shelf(), engine, name, lambda text: None)


def test_auto_takes_vosk_and_fetches_it_once(hub):
    assert [auto().kind, auto().kind] == ["vosk", "vosk"]
    assert hub.requests == ["/vosk/model.zip"]


def test_auto_falls_back_on_whisper_and_then_stays_off_the_network(hub):
    del hub.files["/vosk/model.zip"]
    assert [auto().kind, auto().kind] == ["whisper", "whisper"]
    assert hub.requests == ["/vosk/model.zip", "/whisper/model.zip"]
    with pytest.raises(Problem, match=r"404.*--model"):
        auto("vosk")


@pytest.mark.parametrize(
    "spoil", [lambda data: data[:50], lambda data: data[:-1] + b"!"], ids=["interrupted", "corrupt"]
)
def test_a_bad_download_is_never_used(hub, spoil):
    hub.files["/vosk/model.zip"] = spoil(FILES["/vosk/model.zip"])
    with pytest.raises(Problem, match="thrown away"):
        auto("vosk")
    assert [path for path in Shelf().cache.iterdir() if path.is_dir()] == []
    hub.files = FILES
    assert Shelf().verify(auto("vosk").name)


def test_what_a_killed_download_left_is_swept_away(hub):
    (leftover := Shelf().cache / ".vosk-small.part1" / "am").mkdir(parents=True)
    (leftover / "final.mdl").write_text("half")
    assert (auto().folder / "am/final.mdl").read_text().startswith("small")
    assert not leftover.exists()


def test_a_zip_or_folder_that_is_named_or_dropped_needs_no_network(hub, tmp_path):
    (tmp_path / "mine.zip").write_bytes(FILES["/whisper/model.zip"])
    assert auto(name=str(tmp_path / "mine.zip")).kind == "whisper"
    zipfile.ZipFile(io.BytesIO(FILES["/vosk/model.zip"])).extractall(paths.MODELS / "unzipped")
    assert auto().folder == paths.MODELS / "unzipped" / "small"
    assert hub.requests == []


@pytest.mark.parametrize(("data", "complaint"), [(b"not a zip", "damaged"), (zipped("notes.txt"), "holds no model")])
def test_a_named_file_that_is_no_model(hub, tmp_path, data, complaint):
    (tmp_path / "mine.zip").write_bytes(data)
    with pytest.raises(Problem, match=complaint):
        auto(name=str(tmp_path / "mine.zip"))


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
