"""One move of a bot that thinks: its search, its time, and the gambling options around them."""

import random
import time
from collections.abc import Sequence
from dataclasses import replace

from plyground_ai.bots import gambling, searchers
from plyground_ai.bots.spec import BotSpec
from plyground_ai.choice import Choice
from plyground_ai.deadline import Deadline, interrupt
from plyground_ai.human.model import Model, model_for
from plyground_games import Position


def think(
    spec: BotSpec,
    position: Position,
    moves: Sequence[int],
    rng: random.Random,
    cap_s: float | None,
    models: Sequence[Model],
) -> Choice:
    """`moves` are the legal ones, in the order in which ties are broken."""
    model = None
    if spec.needs_model:
        model = model_for(position.game, spec.model, models, spec.person)
        gambling.load(position.game, spec, model)
    if model and spec.kind == "human":
        return gambling.human_choice(spec, position, model, rng)

    search = searchers.prepare(spec, position, moves)
    cap = Deadline.after(cap_s)
    own = cap.sooner(searchers.own_time_s(spec, position.game))
    gambles = rng.random() < (spec.gamble or 0)
    gamble = gambling.gambled_move(spec, position, model, rng) if model and gambles else None
    # A gambler searches all the same, and is timed on that alone. Or its time and ply would give it away.
    started = time.perf_counter()
    if model and spec.exploits:
        choice = gambling.exploiting_choice(spec, position, model, moves, search, own, cap)
    else:
        choice = search(cap if searchers.always_solves(spec, position.game) else own)
    if gamble:
        choice = replace(choice, move=gamble, gamble=True, expected=None)
    return replace(
        choice, seconds=time.perf_counter() - started, capped=_capped(spec, position, choice, cap_s)
    )


def _capped(spec: BotSpec, position: Position, choice: Choice, cap_s: float | None) -> bool:
    """Return whether it was the cap, and none of the bot's own limits, that cut the search short.

    `perfect` also says so whenever its time was too short to solve the position.
    """
    if searchers.follows_threats(spec, position) and not (choice.capped or spec.exploits):
        return False
    if spec.kind == "perfect":
        return not choice.exact
    if cap_s is None or choice.exact:
        return False
    had_own_time = spec.time is not None and spec.time <= cap_s and not interrupt.get().is_set
    return choice.ply < searchers.max_ply(spec, position.game) and not had_own_time
