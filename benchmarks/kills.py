"""SIGKILL a loaded server many times, and look for a lost or doubled move: `python -m benchmarks.kills [N]`.

The players use the library, which reconnects and sends its unanswered commands again.
"""

import asyncio
import random
import sqlite3
import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from benchmarks.players import scripts
from plyground_clients import Match, TimeControl, connect
from tests.processes import ServerProcess

TABLES = 40
# For each match: the moves that its players meant to make, and the most that either was told of.
meant: dict[str, tuple[int, ...]] = {}
announced: Counter[str] = Counter()


async def play_out(match: Match) -> None:
    async for state in match:
        assert state.moves == meant[match.id][: len(state.moves)], f"{match.id} went astray: {state.moves}"
        announced[match.id] = max(announced[match.id], len(state.moves))
        if match.my_turn:
            await match.move(meant[match.id][len(state.moves)])


async def table(url: str, stop: asyncio.Event, seated: asyncio.Barrier, lines: list[tuple[int, ...]]) -> None:
    async with connect(url) as one, connect(url) as two:
        await seated.wait()
        while not stop.is_set():
            match = await one.create("connect-four", clock=TimeControl(3600))
            meant[match.id] = random.choice(lines)
            await asyncio.gather(play_out(match), play_out(await two.join(match.id)))


def stored_moves(db: Path) -> dict[str, tuple[str, int]]:
    """Return each match's moves, and the number of moves in its log."""
    query = """
        SELECT id, moves, (SELECT count(*) FROM events WHERE match = serial AND body LIKE '{"type":"moved"%')
        FROM matches
    """
    with closing(sqlite3.connect(db)) as connection:
        return {match: (moves, logged) for match, moves, logged in connection.execute(query)}


async def main(kills: int, db: Path) -> int:
    server = ServerProcess("--db", db, "--log-level", "error")
    stop, seated, lines = asyncio.Event(), asyncio.Barrier(TABLES + 1), scripts(1000)
    await asyncio.to_thread(server.start)
    lost = 0
    try:
        async with asyncio.TaskGroup() as group:
            for _ in range(TABLES):
                group.create_task(table(server.url, stop, seated, lines))
            await seated.wait()
            for _ in range(kills):
                busy_at = announced.total() + random.randrange(200, 600)
                while announced.total() < busy_at:
                    await asyncio.sleep(0.001)
                server.kill()
                await asyncio.sleep(0.05)  # For what was already on its way to the players.
                # Look now: a player who moves again would cover a loss up.
                stored = stored_moves(db)
                lost += sum(
                    max(0, plies - len(stored.get(match, ("",))[0])) for match, plies in announced.items()
                )
                await asyncio.to_thread(server.start)
            stop.set()
    finally:
        server.kill()
    stored = stored_moves(db)
    wrong = sum(stored[match] != ("".join(map(str, moves)), len(moves)) for match, moves in meant.items())
    doubled = wrong + len(stored) - len(meant)
    print(
        f"{kills} kills, {len(meant):,} matches, {announced.total():,} moves: {lost} lost, {doubled} doubled"
    )
    return lost + doubled


if __name__ == "__main__":
    random.seed(0)
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(
            bool(asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 100, Path(folder) / "kills.db")))
        )
