"""A model server of the test's own. Import `hub` to use it as a fixture."""

import hashlib
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from companion import paths
from companion.engines import models
from companion.engines.models import Listing


def zipped(*names):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name in names:
            archive.writestr(name, name * 100)
    return data.getvalue()


FILES = {"/vosk/model.zip": zipped("small/am/final.mdl"), "/whisper/model.zip": zipped("whisper.json")}


@pytest.fixture
def hub(tmp_path, monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(self.path)
            server.headers.append(self.headers)
            if status := next(server.refusals, None) or (self.path not in server.files and 404):
                self.send_response(status)
                self.send_header("Retry-After", server.retry_after)
                return self.end_headers()
            start = int(self.headers.get("Range", "0").strip("bytes=-")) if server.resumes else 0
            rest = server.files[self.path][start:]
            self.send_response(206 if start else 200)
            self.send_header("Content-Type", server.content_type)
            self.send_header("Content-Length", str(len(rest)))
            self.end_headers()
            server.sent.append(len(body := rest[: next(server.cuts, None)]))
            return self.wfile.write(body)

        def log_message(self, *_):
            pass

    def entry(kind):
        data = FILES[f"/{kind}/model.zip"]
        return Listing(kind, kind, "none", kind, {"model.zip": (len(data), hashlib.sha256(data).hexdigest())})

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.requests = dict(FILES), []
        server.headers, server.sent = [], []
        server.resumes, server.content_type, server.retry_after = True, "application/zip", ""
        server.refusals, server.cuts = iter([]), iter([])  # for each request in turn: a status, and where to hang up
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
