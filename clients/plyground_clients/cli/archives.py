"""Where stored matches are read from: the local database, or a server."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from typing import Protocol

from plyground_clients.cli.options import database_location
from plyground_games import BadInput
from plyground_server.protocol import Leaderboard, MatchPage, Profile, State

_RECENT = 50


class Archive(Protocol):
    def page(self, limit: int, before: int | None = None) -> MatchPage: ...

    def match(self, match_id: str) -> State: ...

    def remarks(self, match_id: str) -> dict[int, tuple[float | None, str]]:
        """Return, by ply, a bot's own score and what it printed."""

    def leaderboard(self, game: str) -> Leaderboard: ...

    def profile(self, name: str) -> Profile: ...


@contextmanager
def open_archive(db: str | None, server: str | None) -> Iterator[Archive]:
    if server is not None and db is not None:
        raise BadInput("Give --db or --server, not both.")
    if server is not None:
        from plyground_clients.library.archive import RemoteArchive

        yield RemoteArchive(server)
    else:
        from plyground_server.store.archive import LocalArchive

        with closing(LocalArchive(database_location(db))) as archive:
            yield archive


def newest_first(archive: Archive, page_size: int) -> Iterator[State]:
    page = archive.page(page_size)
    yield from page.matches
    while page.next is not None:
        page = archive.page(page_size, page.next)
        yield from page.matches


def find(archive: Archive, match_id: str | None) -> State:
    """Return this match, or with no id the one that was played in last."""
    if match_id is not None:
        return archive.match(match_id)
    recent = list(islice((state for state in newest_first(archive, _RECENT) if state.moves), _RECENT))
    if not recent:
        raise BadInput("No match has been played yet.")
    return max(recent, key=lambda state: state.updated_ms)
