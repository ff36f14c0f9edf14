"""`plyground bot`, and the bots that `play --vs` runs on this machine."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import replace
from typing import Annotated

from typer import Argument, Option

from plyground_ai.bots.spec import BotSpec, parse_bot
from plyground_ai.external.limits import Forfeit, ResourceLimits
from plyground_clients.cli.support.options import Name, Server
from plyground_clients.library.address import DEFAULT_SERVER
from plyground_clients.library.client import Client, connect
from plyground_clients.library.match import Match
from plyground_games import BadInput, Game, game_named
from plyground_games.errors import sanitize
from plyground_server.protocol import Refused, State

# Each match of an outside bot has a process of its own.
MAX_MATCHES = 16


def bot(
    spec: Annotated[str, Argument(metavar="BOT", help="Any bot, such as python:file=mine.py.")],
    server: Server = DEFAULT_SERVER,
    name: Name = None,
    move_time: Annotated[
        float, Option(min=0.001, max=3600, metavar="SECONDS", help="The most for a move.")
    ] = 2.0,
) -> None:
    """Connect a bot as a player. It accepts challenges, and plays in a standing ladder."""
    parsed, resource_limits = parse_bot(spec), ResourceLimits(move_s=move_time)
    require_loading(parsed, game_named("connect-four"), resource_limits)

    async def serve() -> None:
        async with connect(server, name=name or parsed.label, bot=True) as client:
            print(sanitize(f"{client.player.name} is on {client.server}, and accepts challenges."))
            await _play_all(client, parsed, resource_limits)

    try:
        asyncio.run(serve())
    except ExceptionGroup as group:  # Its matches all fail for one reason, such as a ban.
        raise group.exceptions[0] from None


def require_loading(spec: BotSpec, game: Game, resource_limits: ResourceLimits) -> None:
    from plyground_server.competitions.ladders.match_job import fault_on_loading

    if fault := fault_on_loading(spec, game, resource_limits):
        raise BadInput(f"{spec.label} does not load: {fault}")


@asynccontextmanager
async def seated(spec: BotSpec, server: str, match_id: str) -> AsyncIterator[None]:
    """Have a bot on this machine take a match's empty seat, as a guest, for the length of the block."""
    async with connect(server, bot=True) as client:
        match = await client.join(match_id)
        playing = asyncio.create_task(_play(match, spec, ResourceLimits()))
        try:
            yield
        finally:
            playing.cancel()
            with suppress(Refused, TimeoutError):  # It ends with this command, so the match must too.
                await asyncio.wait_for(match.resign(), 2)


async def _play_all(client: Client, spec: BotSpec, resource_limits: ResourceLimits) -> None:
    async with asyncio.TaskGroup() as matches:
        async for match in client._arrivals():
            with suppress(Refused):  # The challenge was withdrawn meanwhile.
                if match.seat is None and len(client.matches) >= MAX_MATCHES:
                    await match.abort()
                else:
                    matches.create_task(_play(await client.join(match.id), spec, resource_limits))


async def _play(match: Match, spec: BotSpec, resource_limits: ResourceLimits) -> None:
    from plyground_ai.external.contestant import Contestant

    with closing(Contestant(spec, _within_clock(resource_limits, match.state))) as contestant:
        try:
            await asyncio.to_thread(contestant.begin)
            async for state in match:
                if match.my_turn:
                    answer = await asyncio.to_thread(contestant.move, state.position)
                    await _insist(match, state, answer.move)
                elif "takeback" in state.offers or "draw" in state.offers:
                    with suppress(Refused):
                        await asyncio.gather(match.takeback(accept=False), match.draw(accept=False))
        except (Forfeit, BadInput) as fault:
            printed = fault.printed.splitlines() if isinstance(fault, Forfeit) else []
            print(
                *map(sanitize, [*printed, f"{spec.label} resigns match {match.id}: {fault}"]),
                sep="\n",
                file=sys.stderr,
            )
            with suppress(Refused):
                await match.resign()


async def _insist(match: Match, answered: State, move: int) -> None:
    while match.my_turn and match.state.moves == answered.moves:
        try:
            await match.move(move)
        except Refused:
            await asyncio.sleep(0.5)


def _within_clock(resource_limits: ResourceLimits, state: State) -> ResourceLimits:
    """Return a time a move that lasts for the longest match on this clock."""
    if state.clock is None:
        return resource_limits
    moves = (state.position.game.max_plies - len(state.moves) + 1) // 2
    share_s = min(state.clock.remaining_ms) / 1000 / (moves + 2) + 0.8 * state.clock.increment_s
    return replace(resource_limits, move_s=max(0.001, min(resource_limits.move_s, share_s)))
