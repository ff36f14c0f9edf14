"""A server as the whole of a process: its event loop, its signals, and its garbage collector."""

import asyncio
import gc
import logging
import signal
import sys
from collections.abc import Callable
from contextlib import suppress

from plyground_server.app import Running, running
from plyground_server.settings import Settings

log = logging.getLogger("plyground.server")
# While the store's threads compute, the event loop waits this long for its turn. Python's own is 5 ms.
_SWITCH_S = 0.001
_FEW_CONNECTIONS, _BLOCKS_A_CONNECTION = 500, 150
_YOUNG_S, _YOUNG_ROUNDS = 0.2, 25


def run(settings: Settings, on_ready: Callable[[Running], None], on_hangup: Callable[[], None]) -> None:
    """Serve until SIGTERM or Ctrl-C."""
    sys.setswitchinterval(_SWITCH_S)
    runner = asyncio.run
    if sys.platform != "win32":
        import uvloop

        runner = uvloop.run
        _allow_open_files(2 * settings.limits.max_connections + 1000)
    elif settings.mqtt:
        asyncio.set_event_loop_policy(asyncio.WindowsSelectorEventLoopPolicy())  # aiomqtt needs it.
    with suppress(KeyboardInterrupt, asyncio.CancelledError):
        runner(_serve(settings, on_ready, on_hangup))


async def _serve(
    settings: Settings, on_ready: Callable[[Running], None], on_hangup: Callable[[], None]
) -> None:
    task, loop = asyncio.current_task(), asyncio.get_running_loop()
    assert task is not None
    if sys.platform != "win32":
        # A second signal must not cut short the writes that the first is waiting for.
        loop.add_signal_handler(signal.SIGTERM, lambda: task.cancelling() or task.cancel())
        if settings.tls or not sys.stderr.isatty():  # In a terminal, a hang-up should still end it.
            loop.add_signal_handler(signal.SIGHUP, on_hangup)
    async with running(settings) as server:
        on_ready(server)
        log.info("Serving %s, with %d live matches.", server.url, len(list(server.services.hall.rooms)))
        try:
            await _collect_garbage(server)
        finally:
            log.info("Stopping.")


async def _collect_garbage(server: Running) -> None:
    """Left to itself, the collector stops everything for 0.1 to 0.6 s at 10,000 sockets.

    It counts allocations less frees, so the young pile up while sockets merely replace their objects.
    We collect those often, which is quick. A full collection runs when that is quick too, or when there
    are twice as many objects as the connections account for.
    """
    gc.collect()
    gc.freeze()
    gc.disable()
    settled = sys.getallocatedblocks()
    while True:
        for _ in range(_YOUNG_ROUNDS):
            await asyncio.sleep(_YOUNG_S)
            gc.collect(1)
        connections = server.services.quotas.connections[None]
        needed = settled + _BLOCKS_A_CONNECTION * connections
        if sys.getallocatedblocks() > needed * (1.05 if connections < _FEW_CONNECTIONS else 2):
            gc.collect()
            settled = sys.getallocatedblocks() - _BLOCKS_A_CONNECTION * connections


def _allow_open_files(wanted: int) -> None:
    import resource

    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    if allowed != resource.RLIM_INFINITY and allowed < wanted:
        with suppress(ValueError, OSError):
            raised = wanted if most == resource.RLIM_INFINITY else min(wanted, most)
            resource.setrlimit(resource.RLIMIT_NOFILE, (raised, most))
