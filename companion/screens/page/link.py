"""Finds this computer's address on the home network, and draws the shared link as a QR code."""

import io
import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network

import ifaddr
import segno

from companion.errors import Problem

# The likeliest range comes first. Home routers usually use 192.168, and 172.16 is most often a container's bridge.
HOME_NETWORKS = [IPv4Network(network) for network in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
NOWHERE = ("192.0.2.1", 9)  # This address is reserved for documentation, so only the default route leads to it.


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
