"""HTTP, on the same port as the WebSocket: the page, the JSON routes, and the WebSocket upgrade."""

import asyncio
import re
from http import HTTPStatus
from urllib.parse import parse_qsl

import msgspec
from websockets.asyncio.server import ServerConnection
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from plyground_server.metrics import CONTENT_TYPE, Metrics
from plyground_server.protocol import Error, Refused
from plyground_server.rooms.quotas import Quotas
from plyground_server.settings import Settings
from plyground_server.web.api import Api, NoSuchRoute
from plyground_server.web.connection import Connection
from plyground_server.web.health import Health
from plyground_server.web.origins import may_connect
from plyground_server.web.site import File, Site

_STATUS_OF_CODE = {
    "no_such_match": HTTPStatus.NOT_FOUND,
    "no_such_player": HTTPStatus.NOT_FOUND,
    "not_found": HTTPStatus.NOT_FOUND,
    "bad_origin": HTTPStatus.FORBIDDEN,
    "bad_method": HTTPStatus.METHOD_NOT_ALLOWED,
    "rate_limited": HTTPStatus.TOO_MANY_REQUESTS,
    "unavailable": HTTPStatus.SERVICE_UNAVAILABLE,
}
_EVERY_RESPONSE = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Allow": "GET, HEAD",
    "Connection": "close",
}
_LOOPBACK_HOST = re.compile(r"(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])(:\d+)?")


class Http:
    def __init__(
        self,
        settings: Settings,
        api: Api,
        health: Health,
        quotas: Quotas,
        metrics: Metrics,
        shared_urls: list[str],
    ) -> None:
        self._settings = settings
        self._api = api
        self._health = health
        self._quotas = quotas
        self._metrics = metrics
        self._shared_urls = shared_urls
        self._site = Site(settings.web_folder)
        # So that browsing the history leaves the store's other readers to those who play.
        self._few_at_a_time = asyncio.Semaphore(2)

    async def respond(self, connection: ServerConnection, request: Request) -> Response | None:
        """Answer a request, or return None to let it become a WebSocket."""
        assert isinstance(connection, Connection)
        connection.identify()
        try:
            response = await self._route(request, connection.address)
        except Refused as refusal:
            status = _STATUS_OF_CODE.get(refusal.code, HTTPStatus.BAD_REQUEST)
            response = _json(status, Error(refusal.code, refusal.message))
            if status is HTTPStatus.TOO_MANY_REQUESTS:
                response.headers["Retry-After"] = "1"
            if isinstance(refusal, NoSuchRoute) and _wants_a_page(request):
                page = self._site.not_found_page(request.path.partition("?")[0])
                response = _response(status, {"Content-Type": page.type}, page.plain) if page else response
        if response and request.method == "HEAD":
            response.body = b""
        return response

    async def _route(self, request: Request, address: str) -> Response | None:
        path, _, query = request.path.partition("?")
        if request.method not in ("GET", "HEAD"):
            raise Refused("bad_method", "HTTP is read-only here. Commands go over the WebSocket at /ws.")
        if path == "/ws" and not _wants_a_page(request):
            if not may_connect(
                request.headers, [*self._settings.allowed_origins, self._settings.public_url or ""]
            ):
                raise Refused("bad_origin", "A page from another origin may not connect. See --allow-origin.")
            return None
        if file := self._site.file_at(path):
            return _file(file, request.headers)
        if path == "/healthz":
            await self._health.check()
            return _json(HTTPStatus.OK, {"status": "ok"})
        self._quotas.requests.take(address, _tokens_for(path))
        if path == "/metrics":
            return _response(HTTPStatus.OK, {"Content-Type": CONTENT_TYPE}, self._metrics.text())
        async with self._few_at_a_time:
            answer = await self._api.answer(path, dict(parse_qsl(query)), self._shared_url(request, address))
        return _json(HTTPStatus.OK, answer)

    def _shared_url(self, request: Request, address: str) -> str | None:
        """Return an address for friends. Only a visitor on this machine needs, or is told, our own."""
        local = address.startswith(("127.", "::/")) and any(
            map(_LOOPBACK_HOST.fullmatch, request.headers.get_all("Host"))
        )
        return self._settings.public_url or (self._shared_urls[0] if local and self._shared_urls else None)


def _wants_a_page(request: Request) -> bool:
    """Whether a browser has been pointed at this address."""
    return "Upgrade" not in request.headers and "text/html" in "".join(request.headers.get_all("Accept"))


def _tokens_for(path: str) -> int:
    """A list costs several times what one match does."""
    return 5 if path.rstrip("/") in ("/api/matches", "/api/leaderboard", "/api/names", "/metrics") else 1


def _file(file: File, asked: Headers) -> Response:
    headers = {
        "Content-Type": file.type,
        "ETag": file.etag,
        "Cache-Control": "no-cache",
        "Vary": "Accept-Encoding",
    }
    if file.etag in asked.get_all("If-None-Match"):
        return Response(HTTPStatus.NOT_MODIFIED, "Not Modified", Headers(_EVERY_RESPONSE | headers))
    if "gzip" in "".join(asked.get_all("Accept-Encoding")):
        return _response(HTTPStatus.OK, headers | {"Content-Encoding": "gzip"}, file.gzipped)
    return _response(HTTPStatus.OK, headers, file.plain)


def _json(status: HTTPStatus, value: object) -> Response:
    headers = {"Content-Type": "application/json", "Cache-Control": "no-store"}
    return _response(status, headers, msgspec.json.encode(value) + b"\n")


def _response(status: HTTPStatus, headers: dict[str, str], body: bytes) -> Response:
    return Response(
        status, status.phrase, Headers(_EVERY_RESPONSE | headers | {"Content-Length": str(len(body))}), body
    )
