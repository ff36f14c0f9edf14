"""A client's real address, also behind trusted proxies."""

import re
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

Proxies = Sequence[IPv4Network | IPv6Network]


def client_address(peer: str, forwarded_for: Sequence[str], proxies: Proxies) -> str:
    """Return the nearest address that is not one of our proxies. Earlier hops could be forged.

    One IPv6 customer has a whole /64, so that counts as one address.
    """
    address = _parsed(peer)
    hops = [hop for header in forwarded_for for hop in header.split(",")]
    while hops and _is_among(address, proxies) and (beyond := _parsed(hops.pop())):
        address = beyond
    return str(IPv6Network((int(address), 64), strict=False) if isinstance(address, IPv6Address) else address)


def is_proxy(peer: str, proxies: Proxies) -> bool:
    return _is_among(_parsed(peer), proxies)


def _is_among(address: IPv4Address | IPv6Address | None, proxies: Proxies) -> bool:
    return address is not None and any(address in network for network in proxies)


def _parsed(text: str) -> IPv4Address | IPv6Address | None:
    text = text.strip()
    with_port = re.fullmatch(r"\[(.+)\](?::\d+)?|([\d.]+):\d+", text)
    try:
        address = ip_address(with_port[1] or with_port[2] if with_port else text)
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address
