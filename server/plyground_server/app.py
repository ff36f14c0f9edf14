"""Puts the server together, and takes it apart in the reverse order."""

import asyncio
import logging
import socket
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from dataclasses import dataclass
from functools import partial
from typing import cast

from websockets.asyncio.server import Server, serve

from plyground_server.ladder.plan import plan_from, read_toml
from plyground_server.ladder.standing import StandingLadder
from plyground_server.live.clock import Clock
from plyground_server.mqtt.bridge import bridged
from plyground_server.net import address
from plyground_server.net.connection import Connection
from plyground_server.net.http import Http
from plyground_server.net.sockets import converse
from plyground_server.pool.pool import Pool
from plyground_server.services import Services
from plyground_server.settings import Settings
from plyground_server.store.database import Database
from plyground_server.store.gateway import Store
from plyground_server.upkeep import Upkeep

# One read from a socket is parsed in one go. This bounds how long that can take.
_RECEIVE_BUFFER_BYTES = 16 * 1024
_GOODBYE_S = 1.0
_PING_S = 10

log = logging.getLogger("plyground.server")
# A failed handshake is a port scan or a typo, and nothing that an operator can act on.
_socket_log = logging.getLogger("plyground.sockets")
_socket_log.setLevel(logging.WARNING)  # Below that it logs whole frames, tokens and all.
_socket_log.addFilter(lambda record: record.msg != "opening handshake failed")


@dataclass(frozen=True, slots=True)
class Running:
    url: str
    shared_urls: list[str]
    services: Services


@asynccontextmanager
async def running(settings: Settings, clock: Clock | None = None) -> AsyncIterator[Running]:
    """Run a server for the length of the block. Raises BadInput if the port or database is unusable."""
    clock = clock or Clock()
    async with AsyncExitStack() as stack:
        listener = stack.enter_context(address.listen(settings.host, settings.port))
        host, port = listener.getsockname()[:2]

        database = stack.enter_context(closing(Database(settings.db, serving=True)))
        store = Store(database)
        stack.push_async_callback(store.close)

        pool = Pool(settings.workers)
        stack.push_async_callback(pool.close)
        await pool.start()

        services = Services(settings, clock, store, pool)
        if settings.mqtt:
            await stack.enter_async_context(bridged(services, settings.mqtt))
        elif services.cluster:
            log.warning("Without --mqtt, news from another node takes up to a second.")
        stack.push_async_callback(services.close)
        ladder = await _standing_ladder(services, stack)
        await _resume(services)
        if ladder:
            stack.callback(services.tasks.spawn(ladder.run()).cancel)

        scheme = "https" if settings.tls else "http"
        shared_urls = address.shared_urls(scheme, host, port)
        stack.push_async_callback(_stop, await _serve(services, listener, Http(services, shared_urls)))
        yield Running(address.url(scheme, host, port), shared_urls, services)


async def _standing_ladder(services: Services, stack: AsyncExitStack) -> StandingLadder | None:
    if (file := services.settings.ladder_file) is None:
        return None
    plan = plan_from({"name": file.stem, "bots": []} | read_toml(file))
    ladder = stack.enter_context(closing(StandingLadder(services, plan, file.parent)))
    await ladder.prepare()
    return ladder


async def _resume(services: Services) -> None:
    """Before anyone connects: reopen the matches, and carry out what the operator changed meanwhile."""
    if services.cluster:
        await services.cluster.join()
    await services.hall.resume()
    upkeep = Upkeep(services)
    await upkeep.once()
    upkeep.start()


async def _serve(services: Services, listener: socket.socket, http: Http) -> Server:
    settings = services.settings
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _RECEIVE_BUFFER_BYTES)
    return await serve(
        partial(converse, services),
        sock=listener.dup(),  # The event loop closes its own.
        backlog=socket.SOMAXCONN,
        process_request=http.respond,
        compression=None,  # It would take a connection from 13 KiB to 54.
        create_connection=cast(type[Connection], partial(Connection, settings, Counter())),
        ssl=settings.tls,
        max_size=max(settings.limits.max_frame_bytes, settings.limits.max_message_bytes),
        close_timeout=2 * _GOODBYE_S,
        max_queue=4,
        ping_interval=_PING_S,
        ping_timeout=2 * _PING_S,
        server_header="Plyground",
        logger=_socket_log,
    )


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
