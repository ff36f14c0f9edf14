"""One client's conversation with the server, whatever carries it."""

import asyncio
import logging
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import msgspec
from msgspec.structs import replace

from plyground_ai.bots import ENGINE_VERSION
from plyground_ai.spec import BadBot, parse_bot
from plyground_games import BadInput, game_named
from plyground_games.analysis import Analysis
from plyground_games.rules import SEATS, other
from plyground_server.live.audience import Peer
from plyground_server.live.room import Decision, Sender
from plyground_server.match import referee
from plyground_server.match.events import Created, Joined
from plyground_server.match.model import Bot, Match, Person
from plyground_server.match.view import player_of, state_of
from plyground_server.net.analysis import position_to_analyze
from plyground_server.net.decoding import decode, error_for
from plyground_server.net.identity import identify
from plyground_server.protocol import (
    Analyze,
    Analyzed,
    Create,
    Hello,
    Join,
    Move,
    Ok,
    Refused,
    Reply,
    Resign,
    State,
    Unwatch,
    Watch,
    Welcome,
)
from plyground_server.services import Services
from plyground_server.store import matches
from plyground_server.store.gateway import Unavailable
from plyground_server.store.matches import Origin

log = logging.getLogger("plyground.session")
Action = Create | Join | Move | Resign


class Session:
    def __init__(self, services: Services, peer: Peer) -> None:
        self._services = services
        self._hall = services.hall
        self._peer = peer
        self.person: Person | None = None

    async def receive(self, message: bytes) -> None:
        """Carry out one message. It always gets exactly one reply."""
        with self._answering_failure(message):
            command = decode(message)
            if isinstance(command, Hello):
                await self._greet(command)
            elif self.person is None:
                raise Refused("bad_message", "Say hello first.")
            elif isinstance(command, Analyze):
                position = await position_to_analyze(self._hall, self.person, command)
                # Its reply comes later, so that this connection's moves need not wait for it.
                analysis = self._services.analyses.request(self.person.id, position)
                analysis.add_done_callback(partial(self._send_analysis, message, command))
            else:
                self._send(replace(await self._answer(self.person, command), id=command.id))

    def close(self) -> None:
        if self.person:
            self._services.audience.leave(self.person, self._peer)

    def _send(self, reply: Reply) -> None:
        self._peer.send(msgspec.json.encode(reply))

    @contextmanager
    def _answering_failure(self, message: bytes) -> Iterator[None]:
        try:
            yield
        except Refused as refusal:
            self._send(error_for(message, refusal))
        except Exception:
            log.exception("A command failed.")
            self._send(
                error_for(message, Refused("internal_error", "The server failed, and has logged why."))
            )

    def _send_analysis(self, message: bytes, command: Analyze, analysis: asyncio.Future[Analysis]) -> None:
        if not analysis.cancelled():
            with self._answering_failure(message):
                self._send(Analyzed(analysis.result(), id=command.id))

    async def _greet(self, hello: Hello) -> None:
        if self.person:
            raise Refused("bad_message", "This connection has said hello already.")
        self.person, token = await identify(self._services, hello)
        self._services.audience.arrive(self.person, self._peer)
        live = self._hall.matches_of(self.person)
        self._send(Welcome(player_of(self.person), token, tuple(match.id for match in live), id=hello.id))
        for match in live:
            self._send(state_of(match))

    async def _answer(self, person: Person, command: Watch | Unwatch | Action) -> Reply:
        match command:
            case Watch():
                return await self._watch(command.match)
            case Unwatch():
                self._services.audience.unwatch(command.match, self._peer)
                return Ok()
            case _:
                return state_of(await self._act_once(person, command))

    async def _watch(self, match_id: str) -> State:
        match = (await self._hall.room(match_id)).match
        if not match.finished:
            watched, most = (
                self._services.audience.watched_by(self._peer),
                self._services.settings.max_watched_matches,
            )
            if len(watched) >= most and match_id not in watched:
                raise Refused("too_many_matches", f"A connection can watch {most} matches at once.")
            self._services.audience.watch(match_id, self._peer)
        return state_of(match)

    async def _act_once(self, person: Person, command: Action) -> Match:
        """Carry out a command, unless its id has had an effect before: then show that match.

        A repeat is always refused, by the referee or else by the database, so only a refusal
        pays for the look-up.
        """
        origin = None if command.id is None else Origin(person.id, command.id)
        try:
            return await self._act(person, command, Sender(self._peer, origin))
        except Unavailable:
            raise
        except Refused:
            if origin and (match_id := await self._services.store.read(matches.changed_by, origin)):
                return (await self._hall.room(match_id)).match
            raise

    async def _act(self, person: Person, command: Action, sender: Sender) -> Match:
        if isinstance(command, Create):
            return await self._create(person, command, sender)
        room = await self._hall.room(command.match)
        if isinstance(command, Join) and not room.match.seat_of(person):
            self._require_room_for_one_more(person)
        return await room.submit(_decision(person, command), sender)

    async def _create(self, person: Person, command: Create, sender: Sender) -> Match:
        try:
            game = game_named(command.game)
            spec = None if command.opponent is None else parse_bot(command.opponent, local=False)
            if spec:
                spec.for_game(game)
        except BadInput as error:
            raise Refused("bad_bot" if isinstance(error, BadBot) else "bad_game", str(error)) from None
        self._require_room_for_one_more(person)
        seat = command.seat or secrets.choice(SEATS)
        bot = [Joined(other(seat), Bot(str(spec), spec.label, ENGINE_VERSION))] if spec else []
        return await self._hall.open(Created(game.name, seat, person, command.public), bot, sender)

    def _require_room_for_one_more(self, person: Person) -> None:
        most = self._services.settings.max_open_matches
        if len(self._hall.matches_of(person)) >= most:
            raise Refused("too_many_matches", f"You have {most} open matches. Finish or resign one first.")


def _decision(person: Person, command: Join | Move | Resign) -> Decision:
    match command:
        case Join():
            return lambda match, _: referee.join(match, person)
        case Move(version=version, move=move):
            return lambda match, now_ms: referee.play(
                match, referee.seat_of(match, person), version, move, now_ms
            )
        case Resign():
            return lambda match, _: referee.resign(match, referee.seat_of(match, person))
