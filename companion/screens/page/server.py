"""Serves the page and its socket, to this computer alone unless it is shared."""

import asyncio
import logging
import socket
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec
from aiohttp import WSCloseCode, WSMsgType, web

from companion.errors import Complain
from companion.referee.inputs import Command
from companion.referee.view import View
from companion.screens.page.door import Door
from companion.screens.page.link import qr_picture
from companion.screens.page.messages import MAX_MESSAGE, pressed

STATIC = Path(__file__).with_name("static")
TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".json": "application/json",
    ".csv": "text/csv",
}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
REFRESH = 0.08  # The view is checked for changes this often, in seconds.
BEAT = 1.0  # An idle page is sent a heartbeat this often, in seconds, because its script cannot see WebSocket pings.
# Pings are this many seconds apart. A page that does not answer is dropped, so that its delayed taps are never played.
PING = 4.0
# This logger discards aiohttp's reports of bad requests and hang-ups, which would print over the scoreboard.
SILENT_LOGGER = logging.Logger(__name__, logging.CRITICAL + 1)

# Each document's name maps to a function that builds it for every request.
Documents = Mapping[str, Callable[[], bytes]]


@dataclass
class Page:
    view: Callable[[], View]
    send: Callable[[Command], None]
    documents: Documents
    complain: Complain
    door: Door

    def application(self) -> web.Application:
        application = web.Application(client_max_size=MAX_MESSAGE)
        application.router.add_get("/{path:.*}", self._route)
        return application

    async def _route(self, request: web.Request) -> web.StreamResponse:
        name = self.door.admit(request) or "index.html"
        if name == "socket":
            return await self._converse(request)
        if name not in self.documents:
            raise web.HTTPNotFound
        try:
            body = await asyncio.to_thread(self.documents[name])
        except Exception as error:
            raise web.HTTPInternalServerError(text=self._report(name, error)) from error
        self._mended(name)
        return web.Response(body=body, content_type=TYPES[Path(name).suffix], charset="utf-8", headers=HEADERS)

    async def _converse(self, request: web.Request) -> web.WebSocketResponse:
        connection = web.WebSocketResponse(max_msg_size=MAX_MESSAGE, heartbeat=PING, compress=False)
        await connection.prepare(request)
        self.door.visited.set()
        showing = asyncio.create_task(self._show(connection))
        try:
            async for message in connection:
                if message.type is WSMsgType.TEXT:
                    try:
                        self.send(pressed(message.data))
                    except ValueError as error:
                        await connection.send_json({"error": str(error)})
        finally:
            showing.cancel()
        return connection

    async def _show(self, connection: web.WebSocketResponse) -> None:
        shown, beat_at = None, 0.0
        try:
            with suppress(ConnectionError):
                while True:
                    if (view := replace(self.view(), transcript="")) != shown:
                        await connection.send_str(msgspec.json.encode(shown := view).decode())
                        self._mended("the game")
                        beat_at = time.monotonic() + BEAT
                    elif time.monotonic() >= beat_at:
                        await connection.send_json({"beat": True})
                        beat_at = time.monotonic() + BEAT
                    await asyncio.sleep(REFRESH)
        except Exception as error:
            self._report("the game", error)
            await connection.close(code=WSCloseCode.INTERNAL_ERROR)

    def _report(self, what: str, error: Exception) -> str:
        text = f"The page met a fault; it cannot show {what} ({type(error).__name__}: {error}). Play goes on."
        self.complain(f"page: {what}", text)
        return text

    def _mended(self, what: str) -> None:
        self.complain(f"page: {what}", None)


@contextmanager
def _running_loop() -> Iterator[asyncio.AbstractEventLoop]:
    # The default loop on Windows closes a listening socket for good if a tablet resets while it is connecting.
    loop = asyncio.SelectorEventLoop()
    loop.set_exception_handler(lambda loop, context: None)  # The default handler prints over the scoreboard.
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        yield loop
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


@contextmanager
def _site(page: Page, listening: socket.socket, loop: asyncio.AbstractEventLoop) -> Iterator[None]:
    runner = web.AppRunner(page.application(), access_log=None, logger=SILENT_LOGGER, shutdown_timeout=0.2)

    async def start() -> None:
        await runner.setup()
        await web.SockSite(runner, listening).start()

    try:
        asyncio.run_coroutine_threadsafe(start(), loop).result()
        yield
    finally:
        asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()


@contextmanager
def serve(
    view: Callable[[], View],
    send: Callable[[Command], None],
    port: int | None,
    shared_at: str | None = None,
    documents: Documents | None = None,
    local: Door | None = None,
    complain: Complain = lambda topic, text: None,
) -> Iterator[str]:
    """Serve the page and yield its link.

    To share the page, give this computer's home-network address as `shared_at`.
    """
    local, shared = local or Door(), Door(address=shared_at) if shared_at else None
    files = {file.name: file.read_bytes for file in STATIC.iterdir() if file.suffix in TYPES}
    files |= {**(documents or {}), "hello.json": lambda: msgspec.json.encode({"shared": shared is not None})}
    if shared:
        files["link.svg"] = lambda: qr_picture(shared.link)
    with ExitStack() as stack:
        loop = stack.enter_context(_running_loop())
        for door in filter(None, (local, shared)):
            listening = stack.enter_context(door.listen(port))
            stack.enter_context(_site(Page(view, send, files, complain, door), listening, loop))
            port = door.port
        yield (shared or local).link
