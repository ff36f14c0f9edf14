"""What an operator can choose, and the limits that hold for every client."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from plyground_ai.human.model import Model
from plyground_server.mqtt.address import BrokerAddress
from plyground_server.protocol import DEFAULT_HOST, DEFAULT_PORT

DEFAULT_MAX_THINK_S = 5.0
DEFAULT_INVITATION_TIMEOUT_S = 3600.0
DEFAULT_IDLE_TIMEOUT_S = 86400.0


def default_workers() -> int:
    """Two at least, so that one is left for others while a player's slow bot thinks."""
    return max(2, min(4, os.cpu_count() or 1))


@dataclass(frozen=True, slots=True)
class Settings:
    db: str
    host: str = DEFAULT_HOST
    port: int = DEFAULT_PORT
    workers: int = field(default_factory=default_workers)
    max_think_s: float = DEFAULT_MAX_THINK_S
    models: tuple[Model, ...] = ()
    invitation_timeout_s: float = DEFAULT_INVITATION_TIMEOUT_S
    idle_timeout_s: float = DEFAULT_IDLE_TIMEOUT_S
    public_url: str | None = None
    allowed_origins: tuple[str, ...] = ()
    # The page belongs to the clients, so whoever starts the server says where it is.
    web_folder: Path | None = None
    ladder_file: Path | None = None
    mqtt: BrokerAddress | None = None
    mqtt_play: bool = False
    max_challenges: int = 20
    max_open_matches: int = 500
    max_watched_matches: int = 500
    max_analyses: int = 8
    max_analyses_in_all: int = 200
    max_unread_bytes: int = 1024 * 1024
    hello_timeout_s: float = 30.0
