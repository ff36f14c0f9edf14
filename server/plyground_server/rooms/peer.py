"""A client as the rooms see it."""

from typing import Protocol


class Peer(Protocol):
    @property
    def address(self) -> str:
        """What its limits are counted under."""

    @property
    def lag_ms(self) -> int:
        """The round trip to the client, as last measured."""

    def send(self, message: bytes) -> None:
        """Queue one JSON message. This never waits, so a slow peer cannot delay another."""

    def dismiss(self) -> None:
        """End the connection, so that the client has to say hello again."""
