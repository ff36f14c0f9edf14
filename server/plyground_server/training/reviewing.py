"""Having the coach go over a player's latest matches, and summing that up."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from plyground_ai import analyze
from plyground_ai.bots.levels import RATINGS
from plyground_games import Game, Position
from plyground_games.puzzles import THEMES
from plyground_server.match.model import Match, Person
from plyground_server.protocol import Filter, Milestone, Progress, Rating
from plyground_server.store import history, puzzles, ratings, reviews
from plyground_server.store.access.gateway import Store
from plyground_server.store.reviews import Mistake, Review
from plyground_server.workers.queue import Kind
from plyground_server.workers.shared_jobs import CAP_S, SharedJobs

PLOTTED, REVIEWED, _AT_ONCE = 100, 40, 8
# The level to play next is the nearest to a rating this far above one's own: a little too hard.
_STRETCH = {"connect-four": 75, "tic-tac-toe": 10}


class Reviewer:
    def __init__(self, store: Store, jobs: SharedJobs) -> None:
        self._store, self._jobs = store, jobs

    async def review(
        self, player: Person, game: Game, asker: int, address: str
    ) -> tuple[list[Match], dict[int, Review]]:
        """Analyse a few more of a player's matches.

        Return the latest, newest first, and the reviews so far.
        """
        wanted = Filter(game=game.name, player=player.name, status="over", source="server")
        latest = [
            each for each in await self._store.read(history.latest, wanted, PLOTTED) if each.seat_of(player)
        ]
        known = await self._store.read(reviews.of_matches, player.id, [each.serial for each in latest])
        for match in [each for each in latest[:REVIEWED] if each.serial not in known][:_AT_ONCE]:
            seat = match.seat_of(player) or 0
            work = partial(_reviewed, match.id, match.position, len(match.terms.moves), seat)
            review, made = await self._jobs.request(
                asker, address, Kind.ANALYSIS, ("review", match.id, seat), work
            )
            await self._store.write(reviews.add, player.id, match, review, made)
            known[match.serial] = review
        return latest, known

    async def outcome(self, after: Position, asker: int, address: str) -> str:
        """Say what the last move comes to with best play, such as "loses in 2 moves"."""
        key = "outcome", after.game.name, after.moves
        return await self._jobs.request(asker, address, Kind.ANALYSIS, key, partial(_outcome, after))

    async def progress(self, player: Person, game: Game, asker: int, address: str, now_ms: int) -> Progress:
        latest, known = await self.review(player, game, asker, address)
        recent = [known.get(each.serial) for each in latest[:REVIEWED]]
        kinds = Counter(kind for review in recent if review for kind in review.kinds).most_common()
        own = await self._store.read(ratings.current, player, game.name, now_ms)
        levels, solving = RATINGS[game.name], await self._store.read(puzzles.rating_of, player.id, game.name)
        return Progress(
            game.name,
            tuple(_milestone(each, player, known.get(each.serial)) for each in reversed(latest)),
            pending=recent.count(None),
            mistakes=tuple(kinds),
            theme=THEMES[kinds[0][0]] if kinds else None,
            level=min(levels, key=lambda level: abs(levels[level] - own.rating - _STRETCH[game.name])),
            puzzles=Rating(round(solving.rating), solving.provisional) if solving else None,
        )


def _milestone(match: Match, player: Person, review: Review | None) -> Milestone:
    rating = match.ratings[(match.seat_of(player) or 0) - 1] if match.ratings else None
    after = rating.value + rating.change if rating and rating.change is not None else None
    return Milestone(match.id, match.created_ms, after, review.accuracy if review else None)


def _outcome(after: Position) -> str:
    """This runs in a worker."""
    *before, move = after.moves
    return analyze(after, cap_s=CAP_S, set_plies=len(before)).plies[len(before)].words[move]


def _reviewed(match_id: str, end: Position, set_plies: int, seat: int) -> tuple[Review, Sequence[Mistake]]:
    """This runs in a worker."""
    analysis = analyze(end, cap_s=CAP_S, set_plies=set_plies)
    own = [(ply, ply.reason) for ply in analysis.plies[seat - 1 :: 2] if ply.reason]
    made = [
        Mistake(
            match_id,
            end.moves[: ply.ply - 1],
            ply.move or 0,
            (reason.better, *ply.good),
            reason.kind,
            reason.text,
        )
        for ply, reason in own
        if ply.ply in analysis.moments
    ]
    return Review(analysis.accuracy[seat - 1], [reason.kind for _, reason in own]), made
