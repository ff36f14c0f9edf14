"""Fitting the model to people's moves, by maximum likelihood."""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize, minimize_scalar
from scipy.special import expit, logit, softmax

from plyground_ai.features import FEATURES
from plyground_ai.human.model import FORMAT, Level, LevelModel, Model, People
from plyground_ai.human.predictor import features_of
from plyground_ai.kernels.workspace import Workspace
from plyground_games import BadInput, Game, Position
from plyground_games.formats.fitting_csv import MatchWithMovers

Floats = NDArray[np.float64]

MIN_MOVES, MIN_LEVEL_MOVES, MAX_MOVES = 500, 200, 200_000
# An account's level goes by how many moves it has made.
CASUAL_AT_MOST, REGULAR_AT_LEAST = 5, 50
# Weak Gaussian priors keep the weight of a feature that predicts perfectly finite. The weights for all
# players are shrunk towards zero, and each level's towards those for all players.
PRIOR_SD, LEVEL_PRIOR_SD = 3.0, 0.5
_INITIAL_LAPSE = 0.05
_LONGEST_ACCOUNT = 64
# Cross-validation chooses only one number, so it needs no more moves than this.
FOLDS, _MAX_VALIDATED_MOVES = 5, 20_000
_MIXED: tuple[Level, Level] = ("casual", "regular")


@dataclass(frozen=True, slots=True)
class Decision:
    """A move that a person chose. `match` is the record's index, and `account` may be unknown ("")."""

    match: int
    account: str
    position: Position
    move: int


def decisions_in(records: Iterable[MatchWithMovers]) -> list[Decision]:
    """Return the people's moves, leaving out those that had no alternative."""
    found: list[Decision] = []
    for number, record in enumerate(records):
        position = record.end.game.position()
        for move, account in zip(record.end.moves, record.movers, strict=True):
            if account is not None and len(position.legal) > 1:
                found.append(Decision(number, account, position, move))
            position = position.play(move)
        if len(found) >= MAX_MOVES:
            break
    return found


def accounts_of(decisions: Sequence[Decision]) -> NDArray[np.str_]:
    # Cut short, since an array takes the room of its longest text for every row.
    return np.array([decision.account[:_LONGEST_ACCOUNT] for decision in decisions])


def levels_of(accounts: NDArray[np.str_]) -> NDArray[np.str_]:
    counts = Counter(accounts)

    def level(account: str) -> Level:
        if account and counts[account] <= CASUAL_AT_MOST:
            return "casual"
        return "regular" if account and counts[account] >= REGULAR_AT_LEAST else "all"

    return np.array(list(map(level, accounts)))


def folds_of(accounts: NDArray[np.str_]) -> NDArray[np.intp]:
    """Put all of an account's moves in one fold, so that it is predicted as a stranger would be."""
    return np.array([zlib.crc32(account.encode()) % FOLDS for account in accounts])


@dataclass(frozen=True, slots=True)
class Choices:
    """Decisions as arrays: features by decision, move and feature, and which moves were legal and chosen."""

    features: NDArray[np.int8]
    legal: NDArray[np.bool_]
    chosen: NDArray[np.intp]

    @classmethod
    def of(cls, game: Game, decisions: Sequence[Decision]) -> "Choices":
        features = np.zeros((len(decisions), game.highest_move, len(FEATURES[game.name])), np.int8)
        legal, work = np.zeros(features.shape[:2], dtype=bool), Workspace()
        for row, decision in enumerate(decisions):
            columns = [move - 1 for move in decision.position.legal]
            features[row, columns], legal[row, columns] = features_of(decision.position, work), True
        return cls(features, legal, np.array([decision.move - 1 for decision in decisions], dtype=np.intp))

    def __len__(self) -> int:
        return len(self.chosen)

    def __getitem__(self, rows: NDArray[np.bool_]) -> "Choices":
        return Choices(self.features[rows], self.legal[rows], self.chosen[rows])

    def attentive(self, weights: Floats) -> Floats:
        logits = np.einsum("dmf,f->dm", self.features, weights)  # Unlike @, it makes no copy in floats.
        chances: Floats = softmax(np.where(self.legal, logits, -np.inf), axis=1)
        return chances

    def probabilities(self, weights: Floats, lapse: float) -> Floats:
        uniform: Floats = self.legal / self.legal.sum(axis=1, keepdims=True)
        return (1 - lapse) * self.attentive(weights) + lapse * uniform

    def of_chosen(self, table: NDArray[Any]) -> Floats:
        return table[np.arange(len(self)), self.chosen]


