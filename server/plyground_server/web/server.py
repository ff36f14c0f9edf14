"""The `websockets` server: how it is set up, kept alive and stopped."""

import asyncio
import logging
import socket
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import cast

from websockets.asyncio.server import Server, serve

from plyground_server.rooms.tasks import Tasks
from plyground_server.settings import Settings
from plyground_server.web.connection import Connection
from plyground_server.web.http import Http
from plyground_server.web.sockets import Sockets

# One read from a socket is parsed in one go. This bounds how long that can take.
_RECEIVE_BUFFER_BYTES = 16 * 1024
_GOODBYE_S = 1.0
_ROUND_S, _SLICES = 5.0, 100

_socket_log = logging.getLogger("plyground.sockets")
_socket_log.setLevel(logging.WARNING)  # Below that it logs whole frames, tokens and all.
# A failed handshake is a port scan or a typo, and nothing that an operator can act on.
_socket_log.addFilter(lambda record: record.msg != "opening handshake failed")


@asynccontextmanager
async def serving(
    settings: Settings, listener: socket.socket, http: Http, sockets: Sockets, tasks: Tasks
) -> AsyncIterator[None]:
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _RECEIVE_BUFFER_BYTES)
    # Its connections inherit this. Without it, a second message can wait 40 ms for the first's ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    server = await serve(
        sockets.handle_connection,
        sock=listener.dup(),  # The event loop closes its own.
        backlog=socket.SOMAXCONN,
        ssl=settings.tls,
        create_connection=cast(type[Connection], partial(Connection, settings, Counter())),
        process_request=http.respond,
        compression=None,  # It would take a connection from 13 KiB to 54.
        max_size=max(settings.limits.max_frame_bytes, settings.limits.max_message_bytes),
        max_queue=4,
        ping_interval=None,
        close_timeout=2 * _GOODBYE_S,
        server_header="Plyground",
        logger=_socket_log,
    )
    tasks.spawn(_keep_alive(server))
    try:
        yield
    finally:
        await _stop(server)


async def _keep_alive(server: Server) -> None:
    """Visit every connection once a round, a few at a time."""
    while True:
        await asyncio.sleep(_ROUND_S / 2)
        connections = cast(list[Connection], list(server.all_connections))
        for start in range(min(_SLICES, len(connections))):
            for connection in connections[start::_SLICES]:
                connection.keep_alive()
            await asyncio.sleep(_ROUND_S / 2 / _SLICES)
        connections.clear()


async def _stop(server: Server) -> None:
    """Say goodbye, then cut off those who do not read it."""
    server.close(reason="The server is stopping. Every match goes on when it is back.")
    with suppress(TimeoutError):
        await asyncio.wait_for(server.wait_closed(), _GOODBYE_S)
    for connection in list(server.all_connections):
        connection.transport.abort()
    if server.handler_tasks:
        await asyncio.wait(server.handler_tasks, timeout=_GOODBYE_S)
    for handler in server.handler_tasks:
        handler.cancel()
