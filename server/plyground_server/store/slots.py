"""Counting a live match for its ladder."""

import sqlalchemy as sa

from plyground_server.match.model import Match
from plyground_server.match.slot_result import result_of
from plyground_server.protocol import REMOTE
from plyground_server.protocol.names import ANONYMOUS
from plyground_server.store import ladders


def count_live_match(connection: sa.Connection, match: Match) -> None:
    """Count a match in the transaction that ends it, if it was for a slot that is still empty."""
    ladder = match.terms.ladder
    if ladder is None or match.terms.opening is None or match.result is None:
        return
    ladders.touch(connection, ladder)  # This also makes other nodes' results wait for ours.
    if ladders.conditions_of(connection, ladder) is None or any(
        each.name == ANONYMOUS for each in match.people
    ):
        return  # It was deleted meanwhile, or one of the players was.
    slot = (played := result_of(match)).row
    if slot.opening not in ladders.played(connection, ladder, slot.first, slot.second):
        for name in {slot.first, slot.second} - ladders.fingerprints(connection, ladder).keys():
            ladders.enter(connection, ladder, name, REMOTE, REMOTE)
        ladders.add(connection, ladder, [played])
