"""One client's session: each message in gets exactly one reply."""

import asyncio
import logging
from functools import partial

from msgspec.structs import replace

from plyground_server.handlers import actions, identity, queries
from plyground_server.handlers.decoding import decode, error_for
from plyground_server.match.model import Match, Person
from plyground_server.match.view import player_of
from plyground_server.protocol import (
    Action,
    Command,
    FollowLobby,
    Hello,
    Join,
    Move,
    Ok,
    Ping,
    Query,
    Refused,
    Reply,
    TakeName,
    Unwatch,
    Watch,
    Welcome,
    encode,
)
from plyground_server.rooms.peer import Peer
from plyground_server.rooms.room import Sender
from plyground_server.services import Services
from plyground_server.store.journal import Origin

log = logging.getLogger("plyground.session")
# The lobby is a hundred times the size of any other reply.
_LOBBY_TOKENS = 50


class Session:
    def __init__(self, services: Services, peer: Peer) -> None:
        self._services = services
        self._peer = peer
        self._token = ""
        self._hello: Hello | None = None
        self.person: Person | None = None

    async def receive(self, message: bytes) -> None:
        try:
            command = self._admitted(message)
            if isinstance(command, Hello):
                await self._greet(command)
            elif self.person is None:
                raise Refused("bad_message", "Say hello first.")
            elif isinstance(command, Move):
                if await self._act(self.person, command):
                    # A move that is played is free, so that a bot may answer as fast as it can.
                    self._services.quotas.player_messages.give_back(self.person.id)
                    return  # Its commit has let the others have their turn.
            elif isinstance(command, Query):
                # Its reply comes later, so that this connection's moves need not wait for it.
                answer = await queries.ask(self._services, self.person, self._peer.address, command)
                answer.add_done_callback(partial(self._send_answer, message, command))
            else:
                await self._obey(self.person, command)
        except Exception as error:
            self._answer_failure(message, error)
        await self._services.quotas.take_turns(self.person.id if self.person else self._peer.address)

    def _admitted(self, message: bytes) -> Command:
        """Count a message against the rate limits. Moves skip the address's, which others can use up."""
        quotas, address = self._services.quotas, self._peer.address
        if self.person:
            quotas.player_messages.take(self.person.id)
        try:
            command = decode(message, self._services.settings.limits)
        except Refused:
            quotas.address_messages.take(address)
            raise
        if not (self.person and isinstance(command, Move)):
            quotas.address_messages.take(address)
        return command

    def close(self, *, on_purpose: bool) -> None:
        if self.person:
            self._services.lobby.unfollow(self._peer)
            self._services.presence.leave(self.person, self._peer, on_purpose=on_purpose)
            self._services.lobby.touch()
            if self._services.cluster:
                self._services.cluster.note_leaving(self.person, on_purpose)

    def is_greeted_by(self, hello: Hello) -> bool:
        """Whether this is the hello that began the session, or one with its token."""
        return hello == self._hello or hello.token == self._token

    def welcome(self, hello: Hello) -> None:
        assert self.person is not None
        live = [room.match for room in self._services.registry.rooms_of(self.person.id)]
        self._reply(hello, Welcome(player_of(self.person), self._token, tuple(match.id for match in live)))
        for match in live:
            self._peer.send(self._services.registry.encoded_state(match))
        for match in live:
            self._mention_absence(match)

    async def _greet(self, hello: Hello) -> None:
        if self.person:
            raise Refused("bad_message", "This connection has said hello already.")
        person, token = await identity.identify(self._services, hello, self._peer.address)
        if hello.token and self._services.cluster:
            await self._services.catch_up(person)
            # That takes a while, and a ban in the meantime would miss this connection.
            person, token = await identity.identify(self._services, hello, self._peer.address)
        limits = self._services.settings.limits
        if len(self._services.subscriptions.connections_of(person)) >= limits.max_player_connections:
            raise Refused("too_many_connections", limits.sentence("max_player_connections"))
        self.person, self._token = person, token
        self._services.presence.arrive(person, self._peer, selective=hello.presence == "watched")
        self._services.lobby.touch()
        self._hello = hello
        self.welcome(hello)
        if self._services.cluster:
            await self._services.cluster.beat()

    async def _obey(
        self, person: Person, command: Action | TakeName | Watch | Unwatch | FollowLobby | Ping
    ) -> None:
        services = self._services
        match command:
            case Ping():
                self._reply(command, Ok())
            case TakeName():
                await self._take_name(person, command)
            case Watch():
                self._show(command, await self._watch(person, command))
            case Unwatch():
                services.presence.unwatch(person, self._peer, command.match)
                self._reply(command, Ok())
            case FollowLobby():
                services.quotas.player_messages.take(person.id, _LOBBY_TOKENS)
                await services.catch_up()
                (services.lobby.follow if command.follow else services.lobby.unfollow)(self._peer)
                self._reply(command, services.lobby.now())
            case _:
                await self._act(person, command)

    async def _act(self, person: Person, command: Action) -> bool:
        """Return whether the command was carried out now, rather than once before."""
        sender = Sender(self._peer, None if command.id is None else Origin(person.id, command.id))
        try:
            self._show(command, await actions.act(self._services, person, command, sender))
        except Refused as refusal:
            self._show(command, await actions.repeated(self._services, sender, refusal))
            return False
        return True

    async def _take_name(self, guest: Person, command: TakeName) -> None:
        self.person = await identity.take_name(self._services, guest, command.name)
        self._reply(command, Welcome(player_of(self.person), self._token))
        for peer in self._services.subscriptions.connections_of(self.person):
            if peer is not self._peer:
                peer.dismiss()
        self._services.tasks.spawn(self._services.registry.rename(self.person))

    async def _watch(self, person: Person, command: Watch) -> Match:
        match_id = command.match
        subscriptions, registry, limits = (
            self._services.subscriptions,
            self._services.registry,
            self._services.settings.limits,
        )
        match = (await registry.room(match_id, fresh=True)).match
        watched = subscriptions.watched_by(self._peer)
        if len(watched) >= limits.max_watched_matches and match_id not in watched:
            finished = next((each for each in watched if not registry.live_room(each)), None)
            if finished is None:
                raise Refused("too_many_matches", limits.sentence("max_watched_matches"))
            subscriptions.unwatch(finished, self._peer)
        self._services.presence.watch(person, self._peer, match_id, hidden=command.hidden)
        return match

    def _show(self, command: Command, match: Match) -> None:
        state = self._services.registry.encoded_state(match)
        self._peer.send(state if command.id is None else b'%b,"id":%b}' % (state[:-1], encode(command.id)))
        if isinstance(command, (Watch, Join)):
            self._mention_absence(match)

    def _mention_absence(self, match: Match) -> None:
        if absence := self._services.presence.absence(match):
            self._send(absence)

    def _send_answer(self, message: bytes, query: Query, answer: asyncio.Future[queries.Answer]) -> None:
        if answer.cancelled():
            return
        if error := answer.exception():
            self._answer_failure(message, error)
        else:
            self._reply(query, answer.result())

    def _reply(self, command: Command, reply: Reply) -> None:
        self._send(replace(reply, id=command.id))

    def _send(self, reply: Reply) -> None:
        self._peer.send(encode(reply))

    def _answer_failure(self, message: bytes, error: BaseException) -> None:
        if not isinstance(error, Refused):
            log.error("A command failed.", exc_info=error)
            error = Refused("internal_error", "The server failed, and has logged why.")
        self._services.metrics.refusals[error.code] += 1
        self._send(error_for(message, error))
