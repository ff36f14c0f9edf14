"""Periodic work, once a second: the heartbeat, pairing waiting seeks, and applying the operator's edits."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from plyground_server.match import referee
from plyground_server.match.events import Change
from plyground_server.match.model import Match, Person
from plyground_server.services import Services
from plyground_server.store import heartbeat, players
from plyground_server.store.access.gateway import Unavailable

log = logging.getLogger("plyground.upkeep")
INTERVAL_S = 1.0


class Maintenance:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._last_edit = 0

    def start(self) -> None:
        """The heartbeat has a task of its own, so that nothing slow makes this node look dead."""
        for work in (self._beat, self.once):
            self._services.tasks.spawn(self._repeat(work))

    async def once(self) -> None:
        services = self._services
        services.quotas.forget_the_idle()
        await services.catch_up()
        await services.pairing.sweep()
        await self._abort_orphaned_ladder_matches()
        for account in await services.store.read(players.edited_after, self._last_edit):
            if account.edit not in services.own_edits:
                await self._carry_out(account)
            self._last_edit = account.edit
        services.own_edits = {edit for edit in services.own_edits if edit > self._last_edit}

    async def _repeat(self, work: Callable[[], Awaitable[None]]) -> None:
        while True:
            await self._services.clock.sleep(INTERVAL_S)
            try:
                with suppress(Unavailable):
                    await work()
            except Exception:
                log.exception("Maintenance failed, and will be tried again.")

    async def _beat(self) -> None:
        services = self._services
        if services.cluster:
            await services.cluster.beat()
            await services.cluster.keep_time()
        elif services.store.interrupted:
            await services.registry.recover()
        elif any(
            room.match.terms.clock and room.match.status == "playing" for room in services.registry.rooms
        ):
            # Only a clock needs the heartbeat, so an idle server leaves its disk alone.
            await services.store.write(heartbeat.beat, services.membership.name, services.clock.now_ms())

    async def _abort_orphaned_ladder_matches(self) -> None:
        """Abort the matches of a standing ladder that no node plays any more. Their slots stay empty."""
        membership = self._services.membership
        for room in [room for room in self._services.registry.rooms if room.match.terms.ladder]:
            if membership.node_playing(room.match.terms.ladder or "") is None and membership.owns_match(
                room.match
            ):
                await room.submit(referee.call_off)

    async def _carry_out(self, account: players.Account) -> None:
        """Saying hello again is how a client learns its new name, or that its token no longer works."""
        for peer in self._services.subscriptions.connections_of(account.person):
            peer.dismiss()
        await self._services.registry.rename(account.person)
        if account.banned:
            for room in self._services.registry.rooms_of(account.person.id):
                await room.submit(partial(_expel, account.person))


def _expel(person: Person, match: Match, _: int) -> Change | None:
    return referee.expel(match, person)
