"""A contest as one visitor may see it. Nothing here reads another entrant's upload, feedback or output."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import sqlalchemy as sa
from msgspec.structs import replace

from plyground_games import Seat
from plyground_server.match.slot_result import SlotRow
from plyground_server.protocol import ContestState, Opposed, OwnMatch, Participation, Version
from plyground_server.store import contests, ladder_setups, ladders, matches, roster
from plyground_server.store.contests import Contest, Entry

SHOWN_VERSIONS, _SHOWN_MATCHES, _SHOWN_CHARACTERS = 20, 12, 8000


def is_insider(connection: sa.Connection, ladder: str, player: int | None) -> bool:
    """Whether a player sees a private ladder, because they have entered its contest.

    Nobody does if the contest is under pseudonyms, since its private final would give the names.
    """
    contest = None if player is None else contests.of_ladder(connection, ladder)
    return bool(
        contest
        and ladder_setups.visibility_of(connection, ladder) == "private"
        and ladder_setups.visibility_of(connection, contest.name) != "pseudonyms"
        and contest.name in contests.entered_by(connection, player or 0)
    )


def state_of(
    connection: sa.Connection, name: str, player: int | None, now_ms: int, *, is_served: bool
) -> ContestState:
    contest = contests.required(connection, name)
    entry = None if player is None else next(iter(contests.entries(connection, contest, player)), None)
    deadline_ms = entry.deadline_ms if entry else contest.deadline_ms
    visible = tuple(
        ladder
        for ladder in (name, contest.final)
        if ladder_setups.visibility_of(connection, ladder) in ("public", "pseudonyms")
        or is_insider(connection, ladder, player)
    )
    takes_uploads = is_served and (deadline_ms is None or now_ms < deadline_ms)
    you = _participation(connection, contest, entry, now_ms) if entry else None
    return ContestState(name, contest.game, deadline_ms, takes_uploads, visible, you)


def results_of(connection: sa.Connection, ladder: str, key: str) -> tuple[Opposed, ...]:
    setup = ladder_setups.stored(connection, ladder).setup
    names = {each.key: each.name for each in roster.shown(connection, [ladder], is_local=True)}
    counts = defaultdict[str | None, Counter[int]](Counter)
    for row in ladders.played_by(connection, ladder_setups.scope_of(connection, ladder, setup), key):
        rival = row.second if row.first == key else row.first
        counts[names.get(rival, rival) if rival in setup.baselines else None][_half_points(row, key)] += 1
    order = [*(names.get(each, each) for each in setup.baselines), None]
    return tuple(
        Opposed(each, counts[each][2], counts[each][1], counts[each][0]) for each in order if each in counts
    )


def _participation(connection: sa.Connection, contest: Contest, entry: Entry, now_ms: int) -> Participation:
    own = roster.of_student(connection, contest.name, contests.student_id(entry.player))
    last_deadline_ms = contests.last_deadline_ms(connection, contest)
    versions: list[Version] = []
    for upload in reversed(entry.uploads):
        if len(versions) < SHOWN_VERSIONS or upload == entry.working:
            feedback = contests.feedback_on(connection, upload.id)
            if own and upload == entry.working:
                feedback = replace(feedback, results=results_of(connection, contest.name, own.key))
            if last_deadline_ms is None or now_ms < last_deadline_ms:
                feedback = replace(feedback, final_checks=())
            elif feedback.final_checks:
                feedback = replace(feedback, checks=None)
            versions.append(
                Version(upload.number, upload.file, upload.size, upload.created_ms, upload.status, feedback)
            )
    played = tuple(_own_matches(connection, contest.name, own.key, entry.player)) if own else ()
    return Participation(entry.name, own.pseudonym if own else None, tuple(versions), played)


def _own_matches(connection: sa.Connection, ladder: str, key: str, player: int) -> Iterator[OwnMatch]:
    """Yield one of each result against each rival, its own forfeits and losses first."""
    scope = ladder_setups.scope_of(connection, ladder, ladder_setups.stored(connection, ladder).setup)
    shown = roster.shown(connection, [ladder], is_local=is_insider(connection, ladder, player))
    names, kinds = {each.key: each.name for each in shown}, dict[tuple[int, bool, str], SlotRow]()
    for row in ladders.played_by(connection, scope, key):
        rival = row.second if row.first == key else row.first
        kinds.setdefault((_half_points(row, key), not row.forfeit, names.get(rival, "?")), row)
    for (half_points, _, rival), row in sorted(kinds.items())[:_SHOWN_MATCHES]:
        match, fault = matches.required(connection, row.match), None if half_points else row.forfeit
        seat: Seat = 1 if row.first == key else 2
        moves = match.position.moves
        # What follows the last move was printed by whoever forfeited.
        printed = "".join(
            f"Ply {each.ply}: {each.text.rstrip()}\n"
            for each in ladders.remarks_on(connection, row.match)
            if each.text and (fault if each.ply > len(moves) else each.ply % 2 == seat % 2)
        )
        yield OwnMatch(
            rival, seat, moves, len(match.terms.moves), match.result, fault, printed[-_SHOWN_CHARACTERS:]
        )


def _half_points(row: SlotRow, key: str) -> int:
    return row.half_points if row.first == key else 2 - row.half_points
