"""Which web pages may open a socket. Without this, any site could play here in its visitors' browsers."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from websockets.datastructures import Headers

_DEFAULT_PORTS = {"http": 80, "https": 443}


def may_connect(headers: Headers, allowed: Sequence[str]) -> bool:
    """Allow programs, which name no origin, our own pages, and those that the operator allows."""
    hosts = headers.get_all("Host") + headers.get_all("X-Forwarded-Host")  # No page can set either.
    for origin in headers.get_all("Origin"):
        own = [f"{origin.partition(':')[0]}://{host.partition(',')[0].strip()}" for host in hosts]
        theirs = origin_of(origin)
        if "*" not in allowed and (theirs is None or theirs not in map(origin_of, [*own, *allowed])):
            return False
    return True


def origin_of(url: str) -> tuple[str, str, int] | None:
    """Return the scheme, host and port of an http or https URL."""
    try:
        parts = urlsplit(url)
        return (
            (parts.scheme, parts.hostname, parts.port or _DEFAULT_PORTS[parts.scheme])
            if parts.hostname
            else None
        )
    except (ValueError, KeyError):
        return None
