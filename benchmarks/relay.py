"""The yardstick: a bare `websockets` server that passes each message to both seats, and does nothing else."""

import asyncio

import uvloop
from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed

waiting: list[list[ServerConnection]] = []


async def relay(connection: ServerConnection) -> None:
    if not waiting or len(waiting[-1]) == 2:
        waiting[:] = [[]]
    seats = waiting[-1]
    seats.append(connection)
    try:
        async for message in connection:
            for seat in seats:
                await seat.send(message)
    except ConnectionClosed:
        pass


async def main() -> None:
    async with serve(relay, "127.0.0.1", 0, compression=None) as server:
        print(f"listening on http://127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
        await asyncio.Event().wait()


if __name__ == "__main__":
    uvloop.run(main())
