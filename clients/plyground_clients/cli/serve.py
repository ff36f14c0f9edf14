"""`plyground serve`."""

import asyncio
import logging
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Option

from plyground_ai.human.model import Model, read_model
from plyground_clients.cli.options import Db, database_location
from plyground_games import BadInput
from plyground_games.errors import quoted
from plyground_server.mqtt.address import broker_at
from plyground_server.net.origins import origin_of
from plyground_server.protocol import DEFAULT_HOST, DEFAULT_PORT
from plyground_server.settings import (
    DEFAULT_IDLE_TIMEOUT_S,
    DEFAULT_INVITATION_TIMEOUT_S,
    DEFAULT_MAX_THINK_S,
    Settings,
    default_workers,
)

WEB_FOLDER = Path(__file__).parents[1] / "web"
_YEAR_S = 365 * 86400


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
    invitation_timeout: Annotated[
        float, Option(metavar="SECONDS", help="How long an invitation waits to be taken.")
    ] = DEFAULT_INVITATION_TIMEOUT_S,
    idle_timeout: Annotated[
        float, Option(metavar="SECONDS", help="How long a match with no clock waits for a move.")
    ] = DEFAULT_IDLE_TIMEOUT_S,
    public_url: Annotated[
        str | None, Option(metavar="URL", help="The address for invitations, if a proxy stands in front.")
    ] = None,
    allow_origin: Annotated[
        list[str] | None, Option(metavar="ORIGIN", help="Another site whose pages may connect, or * for all.")
    ] = None,
    ladder: Annotated[
        Path | None, Option(metavar="FILE", help="Keep the ladder that this TOML file describes.")
    ] = None,
    mqtt: Annotated[str | None, Option(metavar="URL")] = None,
    mqtt_play: bool = False,
    mqtt_ca: Path | None = None,
) -> None:
    """Run the server."""
    settings = Settings(
        database_location(db),
        host,
        port,
        workers,
        max_think_s=_seconds("--max-think", max_think, most=3600),
        models=_models(model or []),
        invitation_timeout_s=_seconds("--invitation-timeout", invitation_timeout, most=_YEAR_S),
        idle_timeout_s=_seconds("--idle-timeout", idle_timeout, most=_YEAR_S),
        public_url=public_url and _url("--public-url", public_url),
        allowed_origins=tuple(
            each if each == "*" else _url("--allow-origin", each) for each in allow_origin or []
        ),
        web_folder=WEB_FOLDER,
        ladder_file=ladder,
        mqtt=broker_at(
            mqtt,
            "plyground",
            os.environ.get("PLYGROUND_MQTT_USERNAME"),
            os.environ.get("PLYGROUND_MQTT_PASSWORD"),
            mqtt_ca,
        )
        if mqtt
        else None,
        mqtt_play=mqtt_play,
    )
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.WARNING)
    run = asyncio.run
    if sys.platform != "win32":
        import uvloop

        run = uvloop.run
    with suppress(KeyboardInterrupt, asyncio.CancelledError):
        run(_serve(settings))


def _seconds(option: str, seconds: float, most: int) -> float:
    if not 0.01 <= seconds <= most:
        raise BadInput(f"{option} is a number of seconds from 0.01 to {most}.")
    return seconds


def _url(option: str, url: str) -> str:
    if origin_of(url) is None:
        raise BadInput(f"{option} is an address such as https://games.example.org, not {quoted(url)}.")
    return url.rstrip("/")


def _models(files: list[str]) -> tuple[Model, ...]:
    models = tuple(map(read_model, files))
    if len({model.game for model in models}) < len(models):
        raise BadInput("Two of the models are for the same game.")
    return models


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
