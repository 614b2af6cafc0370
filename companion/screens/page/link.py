"""Gets the page's link to its users: in a browser on this computer, or as a QR code for the home network."""

import io
import os
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network

import ifaddr
import segno

from companion.errors import Problem

# The likeliest range comes first. Home routers usually use 192.168, and 172.16 is most often a container's bridge.
HOME_NETWORKS = [IPv4Network(network) for network in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
NOWHERE = ("192.0.2.1", 9)  # This address is reserved for documentation, so only the default route leads to it.
RECONNECTING = 1.5  # A page that was left open gets this many seconds to reconnect before a new one is opened.


def home_address() -> str:
    """Return this computer's private address on the default route, or else its likeliest private address.

    The default route is preferred because a virtual machine's adapter looks just like a home network.
    """
    addresses = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
    at_home = [address for network in HOME_NETWORKS for address in addresses if IPv4Address(address) in network]
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(NOWHERE)  # Connecting a UDP socket picks a route, but sends nothing.
        at_home.sort(key=lambda address: address != probe.getsockname()[0])
    if at_home:
        return at_home[0]
    raise Problem(
        "This computer is not on a home network, so the page cannot be shared. Join the Wi-Fi, or use --page."
    )


def qr_code(url: str) -> str:
    drawn = io.StringIO()
    segno.make(url, error="L").terminal(drawn, compact=True, border=2)
    return drawn.getvalue().rstrip("\n")


def qr_picture(url: str) -> bytes:
    drawn = io.BytesIO()
    segno.make(url, error="L").save(drawn, kind="svg", light="white", omitsize=True)
    return drawn.getvalue()


def has_desktop() -> bool:
    if sys.platform in ("win32", "darwin"):
        return "SSH_CONNECTION" not in os.environ
    return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def open_unless_visited(ticket: Callable[[], str], visited: threading.Event) -> None:
    """Open the page in a browser, unless an open page reconnects first.

    `ticket` makes a single-use link, because other accounts can read the browser's command line.
    """

    def open_it() -> None:
        if not visited.wait(RECONNECTING):
            # The browser is started detached, or it would print over the scoreboard and close with the terminal.
            quiet = subprocess.DEVNULL
            command = [sys.executable, "-I", "-m", "webbrowser", ticket()]
            subprocess.run(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True, check=False)

    threading.Thread(target=open_it, daemon=True).start()
