"""The human model on moves that it was not fitted to: its loss beside baselines, and its calibration."""

import numpy as np
from matplotlib import pyplot
from scipy.optimize import minimize_scalar

from benchmarks.plots import save
from benchmarks.reference import CONNECT_FOUR, human_records
from plyground_ai.analysis.mistakes import TRICKY
from plyground_ai.features import FEATURES
from plyground_ai.human.fitting import (
    FOLDS,
    Choices,
    accounts_of,
    decisions_in,
    fit_model,
    fit_weights,
    folds_of,
    levels_of,
    probabilities,
)
from plyground_ai.search.solver import solver_for
from plyground_ai.search.tuned import TunedSearch
from plyground_games import GAMES
from plyground_games.scores import sign

PILOT = (
    *("wins", "blocks", "uncovers_their_threat", "makes_double_threat"),
    *("allows_double_threat", "columns_from_centre", "new_threats"),
)
SLIP_PLIES = (2, 4, 6)
RESAMPLES = 2000


class Data:
    def __init__(self, game, records):
        self.game = game
        self.decisions = decisions_in(records)
        self.choices, self.accounts = Choices.of(game, self.decisions), accounts_of(self.decisions)
        self.levels = levels_of(self.accounts)
        self.matches = np.array([each.match for each in self.decisions])
        self.last_fifth = self.matches >= len(records) * 4 // 5
        self.searched = {ply: self.best_moves(ply) for ply in SLIP_PLIES}

    def feature(self, name):
        return self.choices.features[:, :, FEATURES[self.game.name].index(name)]

    def best_moves(self, ply):
        """Return minimax's choice at each decision, spread evenly over its ties."""
        best = np.zeros(self.choices.legal.shape)
        for row, decision in zip(best, self.decisions, strict=True):
            search = TunedSearch(decision.position, ply, prune=True)
            scores = {move: search.score(move, ply) for move in decision.position.legal}
            row[[move - 1 for move, score in scores.items() if score == max(scores.values())]] = 1
        return best / best.sum(axis=1, keepdims=True)

    def predictions(self, train):
        """Fit each contender to the training rows, and return its probabilities for all rows."""
        choices = self.choices
        uniform = choices.legal / choices.legal.sum(axis=1, keepdims=True)
        found = {"uniform": uniform, "minimax with slips": self.slipping_minimax(train, uniform)}
        if self.game == CONNECT_FOUR:
            pilot = Choices(
                np.stack([self.feature(name) for name in PILOT], axis=2), choices.legal, choices.chosen
            )
            found["pilot"] = pilot.attentive(fit_weights(pilot[train], lapses=False)[:-1])
        model = fit_model(self.game, choices[train], self.accounts[train])
        found["one set of weights"] = probabilities(self.game, model.people("all"), choices)
        found["model"] = probabilities(self.game, model.people(), choices)
        return found

    def slipping_minimax(self, train, uniform):
        """Return the best of minimax at each ply, with the likeliest rate of random moves."""

        def fitted(best):
            def loss(slip):
                return self.nats((1 - slip) * best + slip * uniform)[train].mean()

            found = minimize_scalar(loss, bounds=(0.001, 1), method="bounded")
            return found.fun, (1 - found.x) * best + found.x * uniform

        return min(map(fitted, self.searched.values()), key=lambda pair: pair[0])[1]

    def nats(self, chances):
        return -np.log(self.choices.of_chosen(chances))


def interval(values, groups):
    """Return a mean with its 95% bootstrap interval. Groups are resampled whole."""
    _, index = np.unique(groups, return_inverse=True)
    sums, counts = np.bincount(index, values), np.bincount(index)
    draws = np.random.default_rng(0).integers(len(sums), size=(RESAMPLES, len(sums)))
    low, high = np.percentile(sums[draws].sum(axis=1) / counts[draws].sum(axis=1), [2.5, 97.5])
    return f"{values.mean():.3f} [{low:.3f}, {high:.3f}]"


def report(title, data, found, test, groups):
    print(f"{title}: {test.sum():,} moves")
    for name, chances in found.items():
        nats, first_guess = data.nats(chances)[test], (chances.argmax(axis=1) == data.choices.chosen)[test]
        line = f"  {name}: {interval(nats, groups[test])} nats, top-1 {first_guess.mean():.1%}"
        if name == "model":
            gain = data.nats(found["one set of weights"])[test] - nats
            line += f", gain on one set of weights {interval(gain, groups[test])}"
        print(line)


