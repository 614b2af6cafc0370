"""Serves the page and its socket, to this computer alone unless it is shared."""

import asyncio
import secrets
import socket
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec
from aiohttp import WSMsgType, web

from companion.errors import Problem
from companion.referee.inputs import Pressed
from companion.referee.view import View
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
LOOPBACK, USUAL_PORT = "127.0.0.1", 8765
REFRESH = 0.08  # seconds between looks at the view


Documents = Mapping[str, Callable[[], bytes]]  # made afresh for each request, by name


@dataclass
class Page:
    view: Callable[[], View]
    send: Callable[[Pressed], None]
    hosts: set[str]
    root: str
    documents: Documents
    visited: threading.Event

    def application(self) -> web.Application:
        application = web.Application(client_max_size=MAX_MESSAGE)
        application.router.add_get("/{path:.*}", self._route)
        return application

    def _guard(self, request: web.Request) -> None:
        """Host stops another site from rebinding its name to us; Origin stops it from opening the socket."""
        own = f"http://{request.host}"
        if request.host not in self.hosts or request.headers.get("Origin", own) != own:
            raise web.HTTPForbidden(text="Open the page from the link that gofish shows.")
        if not secrets.compare_digest(
            f"{request.raw_path}/"[: len(self.root)].encode(errors="replace"), self.root.encode()
        ):
            raise web.HTTPNotFound(text="That link is not tonight's. Scan the code that gofish shows.")

    async def _route(self, request: web.Request) -> web.StreamResponse:
        self._guard(request)
        if not request.path.startswith(self.root):  # typed without its last stroke
            raise web.HTTPFound(self.root)
        name = request.path.removeprefix(self.root) or "index.html"
        if name == "socket":
            return await self._converse(request)
        if name not in self.documents:
            raise web.HTTPNotFound
        body = await asyncio.to_thread(self.documents[name])
        return web.Response(body=body, content_type=TYPES[Path(name).suffix], charset="utf-8", headers=HEADERS)

    async def _converse(self, request: web.Request) -> web.WebSocketResponse:
        connection = web.WebSocketResponse(max_msg_size=MAX_MESSAGE, heartbeat=10, compress=False)
        await connection.prepare(request)
        self.visited.set()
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
        shown = None
        with suppress(ConnectionError):
            while True:
                if (view := replace(self.view(), transcript="")) != shown:
                    await connection.send_str(msgspec.json.encode(shown := view).decode())
                await asyncio.sleep(REFRESH)


async def _open(runner: web.AppRunner, sockets: list[socket.socket]) -> None:
    await runner.setup()
    for listening in sockets:
        await web.SockSite(runner, listening).start()


def _bind(address: str, port: int | None) -> socket.socket:
    try:
        return socket.create_server((address, USUAL_PORT if port is None else port))
    except (OSError, OverflowError) as error:
        if port is None:
            return _bind(address, 0)
        raise Problem(f"The page cannot use port {port} ({error}). Choose another with --port.") from error


@contextmanager
def serve(
    view: Callable[[], View],
    send: Callable[[Pressed], None],
    port: int | None,
    shared_at: str | None = None,
    documents: Documents | None = None,
    visited: threading.Event | None = None,
) -> Iterator[str]:
    """Yields the page's link. `shared_at` is this computer's address on the home network."""
    with ExitStack() as stack:
        sockets = [stack.enter_context(_bind(LOOPBACK, port))]
        port = sockets[0].getsockname()[1]
        if shared_at:
            sockets.append(stack.enter_context(_bind(shared_at, port)))
        hosts = {f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost", shared_at) if name}
        root = f"/{secrets.token_urlsafe(12)}/" if shared_at else "/"
        link = f"http://{shared_at or LOOPBACK}:{port}{root}"
        files = {file.name: file.read_bytes for file in STATIC.iterdir() if file.suffix in TYPES}
        files |= {**(documents or {}), "link.svg": lambda: qr_picture(link)}
        page = Page(view, send, hosts, root, files, visited or threading.Event())

        loop = asyncio.new_event_loop()
        runner = web.AppRunner(page.application(), access_log=None, shutdown_timeout=0.2)
        thread = threading.Thread(target=loop.run_forever, daemon=True)
        thread.start()
        try:
            asyncio.run_coroutine_threadsafe(_open(runner, sockets), loop).result()
            yield link
        finally:
            asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            loop.close()
