"""The commands that change a match."""

import secrets
from functools import partial

from plyground_ai.bots.levels import EVEN, RUNGS, bot_rated
from plyground_games import Game
from plyground_games.rules import SEATS, other
from plyground_server.cluster.cluster import Cluster
from plyground_server.handlers.inputs import bot_of, position_of
from plyground_server.ids import random_id
from plyground_server.match import offers, referee
from plyground_server.match.clocks import MAX_LAG_REFUND_MS
from plyground_server.match.events import Change, Created, Joined
from plyground_server.match.model import Match, OfferKind, Origin, Person, Terms
from plyground_server.match.rated import can_be_rated
from plyground_server.protocol import (
    Abort,
    Action,
    Claim,
    Create,
    Draw,
    Join,
    Move,
    Proposal,
    Refused,
    Rematch,
    Resign,
    Seek,
    Takeback,
)
from plyground_server.rooms.pairing import Pairing, Wanted
from plyground_server.rooms.presence import PresenceTracker
from plyground_server.rooms.quotas import Quotas
from plyground_server.rooms.registry import RoomRegistry
from plyground_server.rooms.room import Sender
from plyground_server.rooms.subscriptions import Subscriptions
from plyground_server.settings import Limits
from plyground_server.store import commands, players, ratings
from plyground_server.store.access.gateway import Conflict, Unavailable

_OFFER_KINDS: dict[type, OfferKind] = {Draw: "draw", Takeback: "takeback", Rematch: "rematch"}


