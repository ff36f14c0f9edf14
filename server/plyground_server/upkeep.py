"""What the server does each second unasked: its heartbeat, late pairings, and the operator's edits."""

import logging
from contextlib import suppress
from functools import partial

from plyground_server.match import referee
from plyground_server.match.events import Change
from plyground_server.match.model import Match, Person
from plyground_server.services import Services
from plyground_server.store import heartbeat, players
from plyground_server.store.gateway import Unavailable

log = logging.getLogger("plyground.upkeep")
INTERVAL_S = 1.0


class Upkeep:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._last_edit = 0

    async def run(self) -> None:
        while True:
            await self._services.clock.sleep(INTERVAL_S)
            try:
                await self.once()
            except Exception:
                log.exception("Upkeep failed, and will be tried again.")

    async def once(self) -> None:
        services = self._services
        with suppress(Unavailable):
            # Only a clock needs the heartbeat, so an idle server leaves its disk alone.
            if any(room.match.terms.clock and room.match.status == "playing" for room in services.hall.rooms):
                await services.store.write(heartbeat.beat, services.clock.now_ms())
            await services.pairing.sweep()
            for account in await services.store.read(players.edited_after, self._last_edit):
                await self._carry_out(account)
                self._last_edit = account.edit

    async def _carry_out(self, account: players.Account) -> None:
        """Saying hello again is how a client learns its new name, or that its token no longer works."""
        for peer in self._services.audience.connections_of(account.person):
            peer.dismiss()
        await self._services.hall.rename(account.person)
        if account.banned:
            for room in self._services.hall.rooms_of(account.person):
                await room.submit(partial(_expel, account.person))


def _expel(person: Person, match: Match, _: int) -> Change | None:
    return referee.expel(match, person)
