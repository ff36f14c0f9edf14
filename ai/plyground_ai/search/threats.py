"""The root of the search on large boards: proofs of forced wins, or failing that a selective search."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plyground_ai.choice import Choice
from plyground_ai.deadline import Deadline, OutOfTime
from plyground_ai.kernels.jit import compile_kernel
from plyground_ai.kernels.threats import board, patterns, proof, search, shapes
from plyground_ai.kernels.workspace import NODES, Workspace
from plyground_games import Position
from plyground_games.lines import CACHED_GAMES, LineGame
from plyground_games.scores import score_of_win

# The root tries so many moves, and more only if all of those lose. The first few get the full depth at once.
ROOT_WIDTH, FULL_DEPTH_MOVES = 20, 4
# A proof may take this share of the nodes that the plies before have taken, but at least so many.
PROOF_SHARE, LEAST_PROOF_NODES = 0.25, 400
# So many more nodes may go on finding a quicker win than the first.
SHORTENING_NODES = 20_000
# A four must be blocked, so the search only goes on for the score's sake, and ends after so many nodes.
FORCED_BLOCK_NODES = 40_000
# A proof of up to so many plies is the shortest there is. A longer win might come sooner by a quiet move.
_SURELY_SHORTEST = 4
_NO_LIMIT = 1 << 62
_LONGEST_CHAIN, _LARGEST_BUDGET = 40, 40
# The searches for a proof, in order: the attacker's budget, whether it plays threes, and where it may play.
# Fours come first, since they leave no choice. A connected attack can be followed twice as far as any other.
_ATTEMPTS = [
    (2, False, proof.ANYWHERE),
    (6, False, proof.CONNECTED),
    (_LONGEST_CHAIN, False, proof.CONNECTED),
    *(
        attempt
        for budget in range(proof.THREE_COST, _LARGEST_BUDGET)
        for attempt in (
            (budget, True, proof.ANYWHERE),
            (2 * budget - 1, True, proof.CONNECTED),
            (2 * budget, True, proof.CONNECTED),
        )
    ),
]


class Proof(NamedTuple):
    """A win that takes at most so many `plies`, and begins with `move` if the winner is to move."""

    plies: int
    move: int


class _Kernels(NamedTuple):
    change: Callable[[int, int, int], int]
    prove: Callable[[int, int, int, int, int], int]
    search: Callable[[int, int, int, int], int]


def load() -> _Kernels:
    return _Kernels(compile_kernel(board.change), compile_kernel(proof.prove), compile_kernel(search.search))


class ThreatSearch:
    """Searches one position of a game for which `has_threat_search` holds."""

    def __init__(self, position: Position) -> None:
        assert isinstance(position.game, LineGame)
        self._position, self._game = position, position.game
        self._kernels = load()
        self.work = Workspace(table_words=board.WORDS)
        empty = _empty_board(self._game)
        self.work.words[: len(empty)] = empty
        for move in position.moves:
            self._change(move, board.PLACE)
        # The moves that are proven to lose, each with the plies that the opponent then needs.
        self._refuted: dict[int, int] = {}

    def win(self, nodes: int) -> Proof | None:
        """Return a proof that the side to move wins, if one is found within so many nodes."""
        return self._prove_quickest(self._position.turn - 1, nodes)

    def loss(self, nodes: int) -> Proof | None:
        """Return a proof that the side to move loses, whatever it plays."""
        return self._prove_quickest(2 - self._position.turn, nodes)

    def refutation(self, move: int, nodes: int) -> int | None:
        """Return within how many plies, this one included, a move is proven to lose."""
        if move not in self._refuted:
            with self._after(move):
                if found := self._prove(2 - self._position.turn, nodes):
                    self._refuted[move] = found.plies + 1
        return self._refuted.get(move)

    def urge(self, move: int) -> int:
        """Return how promising a move looks before any search."""
        return board.urge_at(self.work.address, _cell_of(self._game, move), self._position.turn - 1)

    def patterns(self) -> NDArray[np.int64]:
        """Return, for each legal move, the number of its pattern for the side to move and for the other."""
        cells = [_cell_of(self._game, move) for move in self._position.legal]
        codes = self.work.words[board.CODES : board.KEYS].reshape(board.SIZE, 2, 4)[cells]
        by_seat = shapes.shapes_by_code(self._game.line)[codes] @ shapes.SHAPES ** np.arange(3, -1, -1)
        return np.asarray(by_seat if self._position.turn == 1 else by_seat[:, ::-1])

    def wins_by_fours(self) -> bool:
        """Whether the side to move has a win that the search sees without any depth."""
        self.work.words[board.NODE_LIMIT] = _NO_LIMIT
        budget, attacker = search.LONGEST_CHAIN_OF_FOURS, self._position.turn - 1
        return bool(self._kernels.prove(self.work.address, attacker, budget, False, proof.CONNECTED))

    def score_after(self, plies: int) -> int:
        """Return the solver's score for whoever wins after so many plies from here."""
        return score_of_win(self._game, len(self._position.moves) + plies)

    def choose(self, moves: Sequence[int], max_ply: int, deadline: Deadline) -> Choice:
        """Deepen until a win is proven or a limit is reached. Ties go to the earliest of `moves`.

        The choice is `capped` if the deadline ended the search. The block of a four ends it early.
        """
        ranked = sorted(moves, key=lambda move: -self.urge(move))
        # The first ply always finishes.
        choice = self._choice_at(1, ranked)
        with self.work.stop_at(deadline), suppress(OutOfTime):
            for ply in range(2, min(max_ply, len(self._position.legal)) + 1):
                if choice.exact or (self._is_forced() and self.work.nodes > FORCED_BLOCK_NODES):
                    break
                choice = self._choice_at(ply, ranked)
        if not choice.exact and choice.move in self._refuted:  # The last, unfinished ply has found that out.
            choice = replace(choice, move=min(ranked, key=lambda move: -self._refuted.get(move, math.inf)))
        return replace(choice, nodes=self.work.nodes, leaves=self.work.leaves, capped=self.work.stopped)

    def _choice_at(self, ply: int, ranked: list[int]) -> Choice:
        """Search to a ply, and put the moves in their new order."""
        nodes = max(LEAST_PROOF_NODES, int(PROOF_SHARE * self.work.nodes))
        if found := self.win(nodes):
            return self._proven_choice(found.move, found.plies, ply)
        scores = self._scores(ranked, ply, nodes)
        ranked.sort(key=lambda move: -scores.get(move, -math.inf))
        best = ranked[0]
        if len(self._refuted) == len(self._position.legal):
            best = max(ranked, key=lambda move: (self._refuted[move], self.urge(move)))
            quickest = self._shortened(2 - self._position.turn, Proof(self._refuted[best], best))
            return self._proven_choice(best, quickest.plies, ply)
        # The expected result, from -1 to 1. Only a proof may reach either end.
        return Choice(best, round(0.999 * math.tanh(scores[best] / patterns.EVALUATION_UNIT / 2), 3), ply=ply)

    def _proven_choice(self, move: int, plies: int, ply: int) -> Choice:
        """The side to move wins if the match ends after an odd number of `plies`."""
        score = self.score_after(plies) if plies % 2 else -self.score_after(plies)
        return Choice(move, score, exact=True, ply=ply, bounded=plies > _SURELY_SHORTEST)

    def _scores(self, ranked: Sequence[int], ply: int, nodes: int) -> dict[int, float]:
        """Only the best move's score is exact. A move must survive the search for a proof to become that."""
        scores: dict[int, float] = {}
        best = -search.WIN
        for place, move in enumerate(ranked):
            if place >= ROOT_WIDTH and best > -search.WIN // 2:
                break
            if move not in self._refuted:
                first_ply = ply - (ply > 2 and place >= FULL_DEPTH_MOVES)
                score = self._score(move, first_ply, best, best + 1) if scores else best + 1
                score = self._score(move, ply, best, search.WIN) if score > best else score
                if score <= best or not self.refutation(move, nodes):
                    scores[move] = score if score > best else best - 1
                    best = max(best, score)
                    continue
            scores[move] = self._refuted[move] - 2 * search.WIN
        return scores

    def _score(self, move: int, ply: int, alpha: int, beta: int) -> int:
        self.work.words[board.NODE_LIMIT] = _NO_LIMIT
        with self._after(move):
            score = -self._kernels.search(self.work.address, search.PLY * (ply - 1), -beta, -alpha)
        if self.work.stopped:
            raise OutOfTime
        return score

    def _prove_quickest(self, attacker: int, nodes: int) -> Proof | None:
        found = self._prove(attacker, nodes)
        return found and self._shortened(attacker, found)

    def _shortened(self, attacker: int, found: Proof) -> Proof:
        words, limit = self.work.words, self.work.nodes + SHORTENING_NODES
        with suppress(OutOfTime):
            while found.plies > _SURELY_SHORTEST:
                words[board.LAST_PLY] = len(self._position.moves) + found.plies - 2
                if not (quicker := self._prove(attacker, limit - self.work.nodes)):
                    break
                found = quicker
        words[board.LAST_PLY] = self._game.max_plies
        return found

    def _prove(self, attacker: int, nodes: int) -> Proof | None:
        words = self.work.words
        words[board.NODE_LIMIT] = limit = words[NODES] + nodes
        for attempt in _ATTEMPTS:
            plies = self._kernels.prove(self.work.address, attacker, *attempt)
            if self.work.stopped:
                raise OutOfTime
            if plies:
                return Proof(plies, self._winning_move(attacker, plies))
            if words[NODES] > limit:
                break
        return None

    def _winning_move(self, attacker: int, plies: int) -> int:
        if plies > 3:
            return _move_at(self._game, int(self.work.words[board.BEST_CELL]))
        threats = self.work.words[board.VALUES : board.CODES] >> patterns.THREAT_SHIFT
        must_block = plies == 3 and threats[1 - attacker :: 2].max() == shapes.WINS
        return _move_at(self._game, int(threats[attacker ^ must_block :: 2].argmax()))

    def _is_forced(self) -> bool:
        return bool(self.work.words[board.COUNTS + 8 * (2 - self._position.turn) + shapes.WINS])

    def _change(self, move: int, how: int) -> None:
        self._kernels.change(self.work.address, _cell_of(self._game, move), how)

    @contextmanager
    def _after(self, move: int) -> Iterator[None]:
        self._change(move, board.PLACE)
        try:
            yield
        finally:
            self._change(move, board.LIFT)


