"""Where the server listens, and the addresses at which others can reach it."""

import errno
import ipaddress
import os
import socket

import psutil

from plyground_games import BadInput
from plyground_games.errors import quoted

_BACKLOG = 1024


def listen(host: str, port: int) -> socket.socket:
    """Return a listening socket, or raise BadInput."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        address = socket.getaddrinfo(host, port, family, socket.SOCK_STREAM)[0][4]
        both = host == "::" and socket.has_dualstack_ipv6()
        return socket.create_server(address, family=family, backlog=_BACKLOG, dualstack_ipv6=both)
    except (socket.gaierror, UnicodeError):
        raise BadInput(f"Cannot listen on {quoted(host)}: there is no such host.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise BadInput(
                f"Port {port} is already in use. Stop what holds it, or pass another --port."
            ) from None
        raise BadInput(f"Cannot listen on {host} port {port}: {os.strerror(error.errno or 0)}.") from None


def url(scheme: str, host: str, port: int) -> str:
    return f"{scheme}://[{host}]:{port}" if ":" in host else f"{scheme}://{host}:{port}"


def shared_urls(scheme: str, host: str, port: int) -> list[str]:
    """Return the addresses for other machines, given the one listened on. Loopback has none."""
    listening = ipaddress.ip_address(host)
    if listening.is_loopback:
        return []
    if not listening.is_unspecified:
        return [url(scheme, host, port)]
    links = psutil.net_if_stats()
    own = [
        ipaddress.ip_address(address.address)
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if address.family == socket.AF_INET and name in links and links[name].isup
    ]
    reachable = [str(address) for address in own if not address.is_loopback and not address.is_link_local]
    return [url(scheme, address, port) for address in reachable or [socket.gethostname()]]
