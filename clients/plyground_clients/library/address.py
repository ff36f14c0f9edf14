"""Parsing and normalising a server's address."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from plyground_games.errors import BadInput, quoted
from plyground_server.protocol import DEFAULT_HOST, DEFAULT_PORT

DEFAULT_SERVER = f"http://{DEFAULT_HOST}:{DEFAULT_PORT}"
_HTTP_SCHEME = {"http": "http", "ws": "http", "https": "https", "wss": "https"}
_LOOPBACK_NAMES = ("localhost", "0.0.0.0")


@dataclass(frozen=True, slots=True)
class Address:
    """`http` is the normalised base URL, with any proxy's prefix and no final slash."""

    http: str
    is_loopback: bool

    @property
    def socket(self) -> str:
        return f"ws{self.http.removeprefix('http')}/ws"


def parse_address(text: str) -> Address:
    """Read `host`, `host:port`, or an http, https, ws or wss URL."""
    text = text.strip()
    try:
        url = urlsplit(text if "://" in text else f"http://{text}")
        port = url.port or (None if "://" in text else DEFAULT_PORT)
        if url.scheme not in _HTTP_SCHEME or not url.hostname or not text.isprintable() or " " in text:
            raise ValueError
        host = DEFAULT_HOST if url.hostname in _LOOPBACK_NAMES else url.hostname.encode("idna").decode()
    except ValueError:
        raise BadInput(f"{quoted(text)} is not a server's address, such as {DEFAULT_SERVER}.") from None
    place = (f"[{host}]" if ":" in host else host) + (f":{port}" if port else "")
    prefix = url.path.rstrip("/").removesuffix("/ws")
    return Address(f"{_HTTP_SCHEME[url.scheme]}://{place}{prefix}", host.startswith("127.") or host == "::1")


def match_link(text: str, server: str) -> tuple[str, str]:
    """Return the match id and the server that a pasted link names, or else this text and this server."""
    link = re.fullmatch(r"(https?://.+)/(?:match|replay)/([\w-]+)/?(?:[?#].*|[.,;:!)]*)", text.strip())
    return (link[2], link[1]) if link else (text, server)
