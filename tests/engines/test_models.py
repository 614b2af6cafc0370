"""Fetching models, against a server of the test's own."""

import errno
import io
import re
import socket
import ssl
import subprocess
import sys
import time
import zipfile
from contextlib import nullcontext
from email.utils import formatdate
from itertools import chain, repeat
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

from companion import paths
from companion.engines import download
from companion.engines.convert import Checkpoint
from companion.engines.models import ModelStore, catalogue
from companion.errors import Problem
from tests.hub import FILES, zipped
from tests.hub import hub as hub

SIZE = len(FILES["/vosk/model.zip"])


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(download, "PAUSE", lambda state: 0)


def fetched_soundly():
    return ModelStore().verify(ModelStore().get("vosk-small").name)


def test_a_model_is_fetched_once(hub):
    assert [ModelStore().get("vosk-small").kind, ModelStore().get("vosk-small").kind] == ["vosk", "vosk"]
    assert hub.requests == ["/vosk/model.zip"]


@pytest.mark.parametrize("spoil", [lambda data: data[:-1] + b"!", lambda data: b"!" + data], ids=["corrupt", "long"])
def test_a_bad_download_is_never_used(hub, spoil):
    hub.files["/vosk/model.zip"] = spoil(FILES["/vosk/model.zip"])
    with pytest.raises(Problem, match="thrown away"):
        ModelStore().get("vosk-small")
    assert list(ModelStore().cache.rglob("*.zip")) == []
    hub.files = FILES
    assert fetched_soundly()


@pytest.mark.parametrize(("resumes", "again"), [(True, 1000), (False, SIZE)])
def test_a_cut_download_carries_on(hub, resumes, again):
    hub.cuts, hub.resumes, steps = iter([-1000]), resumes, []
    ModelStore(lambda title, total: nullcontext(steps.append)).get("vosk-small")
    assert (hub.sent, sum(steps)) == ([SIZE - 1000, again], SIZE)


def test_a_cut_download_carries_on_in_the_next_run(hub):
    hub.cuts = chain([-1000], repeat(0))
    with pytest.raises(Problem, match="connection broke"):
        ModelStore().get("vosk-small")
    assert (ModelStore().installed("vosk-small"), ModelStore().names()) == (None, set())
    hub.cuts = iter([])
    assert (fetched_soundly(), sum(hub.sent)) == (True, SIZE)
    assert [path.name for path in ModelStore().cache.iterdir() if path.is_dir()] == ["vosk-small"]


def test_it_retries_for_as_long_as_it_gets_further(hub):
    hub.cuts, hub.refusals = repeat(100), iter([503, 429])
    assert (fetched_soundly(), sum(hub.sent)) == (True, SIZE)
    hub.resumes = False
    with pytest.raises(Problem, match="connection broke"):
        ModelStore().get("whisper-base")


@pytest.mark.parametrize(("status", "tries", "cure"), [(403, 1, "--model"), (404, 1, "--model"), (503, 3, "later")])
def test_a_refusal_is_named_and_soon_accepted(hub, status, tries, cure):
    hub.refusals = repeat(status)
    with pytest.raises(Problem, match=f"answered {status}.*{cure}"):
        ModelStore().get("vosk-small")
    assert len(hub.requests) == tries


@pytest.mark.parametrize("header", [lambda: "20", lambda: formatdate(time.time() + 20, usegmt=True)])
def test_a_busy_server_is_given_the_time_that_it_asks_for(hub, monkeypatch, header):
    hub.refusals, hub.retry_after, waits = iter([429]), header(), []
    monkeypatch.setattr(time, "sleep", waits.append)
    assert (fetched_soundly(), max(waits)) == (True, pytest.approx(20, abs=5))


def test_a_server_that_asks_for_an_hour_is_not_waited_for(hub):
    hub.refusals, hub.retry_after = repeat(429), "3600"
    with pytest.raises(Problem, match=r"answered 429.*later"):
        ModelStore().get("vosk-small")
    assert len(hub.requests) == 1


