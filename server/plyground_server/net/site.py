"""The web page's files, read once at start-up. No request ever becomes a path."""

import gzip
import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

# The addresses that are the page itself, which then shows what the address asks for.
_PAGES = re.compile(
    r"/(|history|open|replay|ladder|leaderboard|learn|account|player|(match|replay)/[\w-]{1,100})"
)
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


@dataclass(frozen=True, slots=True)
class File:
    type: str
    plain: bytes
    gzipped: bytes
    etag: str

    @classmethod
    def of(cls, suffix: str, content: bytes) -> "File":
        etag = f'W/"{hashlib.sha256(content).hexdigest()[:16]}"'
        return cls(f"{_TYPES[suffix]}; charset=utf-8", content, gzip.compress(content), etag)


class Site:
    def __init__(self, folder: Path | None) -> None:
        paths = [path for path in sorted(folder.rglob("*")) if path.suffix in _TYPES] if folder else []
        contents = {path.relative_to(folder or "").as_posix(): path.read_bytes() for path in paths}
        shell = contents.pop("index.html", None)
        self._files = {
            f"/static/{name}": File.of(Path(name).suffix, content) for name, content in contents.items()
        }
        # Asking for every module at once saves a round trip for each level of imports.
        hints = "".join(
            f'<link rel="modulepreload" href="./static/{name}">' for name in contents if name.endswith(".js")
        )
        # Links are relative, so that the page works under any prefix that a proxy gives it.
        self._shells = [
            File.of(
                ".html",
                shell.replace(b"<!-- modules -->", hints.encode()).replace(b'"./', b'"./' + b"../" * depth),
            )
            for depth in (0, 1)
            if shell
        ]

    def file_at(self, path: str) -> File | None:
        if self._shells and _PAGES.fullmatch(path):
            return self._shells[path.count("/") - 1]
        return self._files.get(path)
