"""The site in real Chromium, as on a phone, with a host that can be switched off.

Given a sound card, the browser listens and speaks through it. Its voice is then eSpeak's, by way of Speech Dispatcher.
"""

import os
import shutil
import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Self

from playwright.sync_api import BrowserContext, Page, Playwright

from simulation.sound_card import SoundCard, eventually

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
REFUSE = ("--use-fake-device-for-media-stream", "--deny-permission-prompts")
FOLDER = "/games/gofish/"  # A site is seldom at the root of its host.
# This notes every order that the worker gives the page, and changes nothing.
EAVESDROPPER = """
window.orders = [];
window.Worker = class extends Worker {
  constructor(...given) {
    super(...given);
    window.worker = this;
    this.addEventListener("message", ({ data }) => orders.push(...data.filter(([name]) => name !== "level")));
  }
};
"""


class WebHost:
    """Serves a folder with no special headers. `tamper` may change each piece, or return None to hang up instead."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.port = folder, 0
        self.requests: list[str] = []
        self.tamper: Callable[[str, bytes], bytes | None] = lambda name, piece: piece
        self._server: ThreadingHTTPServer | None = None

    @property
    def link(self) -> str:
        return f"http://localhost:{self.port}{FOLDER}"

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        self._server = ThreadingHTTPServer(("127.0.0.1", self.port), partial(_Handler, self))
        self._server.handle_error = lambda request, client_address: None  # type: ignore[method-assign]
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def stop(self) -> None:
        if server := self._server:
            self._server = None
            server.shutdown()
            server.server_close()


class _Handler(SimpleHTTPRequestHandler):
    def __init__(self, host: WebHost, *given: Any) -> None:
        self._host = host
        super().__init__(*given, directory=host.folder)

    def do_GET(self) -> None:
        self._host.requests.append(name := self.path.removeprefix(FOLDER))
        self.path, file = f"/{name}", self._host.folder / name
        if not (name.startswith("pieces/") and file.is_file()):
            super().do_GET()
        elif (piece := self._host.tamper(name, file.read_bytes())) is not None:
            self.send_response(200)
            self.end_headers()
            self.wfile.write(piece)

    def log_message(self, format: str, *args: Any) -> None:
        pass


@contextmanager
def speech_dispatcher(card: SoundCard) -> Iterator[dict[str, str]]:
    """Yields the environment in which a browser finds the card and the voice."""
    socket, settings = card.folder / "speech", card.folder / "speech-dispatcher"
    settings.mkdir()
    (settings / "speechd.conf").write_text('AudioOutputMethod "pulse"\nAddModule "espeak-ng" "sd_espeak-ng" ""\n')
    # With its variants eSpeak has 13,000 voices, and a browser takes seconds to list them.
    voices = next(Path("/usr/lib").glob("*/espeak-ng-data"))
    shutil.copytree(voices, settings / voices.name, ignore=shutil.ignore_patterns("!v", "mb"), copy_function=os.symlink)
    private = dict.fromkeys(["HOME", "XDG_RUNTIME_DIR", "XDG_CACHE_HOME", "ESPEAK_DATA_PATH"], str(settings))
    command = [
        "speech-dispatcher",
        "--run-single",
        "--timeout=0",
        f"--config-dir={settings}",
        f"--socket-path={socket}",
    ]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, env=os.environ | card.env | private, stdout=quiet, stderr=quiet) as server:
        try:
            eventually(socket.exists)
            yield {**os.environ, **card.env, "SPEECHD_ADDRESS": f"unix_socket:{socket}"}
        finally:
            server.terminate()


@contextmanager
def chromium(
    playwright: Playwright, profile: Path, sound: dict[str, str] | None = None, flags: tuple[str, ...] = REFUSE
) -> Iterator[BrowserContext]:
    """`sound` is what `speech_dispatcher` yields. Without it there is no voice, and the microphone is refused."""
    with playwright.chromium.launch_persistent_context(
        profile,
        executable_path=CHROMIUM,
        args=[*QUIET, *(["--enable-speech-dispatcher"] if sound else flags)],
        ignore_default_args=["--mute-audio"] if sound else [],
        env={**(sound or os.environ)},
        permissions=["microphone"] if sound else [],
        viewport={"width": 390, "height": 720},
        has_touch=True,
        reduced_motion="reduce",
    ) as context:
        context.add_init_script(EAVESDROPPER)
        yield context


def start(page: Page, link: str) -> None:
    """Opens the page, taps Start, and waits for the referee."""
    page.goto(link)
    page.get_by_role("button", name="Start").tap()
    page.wait_for_function("() => orders.some(([name]) => name === 'show')", polling=50)


def until_it_can_hear(page: Page) -> None:
    page.wait_for_function("() => orders.some(([name]) => name === 'opened-model')", polling=50)


def said(page: Page) -> list[str]:
    lines: list[str] = page.evaluate("orders.filter(([name]) => name === 'say').map(([, text]) => text)")
    return lines


def shown(page: Page) -> dict[str, Any]:
    """Returns the referee's latest view."""
    view: dict[str, Any] = page.evaluate("orders.findLast(([name]) => name === 'show')?.[1] ?? {}")
    return view
