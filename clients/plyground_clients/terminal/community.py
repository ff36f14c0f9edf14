"""The lobby, leaderboards and players as aligned lines."""

from collections.abc import Iterator, Sequence

from plyground_clients.terminal.history import aligned
from plyground_clients.terminal.text import clock_name, name_of, rating_text
from plyground_games.errors import sanitize
from plyground_server.protocol import Leaderboard, Lobby, Profile, Standing, State


def lobby_lines(lobby: Lobby, own: Sequence[State]) -> Iterator[str]:
    yield f"Players online: {lobby.online}"
    own_ids = {state.match for state in own}
    sections = {
        "Yours, and challenges to you (join them)": own,
        "Open invitations (join them)": [state for state in lobby.invitations if state.match not in own_ids],
        "Live matches (watch them)": [state for state in lobby.live if state.match not in own_ids],
    }
    for title, states in sections.items():
        if states:
            yield f"\n{title}"
            yield from _table(
                [(each.match, each.game, clock_name(each.clock), _pairing(each)) for each in states]
            )


def leaderboard_lines(board: Leaderboard) -> Iterator[str]:
    if not board.people and not board.bots:
        yield "Nobody is rated yet."
    for title, standings in (("PLAYER", board.people), ("BOT", board.bots)):
        if standings:
            rows = [
                (str(rank), each.player.name, *_record(each)) for rank, each in enumerate(standings, start=1)
            ]
            yield from _table([("#", title, "RATING", "WON", "DRAWN", "LOST"), *rows])


def profile_lines(profile: Profile) -> Iterator[str]:
    yield sanitize(profile.player.name) + (" (banned)" if profile.banned else "")
    rows = [(each.game, *_record(each)) for each in profile.standings]
    yield from (
        _table([("GAME", "RATING", "WON", "DRAWN", "LOST"), *rows]) if rows else ["No rated match yet."]
    )


def _pairing(state: State) -> str:
    return f"{name_of(state, 1)} vs {name_of(state, 2)}"


def _record(standing: Standing) -> tuple[str, ...]:
    counts = standing.wins, standing.draws, standing.losses
    return rating_text(standing.rating, standing.provisional), *map(str, counts)


def _table(rows: Sequence[Sequence[str]]) -> list[str]:
    return aligned([[sanitize(cell) for cell in row] for row in rows])
