"""Evaluating the human model: the probability of each move in a position."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from plyground_ai.features import FEATURES, AnyBoardFeatures
from plyground_ai.human.model import People
from plyground_ai.kernels.board import Board
from plyground_ai.kernels.boards import board_class, board_of, last_cell_of
from plyground_ai.kernels.human import predict as kernels
from plyground_ai.kernels.intrinsics import words
from plyground_ai.kernels.jit import compiled
from plyground_ai.kernels.workspace import Workspace
from plyground_games import Game, Position


@dataclass(frozen=True, slots=True)
class OpponentModel:
    """The opponent as a mixture of human levels and perfect play. The remaining share is random play."""

    people: People = ()
    perfect: float = 0.0

    def install(self, game: Game, work: Workspace) -> None:
        """Write this opponent's shares and weights into the workspace, for the kernels."""
        model, features = work.words.view(np.float64), FEATURES.get(game.name, AnyBoardFeatures._fields)
        # Borrowed weights must pick a move out of more than the seven that they were fitted on.
        sharpness = 1 if game.is_usual else max(1, math.log(game.highest_move, 7))
        attentive = [(share * (1 - level_model.lapse), level_model) for share, level_model in self.people]
        model[kernels.PERFECT_SHARE] = self.perfect
        model[kernels.RANDOM_SHARE] = max(0.0, 1 - self.perfect - sum(share for share, _ in attentive))
        for kind, (share, level_model) in enumerate(each for each in attentive if each[0] > 0):
            row = [share, *(sharpness * level_model.weights.get(feature, 0.0) for feature in features)]
            model[kernels.kind_at(kind) : kernels.kind_at(kind) + len(row)] = row


class Predictor:
    def __init__(self, game: Game, people: People) -> None:
        self._predict = compiled(kernels.predict, board_class(game))
        self._work = Workspace.for_searching(game)
        OpponentModel(people).install(game, self._work)

    def probabilities(self, position: Position) -> dict[int, float]:
        board = board_of(position)
        count = self._predict(board, last_cell_of(position), self._work.address)
        chances = words(self._work.address + 8 * kernels.chances_at(board))[:count]
        total = sum(chances)
        return {move: chance / total for move, chance in zip(position.legal, chances, strict=True)}


def features_of(position: Position, work: Workspace) -> NDArray[np.float64]:
    """Return a row of features for each legal move."""
    board: Board = board_of(position)
    describe, last_cell = compiled(kernels.describe, type(board)), last_cell_of(position)
    rows = np.empty((len(position.legal), len(FEATURES[position.game.name])))
    for row, move in zip(rows, position.legal, strict=True):
        count = describe(board, board.cell(move), last_cell, work.address)
        row[:] = work.words[kernels.DESCRIPTION : kernels.DESCRIPTION + count]
    return rows
