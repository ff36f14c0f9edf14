"""The parts of a running server, as the code that talks to clients is handed them."""

from dataclasses import dataclass

from plyground_server.live.audience import Audience
from plyground_server.live.clock import Clock
from plyground_server.live.hall import Hall
from plyground_server.pool.analyses import Analyses
from plyground_server.settings import Settings
from plyground_server.store.gateway import Store


@dataclass(frozen=True, slots=True)
class Services:
    settings: Settings
    clock: Clock
    store: Store
    audience: Audience
    hall: Hall
    analyses: Analyses
