"""A TCP relay that loses traffic on demand. Given several servers, it is a load balancer."""

import asyncio
import itertools
from contextlib import suppress


class Relay:
    def __init__(self, *urls):
        self._ports = itertools.cycle([int(url.rpartition(":")[2]) for url in urls])
        self._writers = []
        self.refusing = False
        self.refused = 0
        # "up" or "down": the next bytes in that direction are lost, and the link with them.
        self.cut_at_next = None
        self.cuts = 0
        self._silent = []

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.cut()

    def cut(self):
        self.cuts += 1
        while self._writers:
            self._writers.pop().transport.abort()

    def go_silent(self):
        """Leave the present links open, but pass nothing more along them."""
        self._silent = list(self._writers)

    async def _accept(self, reader, writer):
        if self.refusing:
            self.refused += 1
            return writer.transport.abort()
        try:
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", next(self._ports))
        except OSError:
            return writer.transport.abort()
        self._writers += [writer, far_writer]
        await asyncio.gather(self._pump(reader, far_writer, "up"), self._pump(far_reader, writer, "down"))
        return None

    async def _pump(self, reader, writer, direction):
        with suppress(OSError):
            while data := await reader.read(65536):
                if self.cut_at_next == direction:
                    self.cut_at_next = None
                    self.cut()
                    return
                if writer not in self._silent:
                    writer.write(data)
        writer.close()
