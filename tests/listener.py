"""Someone at the broker, who hears what it sends."""

import asyncio
import json
from contextlib import asynccontextmanager

import aiomqtt

from tests.daemons import PASSWORD
from tests.wire import PATIENCE_S


class Listener:
    def __init__(self, client):
        self.client = client
        self.heard = []

    async def next(self):
        message = await asyncio.wait_for(anext(self.client.messages), PATIENCE_S)
        self.heard.append((message.topic.value, json.loads(message.payload or "null")))
        return self.heard[-1]

    async def until(self, topic, **wanted):
        """Return the next message on a topic that has these fields, or with no fields an empty one."""
        while True:
            heard, message = await self.next()
            if heard == topic and (wanted.items() <= (message or {}).items() if wanted else message is None):
                return message


@asynccontextmanager
async def listening(broker, pattern="#", user=None, **options):
    password = user and PASSWORD
    async with aiomqtt.Client(
        "127.0.0.1", broker.port, username=user, password=password, **options
    ) as client:
        await client.subscribe(pattern)
        yield Listener(client)


async def retained(broker, pattern):
    """Return what the broker retains: all that comes before a message of our own."""
    async with listening(broker, [(pattern, 0), ("end", 0)]) as listener:
        await listener.client.publish("end")
        await listener.until("end")
        return dict(listener.heard[:-1])
