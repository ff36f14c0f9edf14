"""The read-only HTTP routes, on the same port as the WebSocket."""

import re
from http import HTTPStatus
from urllib.parse import parse_qsl, unquote

import msgspec
from websockets.asyncio.server import ServerConnection
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from plyground_server.match.view import state_of
from plyground_server.protocol import MAX_PAGE_SIZE, Error, Refused
from plyground_server.services import Services
from plyground_server.store import matches

DEFAULT_PAGE_SIZE = 50
_STATUS_OF_CODE = {
    "no_such_match": HTTPStatus.NOT_FOUND,
    "not_found": HTTPStatus.NOT_FOUND,
    "bad_method": HTTPStatus.METHOD_NOT_ALLOWED,
    "unavailable": HTTPStatus.SERVICE_UNAVAILABLE,
}


async def respond(services: Services, _: ServerConnection, request: Request) -> Response | None:
    """Answer a request, or return None to let it become a WebSocket."""
    path, _mark, query = request.path.partition("?")
    if path == "/ws":
        return None
    try:
        if request.method not in ("GET", "HEAD"):
            raise Refused("bad_method", "HTTP is read-only here. Commands go over the WebSocket at /ws.")
        response = _json(HTTPStatus.OK, await _route(services, path, dict(parse_qsl(query))))
    except Refused as refusal:
        status = _STATUS_OF_CODE.get(refusal.code, HTTPStatus.BAD_REQUEST)
        response = _json(status, Error(refusal.code, refusal.message))
    if request.method == "HEAD":
        response.body = b""
    return response


async def _route(services: Services, path: str, query: dict[str, str]) -> object:
    match path.strip("/").split("/"):
        case [""]:
            return {"name": "Plyground", "play": "/ws", "history": "/api/matches"}
        case ["healthz"]:
            await services.store.read(matches.with_id, "")
            return {"status": "ok"}
        case ["api", "matches"]:
            limit = _number(query, "limit", MAX_PAGE_SIZE) or DEFAULT_PAGE_SIZE
            return await services.store.read(matches.page, limit, _number(query, "before", 2**63 - 1))
        case ["api", "matches", match_id]:
            return state_of((await services.hall.room(unquote(match_id))).match)
    raise Refused("not_found", "There is nothing at this address.")


def _number(query: dict[str, str], name: str, highest: int) -> int | None:
    if name not in query:
        return None
    if not re.fullmatch(r"[0-9]{1,19}", query[name]) or not 1 <= int(query[name]) <= highest:
        raise Refused("bad_query", f"The parameter {name} is a whole number from 1 to {highest}.")
    return int(query[name])


def _json(status: HTTPStatus, value: object) -> Response:
    body = msgspec.json.encode(value) + b"\n"
    headers = {
        "Content-Type": "application/json",
        "Content-Length": str(len(body)),
        "Cache-Control": "no-store",
        "X-Content-Type-Options": "nosniff",
        "Allow": "GET, HEAD",
        "Connection": "close",
    }
    return Response(status, status.phrase, Headers(headers), body)
