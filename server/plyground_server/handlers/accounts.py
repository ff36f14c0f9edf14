"""Passwords and devices, and deleting one's own account."""

import asyncio
import unicodedata
from collections.abc import Callable
from typing import TypeVar

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from plyground_games.errors import sanitize
from plyground_server.match.model import Person
from plyground_server.protocol import (
    AccountCommand,
    AccountState,
    DeleteAccount,
    NewToken,
    Ok,
    Refused,
    SetPassword,
    SignOut,
)
from plyground_server.rooms.quotas import Quotas
from plyground_server.rooms.registry import RoomRegistry
from plyground_server.store import deletion, players

T = TypeVar("T")
SHORTEST_PASSWORD = 8
# OWASP's settings for Argon2id, which take 19 MiB and some tens of milliseconds.
_HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
_BATCH = 200


class Accounts:
    def __init__(self, rooms: RoomRegistry, quotas: Quotas) -> None:
        self._rooms, self._store, self._attempts = rooms, rooms.store, quotas.sign_ins
        self._one_at_a_time = asyncio.Lock()

    async def with_token(self, token: str) -> players.Account:
        account = await self._store.read(players.with_token, token)
        if account is None:
            raise Refused("bad_token", "This server does not know that token.")
        return _unbanned(account)

    async def with_password(self, name: str, password: str, address: str) -> players.Account:
        account = await self._store.read(players.named, name)
        if account.password_hash is None:
            raise Refused(
                "bad_password", f"{account.person.name} has set no password. Sign in with a secret link."
            )
        await self._require_password(account, password, address)
        return _unbanned(account)

    async def add_device(self, player_id: int, label: str) -> str:
        return await self._store.write(
            players.add_device, player_id, sanitize(label), self._rooms.clock.now_ms()
        )

    async def sign_out(self, token: str) -> None:
        """A first token without a label stays valid, since a link or a terminal may hold it too."""
        if account := await self._store.read(players.with_token, token):
            devices = await self._store.read(players.devices_of, account.id, token)
            if own := [each.device for each in devices if each.current and (each.device or each.label)]:
                await self._store.write(players.revoke, account.id, own)

    async def obey(
        self, person: Person, token: str, address: str, command: AccountCommand
    ) -> AccountState | Ok:
        account, new_token = await self.with_token(token), None
        match command:
            case SetPassword():
                await self._set_password(account, command, address)
            case NewToken():
                new_token = await self.add_device(person.id, "A secret link")
            case SignOut(device=None):
                devices = await self._store.read(players.devices_of, person.id, token)
                await self._store.write(
                    players.revoke, person.id, [each.device for each in devices if not each.current]
                )
            case SignOut(device=int(device)):
                await self._store.write(players.revoke, person.id, [device])
            case DeleteAccount():
                await self._delete(account, command.password, address)
                return Ok()
        has_password = isinstance(command, SetPassword) or account.password_hash is not None
        return AccountState(
            has_password, tuple(await self._store.read(players.devices_of, person.id, token)), new_token
        )

    async def _set_password(self, account: players.Account, command: SetPassword, address: str) -> None:
        if account.person.guest:
            raise Refused("not_a_player", "Take a name first.")
        if len(command.password) < SHORTEST_PASSWORD:
            raise Refused("bad_password", f"A password has at least {SHORTEST_PASSWORD} characters.")
        await self._require_password(account, command.old, address)
        hashed = await self._slowly(lambda: _HASHER.hash(_normal(command.password)))
        await self._store.write(players.set_password, account.id, hashed)

    async def _delete(self, account: players.Account, password: str, address: str) -> None:
        await self._require_password(account, password, address)
        if any(room.match.seat_of(account.person) for room in self._rooms.rooms_of(account.id)):
            raise Refused("match_in_play", "Finish, resign or cancel your matches first.")
        serials, anonymous = (
            await self._store.read(deletion.naming, account.id),
            players.as_anonymous(account.person),
        )
        for start in range(0, len(serials), _BATCH):
            await self._store.write(deletion.erase_name, anonymous, serials[start : start + _BATCH])
        await self._store.write(deletion.close_account, account)

    async def _require_password(self, account: players.Account, password: str, address: str) -> None:
        if (hashed := account.password_hash) is None:
            return
        self._attempts.take(account.id, address)
        try:
            await self._slowly(lambda: _HASHER.verify(hashed, _normal(password)))
        except VerificationError:
            raise Refused("bad_password", "That is not the password.") from None
        self._attempts.give_back(account.id, address)

    async def _slowly(self, work: Callable[[], T]) -> T:
        async with self._one_at_a_time:
            return await asyncio.to_thread(work)


def _normal(password: str) -> str:
    """Two keyboards may spell one accented letter differently."""
    return unicodedata.normalize("NFKC", password)


def _unbanned(account: players.Account) -> players.Account:
    if account.banned:
        raise Refused("banned", f"The operator of this server has banned {account.person.name}.")
    return account