def _cell_of(game: LineGame, move: int) -> int:
    row, column = divmod(move - 1, game.columns)
    return board.FIRST_CELL + row * board.STRIDE + column


def _move_at(game: LineGame, cell: int) -> int:
    row, column = divmod(cell - board.FIRST_CELL, board.STRIDE)
    return row * game.columns + column + 1


@lru_cache(CACHED_GAMES)
def _empty_board(game: LineGame) -> NDArray[np.int64]:
    """Return the first words of a workspace that holds a game's empty board."""
    work, reach = Workspace(table_words=board.FRAMES), game.line - 1
    words, cells = work.words, np.array([_cell_of(game, move) for move in game.position().legal])
    words[board.REACH], words[board.END], words[board.LAST_PLY] = reach, cells[-1] + 1, game.max_plies
    words[board.SHAPE_TABLE] = shapes.shapes_by_code(game.line).ctypes.data
    words[board.VALUE_TABLE] = patterns.values_by_pattern().ctypes.data
    rng = random.Random(0)
    words[board.HASH] = rng.getrandbits(62)
    words[board.KEYS : board.FRAMES] = [rng.getrandbits(62) for _ in range(board.FRAMES - board.KEYS)]
    codes = words[board.CODES : board.KEYS].reshape(board.SIZE, 2, 4)
    for digit, offset in enumerate(each for each in range(-reach, reach + 1) if each):
        words[board.WEIGHTS + board.MARGIN + offset] = 3**digit
        for direction, step in enumerate(board.STEPS):
            at_the_edge = cells[~np.isin(cells + offset * step, cells)]
            codes[at_the_edge, :, direction] += shapes.BLOCKED * 3**digit
    for cell in cells:
        load().change(work.address, cell, board.OPEN)
    return words[: board.FRAMES]