def test_every_model_comes_from_a_commit_that_cannot_change():
    assert [name for name, entry in catalogue().items() if not re.search("/resolve/[0-9a-f]{40}$", entry.source)] == []


@pytest.mark.parametrize(("listening", "cause"), [(False, "connect to the internet"), (True, "timed out")])
def test_a_server_that_is_absent_or_silent(hub, monkeypatch, listening, cause):
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        if listening:
            server.listen()
            monkeypatch.setenv("HF_HUB_DOWNLOAD_TIMEOUT", "0.05")
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.getsockname()[1]}")
        with pytest.raises(Problem, match=cause):
            ModelStore().get("vosk-small")


def test_a_hotel_s_sign_in_page_is_named(hub):
    hub.content_type = "text/html; charset=utf-8"
    with pytest.raises(Problem, match="sign in"):
        ModelStore().get("vosk-small")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
def test_a_full_disk_is_named(hub):
    (folder := ModelStore().cache / ".vosk-small.download").mkdir(parents=True)
    (folder / "model.zip").symlink_to("/dev/full")
    with pytest.raises(Problem, match="No space left on device; free some space"):
        ModelStore().get("vosk-small")


def test_a_read_only_cache_is_not_called_full(hub, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(Path, "mkdir", refuse)
    with pytest.raises(Problem, match="Read-only file system; make that folder writable"):
        ModelStore().get("vosk-small")


def test_the_system_s_certificates_are_trusted_and_no_others(hub, monkeypatch, tmp_path):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    request = "openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=hub -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    hub.socket = context.wrap_socket(hub.socket, server_side=True)
    monkeypatch.setenv("HF_ENDPOINT", f"https://127.0.0.1:{hub.server_port}")
    with pytest.raises(Problem, match="does not trust the server's certificate"):
        ModelStore().get("vosk-small")
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert fetched_soundly()


def test_no_token_is_sent_and_nothing_is_left_elsewhere(hub, monkeypatch, tmp_path):
    (user := tmp_path / "user").mkdir()
    (user / ".netrc").write_text("default login maya password secret\n")
    monkeypatch.setenv("HOME", str(user))
    monkeypatch.setenv("HF_TOKEN", "secret")
    assert fetched_soundly()
    assert [set(headers) for headers in hub.headers] == [
        {"Host", "Accept", "Accept-Encoding", "Connection", "User-Agent"}
    ]
    assert list(user.iterdir()) == [user / ".netrc"]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("HF_ENDPOINT", value) for value in ["", "mirror", "http://", "http://127.0.0.1:port", "http://a..b"]),
        *(("HF_HUB_DOWNLOAD_TIMEOUT", value) for value in ["", "30s", "0", "-1", "nan"]),
        ("SSL_CERT_FILE", "missing.pem"),
        ("all_proxy", "gopher://127.0.0.1"),
    ],
)
def test_a_bad_setting_gets_a_sentence(hub, gofish, monkeypatch, name, value):
    monkeypatch.delenv("no_proxy", raising=False)
    monkeypatch.setenv(name, value)
    run = gofish("models", "fetch", "base")
    assert (run.status, name.upper() in run.err, hub.requests) == (2, True, [])


def test_the_http_library_is_loaded_only_to_download():
    check = "import sys, companion.cli.live; sys.exit('httpx2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


def test_what_a_killed_download_left_is_swept_away(hub):
    (leftover := ModelStore().cache / ".vosk-small.part1" / "am").mkdir(parents=True)
    (leftover / "final.mdl").write_text("half")
    assert (ModelStore().get("vosk-small").folder / "am/final.mdl").read_text().startswith("small")
    assert not leftover.exists()


