"""How another device finds the page."""

import io
from ipaddress import IPv4Address, IPv4Network

import ifaddr
import segno

from companion.errors import Problem

# Home routers hand out the first; the last is most often a container's bridge.
HOME_NETWORKS = [IPv4Network(network) for network in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]


def home_address() -> str:
    addresses = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
    for network in HOME_NETWORKS:
        for address in addresses:
            if IPv4Address(address) in network:
                return address
    raise Problem(
        "This computer is not on a home network, so the page cannot be shared. Join the Wi-Fi, or use --page."
    )


def qr_code(url: str) -> str:
    drawn = io.StringIO()
    segno.make(url, error="L").terminal(drawn, compact=True, border=2)
    return drawn.getvalue().rstrip("\n")
