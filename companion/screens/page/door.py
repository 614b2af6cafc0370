"""One address at which the page is served, and the checks that a request to that address must pass."""

import secrets
import socket
import threading
import time

from aiohttp import web

from companion.errors import Problem

LOOPBACK, USUAL_PORT = "127.0.0.1", 8765
TICKET_LASTS = 120  # A single-use link is valid for this many seconds, which is enough for a slow browser to start.
WRONG_LINK = "Open the page from the link that gofish shows in its terminal, or scan the code if it shows one."
# It has its own style, since a visitor without the secret is given no other file.
REFUSAL = f"""<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Go Fish</title>
<body style="max-width: 28rem; margin: 20vh auto 0; padding: 1rem; color: #f2fbff; background: #0a3558;
  font: 1.25rem/1.4 ui-rounded, system-ui, sans-serif; text-align: center">
<main><h1 style="color: #8fe3ff">Go Fish</h1><p>{WRONG_LINK}</p></main>
"""


def _fresh_root() -> str:
    return f"/{secrets.token_urlsafe(12)}/"


def _is_under(root: str, request: web.Request) -> bool:
    return secrets.compare_digest(f"{request.raw_path}/"[: len(root)].encode(errors="replace"), root.encode())


class Door:
    def __init__(self, secret: str | None = None, address: str = LOOPBACK) -> None:
        """If no secret is given, a random one is made."""
        self.root = f"/{secret}/" if secret else _fresh_root()
        self.port = 0  # The port is set by listen().
        self.visited = threading.Event()
        self._address = address
        self._ticket, self._ticket_ends = "", 0.0

    def listen(self, port: int | None) -> socket.socket:
        """Open the listening socket. With no port given, try the usual port and then any free one."""
        try:
            listening = socket.create_server((self._address, USUAL_PORT if port is None else port))
        except (OSError, OverflowError) as error:
            if port is None:
                return self.listen(0)
            raise Problem(f"The page cannot use port {port} ({error}). Choose another with --port.") from error
        self.port = listening.getsockname()[1]
        return listening

    @property
    def link(self) -> str:
        return f"http://{self._address}:{self.port}{self.root}"

    def ticket(self) -> str:
        """Return a short-lived, single-use link that redirects to the secret link.

        The ticket is for passing on a command line, which any account on the computer can read.
        """
        self._ticket, self._ticket_ends = _fresh_root(), time.monotonic() + TICKET_LASTS
        return f"http://{self._address}:{self.port}{self._ticket}"

    def admit(self, request: web.Request) -> str:
        """Return the name of the requested resource, or raise an HTTP refusal or redirection."""
        names = (LOOPBACK, "localhost") if self._address == LOOPBACK else (self._address,)
        hosts, own = {f"{name}:{self.port}".removesuffix(":80") for name in names}, f"http://{request.host}"
        # Checking Host prevents DNS rebinding, and checking Origin stops another site from opening the WebSocket.
        if request.host not in hosts or request.headers.get("Origin", own) != own:
            raise web.HTTPForbidden(text=REFUSAL, content_type="text/html")
        if self._ticket and time.monotonic() < self._ticket_ends and _is_under(self._ticket, request):
            self._ticket = ""
            raise web.HTTPFound(self.root)
        if not _is_under(self.root, request):
            raise web.HTTPNotFound(text=REFUSAL, content_type="text/html")
        if not request.path.startswith(self.root):  # The link was typed without its trailing slash.
            raise web.HTTPFound(self.root)
        return request.path.removeprefix(self.root)
