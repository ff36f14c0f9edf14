"""Before a ladder plays: leave out bots that fail to load, and check its settings against the stored ones."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor

import sqlalchemy as sa

from plyground_ai.contestant import fault_on_loading
from plyground_games import BadInput, game_named
from plyground_server.competitions.ladders.entrants import Entrant
from plyground_server.competitions.ladders.plan import Plan
from plyground_server.ids import wall_ms
from plyground_server.store import ladders, sql


def able(
    plan: Plan, entrants: Sequence[Entrant], pool: Executor, on_left_out: Callable[[str, str], None]
) -> list[Entrant]:
    """Return the bots that load. The others would only hand out free wins."""
    game = game_named(plan.game)
    faults = {each: pool.submit(fault_on_loading, each.spec, game, plan.resource_limits) for each in entrants}
    for entrant, fault in faults.items():
        if reason := fault.result():
            on_left_out(entrant.name, reason)
    left = [entrant for entrant, fault in faults.items() if not fault.result()]
    if len(left) < 2 or (plan.sprt and len(entrants) != 2):
        raise BadInput(
            "A sequential test needs exactly two bots that load."
            if plan.sprt
            else "A ladder needs two bots that load."
        )
    if plan.format == "gauntlet" and left[0] != entrants[0]:
        raise BadInput(f"The gauntlet is for {entrants[0].name}, which does not load.")
    if plan.anchor is not None and plan.anchor not in [entrant.name for entrant in left]:
        raise BadInput(f"The anchor {plan.anchor} is none of the ladder's bots.")
    return left


def register(
    connection: sa.Connection,
    plan: Plan,
    entrants: Sequence[Entrant],
    replaced: Sequence[str],
    *,
    even_unchanged: bool = False,
) -> None:
    """Create the ladder or check it against the stored one, and enter the bots that are new or replaced."""
    sql.lock(connection, [f"ladder:{plan.title}"])
    fingerprints = {entrant.name: entrant.fingerprint for entrant in entrants}
    if unknown := set(replaced) - fingerprints.keys():
        raise BadInput(f"There is no bot {min(unknown)} to replace.")
    conditions = plan.conditions
    if plan.format == "swiss":  # Each round's pairings follow from all before it.
        conditions |= {"pairs": plan.pairs_wanted, "bots": sorted(fingerprints)}
    _require_same(plan.title, ladders.conditions_of(connection, plan.title) or conditions, conditions)
    if ladders.conditions_of(connection, plan.title) is None:
        ladders.create(connection, plan.title, conditions, wall_ms())
    known = ladders.fingerprints(connection, plan.title)
    changed = [name for name in fingerprints if known.get(name, fingerprints[name]) != fingerprints[name]]
    if unasked := [name for name in changed if name not in replaced]:
        raise BadInput(
            f"Since {plan.title} began, a file or setting has changed for {', '.join(unasked)}. "
            "--replace NAME plays a bot's matches again."
        )
    anew = {*changed, *(replaced if even_unchanged else ())}
    if anew and plan.format == "swiss":
        anew = set(fingerprints)
    for entrant in entrants:
        if entrant.name in anew or entrant.name not in known:
            ladders.enter(
                connection, plan.title, entrant.name, entrant.spec.public, fingerprints[entrant.name]
            )


def _require_same(title: str, stored: dict[str, object], asked: dict[str, object]) -> None:
    for key, value in stored.items():
        if asked.get(key) != value:
            was = "other bots" if key == "bots" else f"{key} {value}"
            raise BadInput(f"The ladder {title} began with {was}. Keep to that, or choose another --name.")
