"""Connects a server's parts to the broker, for as long as the server runs."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from plyground_server.ids import random_id
from plyground_server.mqtt.address import BrokerAddress
from plyground_server.mqtt.broker import Broker
from plyground_server.mqtt.devices import DUTY as DEVICES
from plyground_server.mqtt.devices import Devices
from plyground_server.mqtt.feed import DUTY as FEED
from plyground_server.mqtt.feed import Feed
from plyground_server.services import Services

# A broker that is up answers well within this, and the server is then announced with its feed working.
_FIRST_ATTEMPT_S = 1.0


@asynccontextmanager
async def bridged(services: Services, address: BrokerAddress) -> AsyncIterator[None]:
    node, cluster = services.membership.name, services.cluster
    status_topic = f"status/{node}" if node else "status"
    broker = Broker(address, f"plyground-{node or random_id(8)}", status_topic)
    feed = Feed(services, broker, status_topic)
    services.metrics.broker_connected = lambda: broker.connected
    if services.settings.mqtt_play:
        Devices(services, broker)
    if cluster:
        broker.read("nodes", lambda message: cluster.hear(message.payload), pattern="nodes")
        duties = frozenset([FEED, *([DEVICES] if services.settings.mqtt_play else [])])
        cluster.duties = lambda: duties if broker.connected else frozenset()
        cluster.tell = lambda news: broker.publish("nodes", news)
    running = asyncio.create_task(broker.run())
    try:
        with suppress(TimeoutError):
            await asyncio.wait_for(broker.lost_some.wait(), _FIRST_ATTEMPT_S)
        feed.start()
        if cluster:
            await cluster.beat()
        yield
    finally:
        await broker.close(running)
