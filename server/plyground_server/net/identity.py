"""Who a connection is: a returning player, a new name, or a guest."""

import secrets

from plyground_server.live.hall import random_id
from plyground_server.match.model import Person
from plyground_server.names import GUEST_PREFIX, checked_name
from plyground_server.protocol import PROTOCOL, Hello, Refused
from plyground_server.services import Services
from plyground_server.store import players
from plyground_server.store.gateway import Conflict

_TOKEN_BYTES = 32
_GUEST_SUFFIX_LENGTH = 6


async def identify(services: Services, hello: Hello) -> tuple[Person, str]:
    """Return the person who said hello and their token, or raise Refused."""
    if hello.protocol != PROTOCOL:
        raise Refused("bad_protocol", f"This server speaks protocol {PROTOCOL}.")
    if hello.token is not None:
        person = await services.store.read(players.with_token, hello.token)
        if person is None:
            raise Refused("bad_token", "This server does not know that token.")
        return person, hello.token
    token = secrets.token_urlsafe(_TOKEN_BYTES)
    return await _register(services, hello.name, token), token


async def _register(services: Services, wanted: str | None, token: str) -> Person:
    guest = wanted is None
    while True:
        name = GUEST_PREFIX + random_id(_GUEST_SUFFIX_LENGTH) if wanted is None else checked_name(wanted)
        try:
            return await services.store.write(
                players.add, name, token, guest=guest, now_ms=services.clock.now_ms()
            )
        except Conflict:
            if not guest:
                raise Refused(
                    "name_taken", f"The name {name}, or one that looks like it, is taken."
                ) from None
