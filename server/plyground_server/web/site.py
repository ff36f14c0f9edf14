"""The web page's files, read once at start-up. No request ever becomes a path."""

import gzip
import hashlib
import posixpath
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
# Each module in `pages/` is an address. What follows its name, such as a stray full stop, is its to judge.
_PAGE = re.compile(r"/(?:(?P<name>match|replay)/[^/]+|(?P<plain>[a-z]*))/?(?:[.,;:!)]|%[0-9A-F]{2})*")
_IMPORT = re.compile(rb'^import [^;]*? from "([^"]+)";', re.MULTILINE)
_DEEPEST = 100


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
        self._template = contents.pop("index.html", None)
        self._files = {name: File.of(Path(name).suffix, content) for name, content in contents.items()}
        self._shell = lru_cache(64)(self._make_shell)

    def file_at(self, path: str) -> File | None:
        if path.startswith("/static/"):
            return self._files.get(path.removeprefix("/static/"))
        page = _PAGE.fullmatch(path)
        module = page and f"pages/{page['name'] or page['plain'] or 'home'}.js"
        return self._shell(path.count("/") - 1, module) if module in self._files else None

    def not_found_page(self, path: str) -> File | None:
        """Return the page for an address that has none. It says so itself, under the usual header."""
        return self._shell(min(_DEEPEST, max(0, path.count("/") - 1)), "main.js")

    def _make_shell(self, depth: int, module: str) -> File | None:
        if self._template is None:
            return None
        # Asking for all of a page's modules at once saves a round trip for each level of imports.
        needed = sorted(self._needed_by("main.js", module))
        hints = "".join(f'<link rel="modulepreload" href="./static/{name}">' for name in needed)
        shell = self._template.replace(b"<!-- modules -->", hints.encode())
        # Links are relative, so that the page works under any prefix that a proxy gives it.
        return File.of(".html", shell.replace(b'"./', b'"./' + b"../" * depth))

    def _needed_by(self, *modules: str) -> set[str]:
        needed, waiting = set[str](), list(modules)
        while waiting:
            if (name := waiting.pop()) not in needed:
                needed.add(name)
                imported = _IMPORT.findall(self._files[name].plain)
                waiting += [posixpath.normpath(f"{name}/../{each.decode()}") for each in imported]
        return needed
