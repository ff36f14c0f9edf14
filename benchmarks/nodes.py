"""What a second node costs: `python -m benchmarks.nodes`. It starts PostgreSQL and Mosquitto itself.

With two nodes, the two players of every match are on different ones.
"""

from contextlib import ExitStack, suppress

import psutil
import uvloop

from benchmarks import load
from benchmarks.servers import Served, served
from tests.daemons import Mosquitto, Postgres

RATE = 200


class Family:
    """A daemon and its children, as one process."""

    def __init__(self, pid: int) -> None:
        self._process = psutil.Process(pid)

    def cpu_times(self) -> tuple[float, float]:
        used_s = sum(self._process.cpu_times()[:4])
        for child in self._process.children():
            with suppress(psutil.Error):
                used_s += sum(child.cpu_times()[:2])
        return used_s, 0.0


async def measure(name: str, nodes: list[Served], daemons: list[Served]) -> None:
    urls = [node.url for node in nodes]
    async with load.crowd(urls, 400) as sockets:
        print(f"{name}\n  paced: {await load.paced(sockets, RATE, 15, *nodes)}")
    before_s = [load.cpu_s(each) for each in (*nodes, *daemons)]
    moves, cpu_us = await load.full_speed(urls, *nodes)
    used_s = [load.cpu_s(each) - was for each, was in zip((*nodes, *daemons), before_s, strict=True)]
    shares = [
        f", {daemon.url} {cpu_us * seconds / sum(used_s[: len(nodes)]):.0f} us"
        for daemon, seconds in zip(daemons, used_s[len(nodes) :], strict=True)
    ]
    print(
        f"  full speed: {moves:,.0f} moves a second, nodes {cpu_us:.0f} us a move{''.join(shares)}",
        flush=True,
    )


def main() -> None:
    load.prepare()
    with load.server() as alone:
        uvloop.run(measure("one node, SQLite", [alone], []))
    with Postgres(durable=True) as postgres, Mosquitto() as broker:
        daemons = [Served(type(each).__name__, Family(each.process.pid)) for each in (postgres, broker)]
        for count, mqtt in ((1, []), (1, ["--mqtt", broker.url]), (2, ["--mqtt", broker.url])):
            with ExitStack() as stack:
                db = postgres.new_database()
                nodes = [stack.enter_context(served("--db", db, *mqtt)) for _ in range(count)]
                uvloop.run(measure(f"{count} on PostgreSQL{', with MQTT' if mqtt else ''}", nodes, daemons))


if __name__ == "__main__":
    main()