def fit_weights(choices: Choices, centre: Floats | None = None, *, lapses: bool = True) -> Floats:
    """Return the likeliest weights, followed by the lapse rate's log-odds."""
    prior_sd = PRIOR_SD if centre is None else LEVEL_PRIOR_SD
    prior = (
        np.append(np.zeros(choices.features.shape[2]), logit(_INITIAL_LAPSE)) if centre is None else centre
    )
    uniform, chosen_features = (
        1 / choices.legal.sum(axis=1),
        choices.of_chosen(choices.features).astype(float),
    )

    def loss_and_gradient(parameters: Floats) -> tuple[float, Floats]:
        lapse, chances = lapses * expit(parameters[-1]), choices.attentive(parameters[:-1])
        attentive = choices.of_chosen(chances)
        likelihood = (1 - lapse) * attentive + lapse * uniform + 1e-300
        # Each move counts in the weights' gradient by the probability that it was not a lapse.
        credit = (1 - lapse) * attentive / likelihood
        by_weight = credit @ chosen_features - np.einsum(
            "dm,dmf->f", credit[:, None] * chances, choices.features
        )
        by_lapse = lapse * (1 - lapse) * np.sum((uniform - attentive) / likelihood)
        away = (parameters - prior) / prior_sd
        return away @ away / 2 - np.log(likelihood).sum(), away / prior_sd - np.append(by_weight, by_lapse)

    fitted: Floats = minimize(loss_and_gradient, prior, jac=True, method="BFGS", options={"gtol": 1e-3}).x
    return fitted


def fit_model(game: Game, choices: Choices, accounts: NDArray[np.str_]) -> Model:
    if len(choices) < MIN_MOVES:
        raise BadInput(
            f"Fitting needs at least {MIN_MOVES} moves that people chose in {game.name}, "
            f"and there are {len(choices)}."
        )
    levels = levels_of(accounts)
    model = _fit_levels(game, choices, levels)
    if len(model.levels) == 1:
        return model
    rows = np.arange(len(choices)) < _MAX_VALIDATED_MOVES
    share = _casual_share(game, choices[rows], levels[rows], folds_of(accounts[rows]))
    return Model(
        FORMAT, game.name, model.levels, dict(zip(_MIXED, (share, round(1 - share, 2)), strict=True))
    )


def probabilities(game: Game, people: People, choices: Choices) -> Floats:
    total = np.zeros(choices.legal.shape)
    for share, level_model in people:
        weights = np.array([level_model.weights[feature] for feature in FEATURES[game.name]])
        total += share * choices.probabilities(weights, level_model.lapse)
    return total


def _fit_levels(game: Game, choices: Choices, levels: NDArray[np.str_]) -> Model:
    """Fit all players together, and then each level that has enough moves of its own."""
    together = fit_weights(choices)
    fitted: dict[Level, LevelModel] = {"all": _level_model(game, together, len(choices))}
    for level in _MIXED:
        own = choices[levels == level]
        if MIN_LEVEL_MOVES <= len(own) < len(choices):
            fitted[level] = _level_model(game, fit_weights(own, together), len(own))
    return Model(FORMAT, game.name, fitted)


def _casual_share(game: Game, choices: Choices, levels: NDArray[np.str_], folds: NDArray[np.intp]) -> float:
    """Return the share of casual play that best predicts accounts which the weights were not fitted to."""
    casual, regular = held_out = np.ones((2, len(choices)))
    for test in (folds == fold for fold in np.unique(folds)):
        model, tested = _fit_levels(game, choices[~test], levels[~test]), choices[test]
        for likelihoods, level in zip(held_out, _MIXED, strict=True):
            likelihoods[test] = tested.of_chosen(probabilities(game, model.people(level), tested))
    best = minimize_scalar(
        lambda share: -np.log(share * casual + (1 - share) * regular).sum(), bounds=(0, 1), method="bounded"
    )
    return round(float(best.x), 2)


def _level_model(game: Game, parameters: Floats, moves: int) -> LevelModel:
    weights = {
        feature: round(float(weight), 3) + 0.0
        for feature, weight in zip(FEATURES[game.name], parameters[:-1], strict=True)
    }
    return LevelModel(round(float(expit(parameters[-1])), 4), weights, moves)
