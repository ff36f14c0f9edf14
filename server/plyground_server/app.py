"""Puts the server together, and takes it apart in the reverse order."""

import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import dataclass

from plyground_server.competitions.ladders.plan import plan_from, read_toml
from plyground_server.competitions.ladders.standing import StandingLadder
from plyground_server.maintenance import Maintenance
from plyground_server.mqtt.bridge import bridged
from plyground_server.rooms.clock import Clock
from plyground_server.services import Services
from plyground_server.settings import Settings
from plyground_server.store.access.database import Database
from plyground_server.store.access.gateway import Store
from plyground_server.web import address
from plyground_server.web.server import serving
from plyground_server.workers.pool import Pool

log = logging.getLogger("plyground.server")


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
        # The broker is joined last, when we know the other nodes, but left only after our farewells.
        farewells = await stack.enter_async_context(AsyncExitStack())
        stack.push_async_callback(services.close)
        ladder = await _standing_ladder(services, stack)
        await _resume(services)
        if settings.mqtt:
            await farewells.enter_async_context(bridged(services, settings.mqtt))
        elif services.cluster:
            log.warning("Without --mqtt, news from another node takes up to a second.")
        if ladder:
            stack.callback(services.tasks.keep_going(ladder.run).cancel)

        scheme = "https" if settings.tls else "http"
        shared_urls = address.shared_urls(scheme, host, port)
        await stack.enter_async_context(serving(services, listener, shared_urls))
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
    await services.registry.resume()
    maintenance = Maintenance(services)
    await maintenance.once()
    maintenance.start()
