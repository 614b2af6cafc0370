"""A stand-in for Wi-Fi, which can fall silent without closing anything."""

import socket
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit


class Relay:
    def __init__(self, url, listening):
        self._port, self._listening = urlsplit(url).port, listening
        self._hosts = f"127.0.0.1:{listening.getsockname()[1]}", urlsplit(url).netloc
        self.url = url.replace(*reversed(self._hosts))
        self.in_range = threading.Event()  # While it is clear, what is sent waits, as it does in TCP.
        self.in_range.set()
        self.hung_up = threading.Event()  # The server has closed a connection during the silence.

    def accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self._join, args=self._listening.accept()[:1], daemon=True).start()

    def _join(self, page):
        with page, suppress(OSError), socket.create_connection(("127.0.0.1", self._port)) as server:
            (upward := threading.Thread(target=self._carry_up, args=(page, server), daemon=True)).start()
            self._carry_down(server, page)
            page.shutdown(socket.SHUT_RDWR)
            upward.join()

    def _carry_up(self, page, server):
        with suppress(OSError):
            while data := page.recv(65536):
                self.in_range.wait()
                server.sendall(data.replace(*map(str.encode, self._hosts)))  # The server checks Host and Origin.
            self.in_range.wait()
            server.shutdown(socket.SHUT_WR)

    def _carry_down(self, server, page):
        waiting = b""
        while data := server.recv(65536):
            waiting += data
            if self.in_range.is_set():
                page.sendall(waiting)
                waiting = b""
        if not self.in_range.is_set():
            self.hung_up.set()
        self.in_range.wait()


@contextmanager
def relayed(url):
    with socket.create_server(("127.0.0.1", 0)) as listening:
        relay = Relay(url, listening)
        threading.Thread(target=relay.accept, daemon=True).start()
        try:
            yield relay
        finally:
            relay.in_range.set()
            with suppress(OSError):
                listening.shutdown(socket.SHUT_RDWR)
