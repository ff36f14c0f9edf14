"""The matches that an entrant's page shows: each way in which it forfeited, and a few of each result."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import sqlalchemy as sa

from plyground_games import Game, Position
from plyground_games.lines import LineGame
from plyground_server.ladder_results.model import Report
from plyground_server.match.slot_result import SlotRow
from plyground_server.store import ladders, matches
from plyground_server.store.ladders import Scope

_RESULTS = ("lost", "drew", "won")
_SHOWN_FORFEITS, _SHOWN_REPLAYS = 8, 4


class Example(NamedTuple):
    end: Position
    caption: str
    printed: str


def side_of(game: Game, seat: int) -> str:
    """Name a side as the pictures show it."""
    colour = ("red", "yellow")[seat - 1]
    return f"{colour} ({'XO'[seat - 1]})" if isinstance(game, LineGame) and not game.falls else colour


class Examples:
    def __init__(
        self, connection: sa.Connection, report: Report, scope: Scope, names: Mapping[str, str]
    ) -> None:
        """`names` has the name of each entrant that plays under a key."""
        self._connection = connection
        self._report = report
        # By entrant, a match for each way of forfeiting, and for each result against each kind of opponent.
        self._forfeits: dict[str, dict[str, SlotRow]] = defaultdict(dict)
        self._results: dict[str, dict[tuple[str, int], SlotRow]] = defaultdict(dict)
        for keyed in ladders.counted(connection, scope):
            first, second = (names.get(key, key) for key in (keyed.first, keyed.second))
            row = keyed._replace(first=first, second=second)
            self._keep(row, first, second, row.half_points)
            self._keep(row, second, first, 2 - row.half_points)

    def forfeits_of(self, name: str) -> Iterator[Example]:
        """Yield one of each kind that is counted, and other ways of forfeiting, such as another error."""
        rows = list(self._forfeits[name].values())[:_SHOWN_FORFEITS]
        found = [(matches.required(self._connection, row.match), row.forfeit or "") for row in rows]
        shown = {match.result.reason for match, _ in found if match.result}
        found += [
            (matches.required(self._connection, each.match), each.reason)
            for each in self._report.forfeits
            if each.name == name and each.fault not in shown
        ]
        for match, reason in found:
            remarks = ladders.remarks_on(self._connection, match.id)
            last_words = "".join(each.text for each in remarks if each.ply > len(match.position.moves))
            yield Example(match.position, reason, last_words)

    def replays_of(self, name: str) -> Iterator[Example]:
        """Yield losses first. What was printed is only this entrant's."""
        by_result = sorted(self._results[name].items(), key=lambda each: each[0][1])
        for (opponent, half_points), row in by_result[:_SHOWN_REPLAYS]:
            match, is_first = matches.required(self._connection, row.match), row.first == name
            side = side_of(match.position.game, 1 if is_first else 2)
            caption = f"As {side} it {_RESULTS[half_points]} against {opponent}."
            if match.terms.moves:
                caption += f" The first {len(match.terms.moves)} moves were set."
            own = (
                each for each in ladders.remarks_on(self._connection, row.match) if each.ply % 2 == is_first
            )
            printed = "".join(f"Ply {each.ply}: {each.text.rstrip()}\n" for each in own if each.text)
            yield Example(match.position, caption, printed)

    def _keep(self, row: SlotRow, name: str, rival: str, half_points: int) -> None:
        if not row.forfeit:
            opponent = rival if rival in self._report.baselines else "another entrant"
            self._results[name].setdefault((opponent, half_points), row)
        elif not half_points:  # Reasons that differ only in a number or a value are one way of forfeiting.
            self._forfeits[name].setdefault(re.split(r"[:\d]|(?<=answered) ", row.forfeit)[0], row)