class Actions:
    def __init__(
        self,
        registry: RoomRegistry,
        subscriptions: Subscriptions,
        presence: PresenceTracker,
        pairing: Pairing,
        cluster: Cluster,
        quotas: Quotas,
        limits: Limits,
    ) -> None:
        self._registry = registry
        self._subscriptions = subscriptions
        self._presence = presence
        self._pairing = pairing
        self._cluster = cluster
        self._quotas = quotas
        self._limits = limits

    async def act(self, person: Person, command: Action, sender: Sender) -> Match:
        """Carry out a command, and return its match as it then stands. Raises Refused."""
        if sender.origin and self._moved_in(sender.origin):
            raise Conflict
        if isinstance(command, Move):
            room = self._registry.live_room(command.match) or await self._registry.room(command.match)
            return await room.submit(partial(_move, person, command, sender), sender)
        if isinstance(command, Seek | Claim):  # They turn on who is connected, to any node.
            await self._cluster.catch_up()
        if isinstance(command, Create | Seek | Rematch):
            return await self._begin(person, command, sender)
        room = await self._registry.room(command.match)
        if isinstance(command, Join) and not room.match.seat_of(person):
            self._require_room_for_one_more(person)
        return await room.submit(partial(self._decide, person, command), sender)

    async def repeated(self, sender: Sender, refusal: Refused) -> Match:
        """Return the match on which a refused command's id has had its effect before, or raise the refusal.

        A repeat is always refused, so only a refusal pays for the look-up.
        """
        if (origin := sender.origin) and not isinstance(refusal, Unavailable):
            store = self._registry.store
            if match_id := self._moved_in(origin) or await store.read(commands.match_changed_by, origin):
                return (await self._registry.room(match_id, fresh=True)).match
        raise refusal

    def _moved_in(self, origin: Origin) -> str | None:
        """Return the live match in which a command has made a move. The store knows of all other effects."""
        for room in self._registry.rooms_of(origin.player):
            if origin in room.match.move_origins:
                return room.match.id
        return None

    async def _begin(self, person: Person, command: Create | Seek | Rematch, sender: Sender) -> Match:
        address = sender.peer.address if sender.peer else ""
        if not isinstance(command, Rematch) or command.accept:
            self._require_room_for_one_more(person)
            self._quotas.matches.require_room(address)
        if isinstance(command, Create):
            begun = match = await self._create(person, command, sender)
        elif isinstance(command, Seek):
            start = position_of(command.game)
            if not (start.game.is_usual or self._subscriptions.plays_any_board(sender.peer)):
                raise Refused("bad_game", "To be paired on another board, say hello with boards set to true.")
            wanted = Wanted(start.game, command.clock, command.rated and can_be_rated(start, command.clock))
            begun = match = await self._pairing.seek(person, wanted, sender)
        else:
            room = await self._registry.room(command.match)
            if command.accept and room.match.seat_of(person) and not room.match.next:
                await self._require_no_ban(room.match)
            match = await room.submit(partial(self._decide, person, command), sender)
            begun = (await self._registry.room(match.next)).match if match.next else match
        if self._registry.live_room(begun.id):
            self._quotas.begin(begun.id, address)
        return match

    def _decide(
        self,
        person: Person,
        command: Join | Resign | Abort | Claim | Proposal,
        match: Match,
        now_ms: int,
    ) -> Change | None:
        match command:
            case Join():
                return referee.join(match, person)
            case Resign():
                return referee.resign(match, person)
            case Abort():
                return referee.abort(match, person)
        seat = referee.seat_of(match, person)
        match command:
            case Claim():
                return referee.claim(match, seat, self._presence.wait_ms(match, other(seat)))
            case _ if not command.accept:
                return offers.decline(match, _OFFER_KINDS[type(command)], seat)
            case Draw():
                return offers.draw(match, seat)
            case Takeback():
                return offers.takeback(match, seat)
        return offers.rematch(match, seat, random_id())

    async def _create(self, person: Person, command: Create, sender: Sender) -> Match:
        start = position_of(command.game, command.moves)
        if start.outcome:
            raise Refused("match_over", "Those moves end the match, so there is nothing left to play.")
        if command.opponent is not None and command.challenge is not None:
            raise Refused("bad_message", "Name a bot as opponent or a player to challenge, not both.")
        opponent = await self._even_bot(person, start.game) if command.opponent == EVEN else command.opponent
        bot = None if opponent is None else bot_of(opponent, start.game)
        challenged = (
            None
            if command.challenge is None
            else await self._challengeable(person, command.challenge, start.game)
        )
        rated = command.rated and can_be_rated(start, command.clock, bot)
        seat = command.seat or secrets.choice(SEATS)
        waits = self._subscriptions.is_selective(sender.peer)
        terms = Terms(command.clock, rated, challenged, moves=start.moves, waits=waits)
        created = Created(start.game.name, seat, person, command.public and not challenged, terms)
        return await self._registry.open(created, [Joined(other(seat), bot)] if bot else [], sender)

    async def _even_bot(self, person: Person, game: Game) -> str:
        family, now_ms = game.name.partition(":")[0], self._registry.clock.now_ms()
        own = await self._registry.store.read(ratings.current, person, family, now_ms)
        bot = bot_rated(game, own.rating)
        return f"{bot},name=Level {RUNGS[family][bot]}" if ":" in bot else bot

    async def _require_no_ban(self, match: Match) -> None:
        for person in match.people:
            if (await self._registry.store.read(players.with_id, person.id)).banned:
                raise Refused("declined", f"{person.name} can no longer play here.")

    async def _challengeable(self, person: Person, name: str, game: Game) -> Person:
        account = await self._registry.store.read(players.named, name)
        if account.id == person.id:
            raise Refused("no_such_player", f"You are {account.person.name}, and cannot challenge yourself.")
        if account.banned:
            raise Refused("no_such_player", f"You cannot challenge {account.person.name}.")
        if not (game.is_usual or account.boards):
            raise Refused(
                "declined", f"The program that {account.person.name} uses knows only the usual boards."
            )
        limits = self._limits
        waiting = [
            room.match for room in self._registry.rooms_of(person.id) if room.match.status == "waiting"
        ]
        if sum(match.challenges(account.person) for match in waiting) >= limits.max_challenges:
            raise Refused("too_many_matches", limits.sentence("max_challenges"))
        if len(self._registry.rooms_of(account.id)) >= limits.max_player_matches:
            raise Refused(
                "too_many_matches", f"{account.person.name} is busy. {limits.sentence('max_player_matches')}"
            )
        return account.person

    def _require_room_for_one_more(self, person: Person) -> None:
        limits, rooms = self._limits, self._registry.rooms_of(person.id)
        most = limits.max_player_matches
        if len(rooms) >= most and sum(bool(room.match.seat_of(person)) for room in rooms) >= most:
            raise Refused(
                "too_many_matches", f"Finish or resign a match first. {limits.sentence('max_player_matches')}"
            )


def _move(person: Person, command: Move, sender: Sender, match: Match, now_ms: int) -> Change:
    refund_ms = min(sender.peer.lag_ms, MAX_LAG_REFUND_MS) if sender.peer else 0
    return referee.play(
        match, referee.seat_of(match, person), command.version, command.move, now_ms, refund_ms
    )