def test_a_zip_or_folder_that_is_named_or_dropped_needs_no_network(hub, tmp_path):
    (tmp_path / "mine.zip").write_bytes(FILES["/whisper/model.zip"])
    assert ModelStore().get(str(tmp_path / "mine.zip")).kind == "whisper"
    zipfile.ZipFile(io.BytesIO(FILES["/vosk/model.zip"])).extractall(paths.MODELS / "unzipped")
    assert [ModelStore().adopt(path).folder for path in ModelStore().supplied()] == [
        paths.MODELS / "unzipped" / "small"
    ]
    assert hub.requests == []


@pytest.mark.parametrize(("data", "complaint"), [(b"not a zip", "damaged"), (zipped("notes.txt"), "holds no model")])
def test_a_named_file_that_is_no_model(hub, tmp_path, data, complaint):
    (tmp_path / "mine.zip").write_bytes(data)
    with pytest.raises(Problem, match=complaint):
        ModelStore().get(str(tmp_path / "mine.zip"))


def test_a_model_for_ctranslate2_gets_the_cure(hub, tmp_path):
    (tmp_path / "mine.zip").write_bytes(zipped("base/model.bin", "base/tokenizer.json"))
    zipfile.ZipFile(tmp_path / "mine.zip").extractall(tmp_path / "mine")
    for name in ("mine.zip", "mine"):
        with pytest.raises(Problem, match=r"for CTranslate2.*give the checkpoint that it was made from"):
            ModelStore().get(str(tmp_path / name))


def test_a_cached_model_for_ctranslate2_is_fetched_again_and_says_why_when_it_cannot_be(hub):
    zipfile.ZipFile(io.BytesIO(zipped("model.bin", "gofish.json"))).extractall(ModelStore().cache / "whisper-base")
    hub.refusals = iter([404])
    with pytest.raises(Problem, match=r"for CTranslate2, so it must be fetched again.*404"):
        ModelStore().get("whisper-base")
    assert {path.name for path in ModelStore().get("whisper-base").folder.iterdir()} == {"whisper.json", "gofish.json"}


@pytest.mark.parametrize("kind", [np.float32, np.float16])
def test_a_checkpoint_is_read_at_full_precision(tmp_path, kind):
    safetensors.numpy.save_file({"model.weight": np.array([[0.5, -2]], kind)}, tmp_path / "model.safetensors")
    weight = Checkpoint(tmp_path / "model.safetensors")["weight"]
    assert (weight.dtype, weight.tolist()) == (np.float32, [[0.5, -2]])


@pytest.mark.parametrize("kept", [0, 20, -1])
def test_a_checkpoint_that_was_cut_short(hub, tmp_path, kept):
    (folder := tmp_path / "checkpoint").mkdir()
    (folder / "config.json").write_text("{}")
    (folder / "model.safetensors").write_bytes(safetensors.numpy.save({"model.weight": np.ones(4)})[:kept])
    with pytest.raises(Problem, match="damaged or incomplete"):
        ModelStore().get(str(folder))


def test_a_zip_that_python_cannot_unpack(hub, tmp_path):
    data = bytearray(zipped("model.bin"))
    data[data.index(b"PK\x01\x02") + 10] = 9  # Deflate64, which Windows uses for large files
    (tmp_path / "mine.zip").write_bytes(data)
    with pytest.raises(Problem, match="unzip it yourself"):
        ModelStore().get(str(tmp_path / "mine.zip"))


def test_fetch_verify_and_remove(hub, gofish):
    assert gofish("models", "fetch", "base", "--json").json == [
        {"type": "model", "name": "whisper-base", "state": "on disk"}
    ]
    assert gofish("models", "verify").out.split() == ["whisper-base", "sound"]
    (ModelStore().cache / "whisper-base" / "whisper.json").write_text("rot")
    damaged = gofish("models", "verify")
    assert (damaged.status, "gofish models remove whisper-base" in damaged.err) == (2, True)
    assert "would not open" in gofish("demo", "--mute", "--engine", "whisper").err
    assert gofish("models", "remove", "..").status == 2
    assert (gofish("models", "remove", "base").status, ModelStore().names()) == (0, set())
