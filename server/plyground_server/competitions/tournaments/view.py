"""What clients are shown of a tournament. Pure."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from plyground_games import game_named
from plyground_games.formats.table import escape_cell
from plyground_server.competitions.tournaments import rounds
from plyground_server.competitions.tournaments.model import HalfPoints, Tournament
from plyground_server.competitions.tournaments.standings import is_knocked_out, ranked, tiebreaks, winner_of
from plyground_server.match.model import Bot, Person
from plyground_server.match.view import player_of
from plyground_server.protocol import (
    Corrected,
    OwnPlace,
    Paired,
    PairedMatch,
    Placing,
    TournamentState,
    board_of,
)

# One message has up to this many standings and pairings. For a larger field it has only the first few.
_WHOLE, _CUT_STANDINGS, _CUT_PAIRINGS = 200, 50, 25
_ROUTES_PAIRINGS = 5000


class View:
    def __init__(self, tournament: Tournament, people: Mapping[int, Person]) -> None:
        self.tournament, self._organiser = tournament, people[tournament.organiser].name
        self._players = [
            player_of(each.who if isinstance(each.who, Bot) else people[each.who])
            for each in tournament.entrants
        ]
        breaks = tiebreaks(tournament)
        self._placings = {
            number: self._placing(number, rank, breaks.get(number, 0.0))
            for number, rank in ranked(tournament, breaks).items()
            if tournament.entrants[number].status != "removed"
            or tournament.entrants[number].latest is not None
        }

    def state(self, now_ms: int, *, whole: bool = False) -> TournamentState:
        tournament, rules = self.tournament, self.tournament.rules
        game = game_named(rules.game)
        standings, is_cut = tuple(self._placings.values()), not whole and len(self._placings) > _WHOLE
        shown = _ROUTES_PAIRINGS if whole else _CUT_PAIRINGS if is_cut else _WHOLE
        is_running, at_ms = tournament.status == "running", tournament.paused_ms or now_ms
        return TournamentState(
            tournament.id,
            tournament.version,
            rules.name,
            rules.game,
            rules.format,
            tournament.status,
            round=tournament.round,
            standings=standings[:_CUT_STANDINGS] if is_cut else standings,
            players=len(standings),
            pairings=tuple(map(self.paired, range(len(tournament.pairings))[-shown:])),
            organiser=self._organiser,
            matches=rules.matches,
            no_show_s=rules.no_show_s,
            move_s=rules.move_s,
            rounds=tournament.round if tournament.status == "over" else rounds.expected_rounds(tournament),
            clock=rules.clock,
            public=rules.public,
            paused=tournament.paused_ms is not None,
            ended_early=tournament.was_stopped,
            next_in_ms=tournament.next_round_ms and max(0, tournament.next_round_ms - at_ms),
            ends_in_ms=max(0, tournament.ends_ms - at_ms) if tournament.ends_ms and is_running else None,
            corrections=tuple(self._corrections()),
            board=None if game.is_usual else board_of(game),
        )

    def own_place(self, number: int | None) -> OwnPlace | None:
        if number is None or number not in self._placings:
            return None
        latest = self.tournament.entrants[number].latest
        return OwnPlace(self._placings[number], None if latest is None else self.paired(latest))

    def number_named(self, name: str) -> int | None:
        return next((number for number, each in enumerate(self._players) if each.name == name), None)

    def paired(self, number: int) -> Paired:
        pairing = self.tournament.pairings[number]
        winner = winner_of(self.tournament, pairing) if self.tournament.rules.format == "knockout" else None
        one, two, winning = (
            None if each is None else self._players[each].name for each in (pairing.one, pairing.two, winner)
        )
        legs = [
            PairedMatch(leg.match, leg.result and _points(leg.result), leg.forfeit, leg.corrected)
            for leg in pairing.legs
        ]
        return Paired(number + 1, pairing.round, (one or "", two), tuple(legs), pairing.done, winning)

    def standings_csv(self) -> str:
        rows: list[Sequence[object]] = [
            ("rank", "name", "points", "tiebreak", "wins", "draws", "losses", "status")
        ]
        for each in self._placings.values():
            status = (
                "finished" if (each.status, self.tournament.status) == ("waiting", "over") else each.status
            )
            rows.append(
                (
                    each.rank,
                    escape_cell(each.name),
                    each.points,
                    each.tiebreak,
                    each.wins,
                    each.draws,
                    each.losses,
                    status,
                )
            )
        return _csv(rows)

    def results_csv(self, site: str) -> str:
        rows: list[Sequence[object]] = [
            ("round", "first", "second", "first_points", "second_points", "note", "replay")
        ]
        for paired in map(self.paired, range(len(self.tournament.pairings))):
            names = [escape_cell(name or "") for name in paired.players]
            for index, each in enumerate(paired.matches):
                by_seat = slice(None, None, -1 if index % 2 and paired.players[1] else 1)
                notes = {"bye": not paired.players[1], "corrected": each.corrected, "forfeit": each.forfeit}
                notes |= {"in play": each.points is None, "called off": each.points == (0, 0)}
                notes |= {"decider": index >= self.tournament.rules.matches}
                note = next((word for word, holds in notes.items() if holds), "")
                replay = each.match and f"{site}/replay/{each.match}"
                points: Sequence[object] = each.points or ("", "")
                rows.append((paired.round, *names[by_seat], *points[by_seat], note, replay))
        for player, entrant in zip(self._players, self.tournament.entrants, strict=True):
            if entrant.is_late:
                rows.append(
                    (
                        "",
                        escape_cell(player.name),
                        "",
                        self.tournament.rules.matches / 2,
                        0.0,
                        "joined late",
                        "",
                    )
                )
        return _csv(rows)

    def _placing(self, number: int, rank: int, tiebreak: float) -> Placing:
        tournament, player = self.tournament, self._players[number]
        entrant, tally = tournament.entrants[number], tournament.entrants[number].tally
        is_playing = entrant.latest is not None and not tournament.pairings[entrant.latest].done
        status: Any = "playing" if is_playing else "waiting"
        if entrant.status != "in":
            status = entrant.status
        if not entrant.is_gone and is_knocked_out(tournament, number) and not tournament.was_stopped:
            status = "out"
        return Placing(
            player.name,
            tally.half_points / 2,
            rank,
            tally.wins,
            tally.draws,
            tally.losses,
            tiebreak,
            status,
            player.bot,
        )

    def _corrections(self) -> Iterator[Corrected]:
        for each in self.tournament.corrections:
            one, two = (
                self._players[number].name for number in self.tournament.pairings[each.pairing].players
            )
            yield Corrected(
                each.pairing + 1,
                each.leg + 1,
                (one, two),
                _points(each.before),
                _points(each.after),
                each.at_ms,
            )


def _points(result: HalfPoints) -> tuple[float, float]:
    return result[0] / 2, result[1] / 2


def _csv(rows: Iterable[Sequence[object]]) -> str:
    csv.writer(text := io.StringIO()).writerows(rows)
    return f"\ufeff{text.getvalue()}"  # Excel needs the mark.
