"""The tournaments that this node knows: loading them, and changing them one decision at a time."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

import msgspec
import sqlalchemy as sa
from msgspec.structs import replace

from plyground_server.competitions.tournaments.model import Pairing, Tournament
from plyground_server.competitions.tournaments.view import View
from plyground_server.match.model import Person
from plyground_server.names import ANONYMOUS
from plyground_server.protocol import ListedTournament
from plyground_server.rooms.registry import RoomRegistry
from plyground_server.store import players, sql, tournaments
from plyground_server.store.journal import Entry

# Changes a draft, and returns the matches to open with that, if any. It may raise Refused.
Decision = Callable[[Tournament], Awaitable[Sequence[Entry] | None]]
_KEPT_FINISHED = 20


@dataclass(slots=True, eq=False)
class Held:
    """A tournament as it is stored, with its players as they now are."""

    tournament: Tournament
    people: dict[int, Person] = field(default_factory=dict)
    banned: frozenset[int] = frozenset()
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    in_doubt: bool = False
    cached: View | None = None

    @property
    def view(self) -> View:
        self.cached = self.cached or View(self.tournament, self.people)
        return self.cached

    @property
    def is_active(self) -> bool:
        return _is_active(self.tournament)


class TournamentRegistry:
    def __init__(self, rooms: RoomRegistry) -> None:
        self._rooms, self._store = rooms, rooms.store
        self.held: dict[str, Held] = {}
        # Each is called after a change to a tournament or to the name of one of its players.
        self.listeners: list[Callable[[Held], None]] = []

    async def create(self, tournament: Tournament, origin: str | None) -> Held:
        held = await self.get(await self._store.write(tournaments.create, _row(tournament), origin))
        for listener in self.listeners:
            listener(held)
        return held

    async def get(self, tournament_id: str) -> Held:
        """Return a tournament as new as any node has made it, or raise Refused."""
        if held := self.held.get(tournament_id):
            if self._store.shared or not held.is_active:
                async with held.lock:
                    await self._reread(held, with_names=not held.is_active)
            return held
        tournament = await self._store.read(_loaded, tournament_id, None)
        assert tournament is not None
        await self._adopt(held := Held(tournament), tournament, with_names=True, quietly=True)
        for old in [each for each in self.held.values() if not each.is_active][:-_KEPT_FINISHED]:
            del self.held[old.tournament.id]
        return self.held.setdefault(tournament_id, held)

    async def catch_up(self) -> None:
        """Take in what other nodes have done, or after a start what there is."""
        versions = await self._store.read(tournaments.active)
        for tournament_id in {*versions, *(key for key, held in self.held.items() if held.is_active)}:
            held = self.held.get(tournament_id)
            if held is None or held.tournament.version != versions.get(tournament_id):
                await self.get(tournament_id)

    async def refresh_names(self, held: Held) -> None:
        async with held.lock:
            await self._adopt(held, held.tournament, with_names=True)

    async def change(self, held: Held, decide: Decision) -> None:
        """Decide, commit, then announce. If another node was quicker, decide again."""
        async with held.lock:
            while True:
                if held.in_doubt:
                    await self._reread(held)
                before, draft = held.tournament, held.tournament.draft()
                opened = await decide(draft) or ()
                if draft == before:
                    return
                draft.version += 1
                pairs = enumerate(zip_longest(before.pairings, draft.pairings))
                changed = {number: sql.as_json(new) for number, (old, new) in pairs if new is not old}
                held.in_doubt = True  # A commit that fails may have gone through all the same.
                stored = await self._store.write_timed(tournaments.save, _row(draft), changed, opened)
                if stored is not None:
                    await self._adopt(held, draft)
                    for match in stored:
                        self._rooms.sync(match)
                    return

    async def _reread(self, held: Held, *, with_names: bool = False) -> None:
        newer = await self._store.read(_loaded, held.tournament.id, held.tournament)
        await self._adopt(held, newer or held.tournament, with_names=with_names)

    async def _adopt(
        self, held: Held, tournament: Tournament, *, with_names: bool = False, quietly: bool = False
    ) -> None:
        people = held.people
        ids = [
            each
            for each in (tournament.organiser, *tournament.player_ids())
            if with_names or each not in people
        ]
        if ids:
            accounts = await self._store.read(players.with_ids, ids)
            # A guest who never played may have been pruned.
            people = people | {
                each: accounts[each].person if each in accounts else Person(each, ANONYMOUS, True)
                for each in ids
            }
            held.banned = held.banned.difference(ids) | {
                each for each in ids if each not in accounts or accounts[each].banned
            }
        is_news = tournament is not held.tournament or people != held.people
        held.tournament, held.people, held.in_doubt = tournament, people, False
        if is_news:
            held.cached = None
            for listener in () if quietly else self.listeners:
                listener(held)


def _is_active(tournament: Tournament) -> bool:
    return tournament.status != "over" or bool(tournament.unfinished())


def _row(tournament: Tournament) -> tournaments.Row:
    rules, count = tournament.rules, sum(each.status != "removed" for each in tournament.entrants)
    summary = ListedTournament(tournament.id, rules.name, tournament.status, count, tournament.created_ms)
    return tournaments.Row(
        tournament.id,
        tournament.version,
        _is_active(tournament),
        rules.public,
        tournament.created_ms,
        summary=sql.as_json(summary),
        body=sql.as_json(replace(tournament, pairings=[])),
    )


def _loaded(connection: sa.Connection, tournament_id: str, known: Tournament | None) -> Tournament | None:
    if (stored := tournaments.load(connection, tournament_id, known.version if known else 0)) is None:
        return None
    pairings = dict(enumerate(known.pairings if known else ()))
    pairings |= {number: msgspec.json.decode(body, type=Pairing) for number, body in stored[1].items()}
    return replace(
        msgspec.json.decode(stored[0], type=Tournament),
        pairings=[pairings[each] for each in sorted(pairings)],
    )
