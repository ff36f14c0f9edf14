"""Who a connection is: a returning player, a new name, or a guest who may take one."""

from plyground_server.ids import random_id
from plyground_server.match.model import Person
from plyground_server.names import GUEST_PREFIX, checked_name, name_taken
from plyground_server.protocol import PROTOCOL, Hello, Refused
from plyground_server.services import Services
from plyground_server.store import players
from plyground_server.store.access.gateway import Conflict

_GUEST_SUFFIX_LENGTH = 6


async def identify(services: Services, hello: Hello, address: str) -> tuple[Person, str]:
    """Return the person who said hello and their token, or raise Refused."""
    if hello.protocol != PROTOCOL:
        raise Refused("bad_protocol", f"This server speaks protocol {PROTOCOL}.")
    if hello.token is None:
        services.quotas.names.take(address)
        token = players.new_token()
        try:
            return await _register(services, hello.name, token, hello.bot), token
        except Refused:
            services.quotas.names.give_back(address)
            raise
    account = await services.store.read(players.with_token, hello.token)
    if account is None:
        raise Refused("bad_token", "This server does not know that token.")
    if account.banned:
        raise Refused("banned", f"The operator of this server has banned {account.person.name}.")
    if hello.bot and not account.person.bot:
        raise Refused("name_taken", f"{account.person.name} is a person. A bot needs a name of its own.")
    return account.person, hello.token


async def take_name(services: Services, person: Person, wanted: str) -> Person:
    """Give a guest a name. They keep their token, their matches and their ratings."""
    name = checked_name(wanted)
    if not person.guest and name != person.name:
        raise Refused("not_a_guest", "You have a name already. Only the server's operator can change it.")
    try:
        renamed = await services.store.write(players.rename, person.id, name)
    except Conflict:
        raise name_taken(name) from None
    if services.cluster:  # So that the other nodes close this player's connections to them.
        edit = await services.store.write(players.mark_edited, person.id)
        services.own_edits.add(edit)
    return renamed


async def _register(services: Services, wanted: str | None, token: str, bot: bool) -> Person:
    guest = wanted is None
    while True:
        name = GUEST_PREFIX + random_id(_GUEST_SUFFIX_LENGTH) if wanted is None else checked_name(wanted)
        try:
            return await services.store.write(
                players.add, name, token, guest=guest, bot=bot, now_ms=services.clock.now_ms()
            )
        except Conflict:
            if not guest:
                raise name_taken(name) from None
