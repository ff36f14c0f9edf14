"""500 players in a Swiss, in an arena and in plain matches: `python -m benchmarks.tournaments`.

Every player thinks for half a second on average. A delay runs from a move until the opponent has it. A
bystander's ping, a hundred times a second, shows the longest that the event loop was held.
"""

import asyncio
import json
import random
import time

import uvloop

from benchmarks import load, players
from benchmarks.players import Heard, Socket, Tally

PLAYERS, THINKING_S, SECONDS = 500, 0.5, 60
SCRIPTS = players.scripts(1000)


class Entrant:
    """Plays its side of whichever match it is sent."""

    def __init__(self, socket: Socket, name: str, tally: Tally, sent_at: dict[str, float]) -> None:
        self._socket, self._name, self._tally, self._sent_at = socket, name, tally, sent_at
        socket.on_message = self._hear

    def _hear(self, heard: Heard) -> None:
        if heard.type == "error":
            self._tally.errors.append(heard.message)
        elif heard.type == "state" and heard.turn and heard.players[heard.turn - 1].name == self._name:
            if sent_at := self._sent_at.pop(heard.match, None):
                self._tally.delays_ms.append(1000 * (time.perf_counter() - sent_at))
            asyncio.get_running_loop().call_later(2 * THINKING_S * random.random(), self._move, heard)

    def _move(self, state: Heard) -> None:
        if self._socket.transport.is_closing():
            return
        move = SCRIPTS[hash(state.match) % len(SCRIPTS)][state.version - 2]
        self._sent_at[state.match] = time.perf_counter()
        self._socket.send(type="move", match=state.match, version=state.version, move=move)


async def ping(socket: Socket, tally: Tally) -> None:
    while True:
        started = time.perf_counter()
        await socket.ask("ok", type="ping")
        tally.delays_ms.append(1000 * (time.perf_counter() - started))
        await asyncio.sleep(0.01)


async def tournament(format: str) -> str:
    with load.server() as running:
        async with load.crowd([running.url], PLAYERS + 2) as (host, bystander, *sockets):
            rules = {"game": "connect-four", "format": format, "matches": 1, "pause_s": 2, "rated": True}
            created = await host.ask(
                "tournament", type="create_tournament", clock={"initial_s": 3600}, **rules
            )
            tally, pings, sent_at = Tally(), Tally(), {}
            for number, socket in enumerate(sockets):
                await socket.ask("welcome", type="name", name=f"p{number}")
                await socket.ask("tournament", type="join_tournament", tournament=created.tournament)
                Entrant(socket, f"p{number}", tally, sent_at)
            pinging = asyncio.create_task(ping(bystander, pings))
            await host.ask("tournament", type="start_tournament", tournament=created.tournament)
            await asyncio.sleep(SECONDS)
            pinging.cancel()
            assert not tally.errors, tally.errors[:3]
            delays = f"p50 {tally.percentile_ms(0.5):.1f} ms, p99 {tally.percentile_ms(0.99):.1f} ms"
            rate, held_ms = len(tally.delays_ms) / SECONDS, max(pings.delays_ms)
            state = json.loads(load.fetched(running, f"/api/tournament?id={created.tournament}"))
    count = f"{len(state['pairings'])} pairings in {state['round']} rounds"
    return f"{count}, {rate:.0f} moves a second, {delays}, slowest ping {held_ms:.0f} ms"


async def main() -> None:
    with load.server() as running:
        async with load.crowd([running.url], PLAYERS) as everyone:
            print("plain matches:", await load.paced(everyone, 500, SECONDS / 2, running), flush=True)
    for format in ("swiss", "arena"):
        print(f"{format}:", await tournament(format), flush=True)


if __name__ == "__main__":
    load.prepare()
    uvloop.run(main())
