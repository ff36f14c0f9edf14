"""`plyground serve`."""

import asyncio
import logging
import signal
import sys
from contextlib import suppress
from typing import Annotated

from typer import Option

from plyground_ai.human.model import read_model
from plyground_clients.cli.options import Db, database_location
from plyground_games import BadInput
from plyground_server.protocol import DEFAULT_HOST, DEFAULT_PORT
from plyground_server.settings import DEFAULT_MAX_THINK_S, Settings, default_workers


def serve(
    host: Annotated[str, Option(help="Where to listen. 0.0.0.0 lets other machines in.")] = DEFAULT_HOST,
    port: Annotated[int, Option(min=0, max=65535, help="0 picks a free one.")] = DEFAULT_PORT,
    db: Db = None,
    workers: Annotated[
        int, Option(min=1, max=256, help="Processes that search for bots.")
    ] = default_workers(),
    max_think: Annotated[
        float, Option(metavar="SECONDS", help="The most that a bot may think about one move.")
    ] = DEFAULT_MAX_THINK_S,
    model: Annotated[
        list[str] | None, Option(metavar="FILE", help="A human model from `fit`. Give one for each game.")
    ] = None,
) -> None:
    """Run the server."""
    if not 0.01 <= max_think <= 3600:
        raise BadInput("--max-think is a number of seconds from 0.01 to 3600.")
    models = tuple(map(read_model, model or ()))
    if len({each.game for each in models}) < len(models):
        raise BadInput("Two of the models are for the same game.")
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.WARNING)
    run = asyncio.run
    if sys.platform != "win32":
        import uvloop

        run = uvloop.run
    with suppress(KeyboardInterrupt, asyncio.CancelledError):
        run(_serve(Settings(database_location(db), host, port, workers, max_think, models)))


async def _serve(settings: Settings) -> None:
    from plyground_server.app import running

    task = asyncio.current_task()
    assert task is not None
    with suppress(NotImplementedError):  # Windows has only Ctrl-C.
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    async with running(settings) as server:
        print(f"listening on {server.url}")
        for url in server.shared_urls:
            print(f"share this address: {url}")
        await asyncio.Event().wait()
