"""A round robin too large to play in a test or a benchmark: its results are drawn at random."""

import random
from contextlib import closing
from itertools import permutations

from plyground_games import GAMES
from plyground_server.match.model import Match
from plyground_server.match.slot_result import SlotResult, SlotRow
from plyground_server.store import journal, ladders
from plyground_server.store.access.database import Database


def store_ladder(db, name, bots):
    rng = random.Random(0)
    strengths = {f"student-{number:03}-of-the-course.py": rng.uniform(1, 9) for number in range(bots)}
    match = Match(name, GAMES["tic-tac-toe"].position(), (None, None), 0, 0, status="aborted")
    results = []
    for (first, one), (second, two) in permutations(strengths.items(), 2):
        half_points = 2 * (rng.random() < one / (one + two))
        row = SlotRow(first, second, 0, match.id, half_points, 0.01, 0.01, 3, 3, 0, None)
        results.append(SlotResult(match, row, ()))
    with closing(Database(str(db), creating=True)) as database, database.writing() as connection:
        journal.add_finished(connection, [match])
        ladders.create(connection, name, {}, 0, "public")
        for bot in strengths:
            ladders.enter(connection, name, bot, "random", bot)
        ladders.add(connection, name, results)


def touch_ladder(db, name):
    """Have a ladder look as if a match had just been added."""
    with closing(Database(str(db))) as database, database.writing() as connection:
        ladders.touch(connection, name)
