"""Players, and the tokens that prove who they are."""

import hashlib

import sqlalchemy as sa

from plyground_server.match.model import Person
from plyground_server.names import name_key
from plyground_server.store.schema import players


def add(connection: sa.Connection, name: str, token: str, *, guest: bool, now_ms: int) -> Person:
    row = {"name": name, "name_key": name_key(name), "token_hash": _hashed(token), "guest": guest}
    added = connection.execute(players.insert().returning(players.c.id), row | {"created_ms": now_ms})
    return Person(added.scalar_one(), name, guest)


def with_token(connection: sa.Connection, token: str) -> Person | None:
    query = sa.select(players.c.id, players.c.name, players.c.guest)
    row = connection.execute(query.where(players.c.token_hash == _hashed(token))).first()
    return Person(*row) if row else None


def _hashed(token: str) -> str:
    # A token is 256 random bits, so there is nothing for a slow, salted hash to protect.
    return hashlib.sha256(token.encode()).hexdigest()
