"""How the history behaves as it grows: `python -m benchmarks.history [SIZE...]`.

It imports made-up matches with the real command, and then asks a real server over HTTP.
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import msgspec

from benchmarks.servers import PLYGROUND, served
from plyground_games import GAMES
from plyground_games.formats.record import Record
from plyground_games.types import Note, Player, Result

FIRST_MS, APART_MS = 1_700_000_000_000, 60_000
BOTS = [f"alphabeta:ply={ply}" for ply in (2, 4, 6, 8)]
PAGES = {
    "newest": "",
    "a busy player": "player=player0",
    "a rare player's losses": "player=player4000&result=loss",
    "a bot, a game and a result": "bot=alphabeta:ply=8&game=tic-tac-toe&result=draw",
    "an old month": "since=2023-12-01&until=2023-12-31",
    "a ladder": "ladder=cup",
    "a common opening": "opening=44",
    "a rare opening": "opening=17171",
    "a player in an opening": "player=player1&opening=443",
    "the middle of the history": "before={middle}",
    "common filters that exclude each other": "against=person&bot=alphabeta",
}
_OPENER = build_opener(ProxyHandler({}))


def made_up(number: int) -> Record:
    """Return a match of random moves that lean to the centre. Hardly two are alike, which costs the most."""
    chance = random.Random(number)
    position = GAMES["connect-four" if number % 10 else "tic-tac-toe"].position()
    while legal := position.legal:
        middle = (position.game.highest_move + 1) / 2
        position = position.play(chance.choices(legal, [1 / (1 + abs(move - middle)) for move in legal])[0])
    assert position.outcome is not None
    first, second = (Player(f"player{int(5000 * chance.random() ** 3)}") for _ in range(2))
    if number % 3 == 0:
        second = Player(spec := chance.choice(BOTS), bot=spec, engine=1)
    return Record(
        f"{chance.getrandbits(48):012x}",
        position.game.name,
        (first, second),
        position.moves,
        Result(position.outcome.winner, position.outcome.reason),
        FIRST_MS + number * APART_MS,
        FIRST_MS + (number + 1) * APART_MS,
        notes=tuple(Note(chance.randrange(9000)) for _ in position.moves),
        ladder="cup" if 1000 <= number < 3000 else None,
    )


def run(*arguments: object) -> tuple[float, float]:
    """Run a command. Return its seconds, and its peak memory in MiB."""
    started = time.perf_counter()
    process = subprocess.Popen([*PLYGROUND, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def median_ms(urls: list[str]) -> float:
    times = []
    for url in urls:
        started = time.perf_counter()
        with _OPENER.open(url) as answer:
            answer.read()
        times.append(1000 * (time.perf_counter() - started))
    return statistics.median(times)


def measure(folder: Path, stored: int, size: int) -> dict[str, float]:
    db, file = folder / "history.db", folder / "more.jsonl"
    with file.open("wb") as out:
        out.writelines(msgspec.json.encode(made_up(number)) + b"\n" for number in range(stored, size))
    figures = {}
    seconds, figures["import: peak MiB"] = run("import", file, "--db", db)
    figures["import: matches a second"] = (size - stored) / seconds
    seconds, figures["export: peak MiB"] = run("export", "--db", db)
    figures["export: matches a second"] = size / seconds
    figures["bytes a match"] = db.stat().st_size / size
    sample = [made_up(number) for number in random.Random(0).sample(range(size), 51)]
    started = time.perf_counter()
    with served("--db", db) as server:
        figures["start-up: s"] = time.perf_counter() - started
        api = f"{server.url}/api"
        for name, query in PAGES.items():
            figures[f"page, {name}: ms"] = median_ms([f"{api}/matches?{query.format(middle=size // 2)}"] * 11)
        figures["replay: ms"] = median_ms([f"{api}/matches/{each.id}" for each in sample])
        steps = [(each.game, each.moves[: 1 + index % 12]) for index, each in enumerate(sample)]
        figures["explorer step: ms"] = median_ms(
            [f"{api}/explorer?game={game}&moves={''.join(map(str, moves))}" for game, moves in steps]
        )
    return figures


def main() -> None:
    sizes = [int(size) for size in sys.argv[1:]] or [100_000, 1_000_000]
    with tempfile.TemporaryDirectory() as folder:
        with served("--db", Path(folder) / "warm.db"):
            pass  # The first start of all compiles the search.
        columns = [
            measure(Path(folder), stored, size) for stored, size in zip([0, *sizes], sizes, strict=False)
        ]
    print(f"{'':50}", *(f"{size:>10,}" for size in sizes), f"{'ratio':>7}")
    for name in columns[0]:
        ratio = columns[-1][name] / columns[0][name]
        print(f"{name:50}", *(f"{column[name]:>10,.1f}" for column in columns), f"{ratio:>7.2f}")


if __name__ == "__main__":
    main()