def by_account(data):
    """Predict each account's moves by a fit that has seen none of them."""
    folds = folds_of(data.accounts)
    found = {}
    for fold in range(FOLDS):
        for name, chances in data.predictions(folds != fold).items():
            found.setdefault(name, np.zeros_like(chances))[folds == fold] = chances[folds == fold]
    return found


def plot_calibration(data, found, test):
    wins, blocks = data.feature("wins") > 0, data.feature("blocks") > 0
    cases = {
        "Missed wins": (wins, wins.any(axis=1)),
        "Missed blocks": (blocks, (blocks.sum(axis=1) == 1) & ~wins.any(axis=1)),
    }
    _, panels = pyplot.subplots(1, 2, figsize=(8, 4.2), sharey=True)
    for axes, (title, (right, arises)) in zip(panels, cases.items(), strict=True):
        rows = arises & test
        missed = ~data.choices.of_chosen(right)[rows]
        for name in ("model", "pilot", "minimax with slips", "uniform"):
            predicted = 1 - (found[name] * right).sum(axis=1)[rows]
            bins = np.array_split(
                np.argsort(predicted, kind="stable"), 5 if name in ("model", "pilot") else 1
            )
            rates = np.array([missed[each].mean() for each in bins])
            errors = 1.96 * np.sqrt(rates * (1 - rates) / [len(each) for each in bins])
            axes.errorbar([predicted[each].mean() for each in bins], rates, errors, marker="o", label=name)
            print(
                f"{title} ({rows.sum()}): {name} predicts {predicted.mean():.1%}, people {missed.mean():.1%}"
            )
        axes.plot([0, 1], [0, 1], "k:", linewidth=1)
        axes.set(
            title=f"{title} ({rows.sum()} chances)",
            xlabel="predicted chance of a miss",
            xlim=(0, 1),
            ylim=(0, 1),
        )
    panels[0].set(ylabel="how often people missed")
    panels[0].legend(loc="upper left")
    save("calibration")


def check_traps(data, found, test):
    """In positions where a move can change the outcome, compare the predicted errors with the real ones."""
    wrong = np.zeros(data.choices.legal.shape, dtype=bool)
    for row in np.flatnonzero(test):
        scores = solver_for(data.game).scores(data.decisions[row].position)
        wrong[row, [move - 1 for move in scores if sign(scores[move]) != sign(max(scores.values()))]] = True
    open_rows, erred = wrong.any(axis=1), data.choices.of_chosen(wrong).astype(float)
    predicted = (found["model"] * wrong).sum(axis=1)
    groups = {"tricky": predicted >= TRICKY, "not tricky": predicted < TRICKY}
    groups |= {f"{step / 5} to {(step + 1) / 5}": np.floor(predicted * 5) == step for step in range(5)}
    for name, rows in groups.items():
        rows = rows & open_rows
        real = interval(erred[rows], data.matches[rows])
        print(f"{name} ({rows.sum()}): predicted {predicted[rows].mean():.3f}, people erred {real}")
    for name in ("uniform", "model"):
        chance = (found[name] * wrong).sum(axis=1)
        print(f"Brier score of {name}: {np.mean((chance - erred)[open_rows] ** 2):.3f}")


def on_rated_players(records):
    """Fit to all of the usual records, and test on another site's rated players."""
    data = Data(CONNECT_FOUR, records + human_records(CONNECT_FOUR, "connect-four-rated"))
    test = data.matches >= len(records)
    report("Connect Four, rated players", data, data.predictions(~test), test, data.accounts)


if __name__ == "__main__":
    for game in GAMES.values():
        data = Data(game, records := human_records(game))
        held_out, everyone = by_account(data), np.ones_like(data.last_fifth)
        report(f"{game.title}, by account", data, held_out, everyone, data.accounts)
        later = data.predictions(~data.last_fifth)
        report(f"{game.title}, the last fifth of the matches", data, later, data.last_fifth, data.matches)
        newcomers = data.last_fifth & ~np.isin(data.accounts, data.accounts[~data.last_fifth])
        report(f"{game.title}, newcomers in the last fifth", data, later, newcomers, data.accounts)
        if game == CONNECT_FOUR:
            on_rated_players(records)
            plot_calibration(data, held_out, everyone)
            check_traps(data, held_out, everyone)
