"""`plyground ladder` and `check`."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

from plyground_clients.cli.support.options import Db, Json, database_location
from plyground_clients.cli.support.output import FAILED, print_json
from plyground_games import BadInput, game_named
from plyground_games.catalogue import is_game_name
from plyground_games.errors import sanitize

Workers = Annotated[int, Option(min=1, max=256, help="Matches played at once.")]
MoveTime = Annotated[float | None, Option(metavar="SECONDS", help="Each bot's time a move. [default: 2]")]
Bank = Annotated[
    float | None, Option(metavar="SECONDS", help="A Kaggle agent's extra time a match: 60, and 5 in a check.")
]
Memory = Annotated[
    int | None, Option(metavar="MIB", help="The most that an outside bot may use. [default: 2048]")
]
_CORES = os.cpu_count() or 1
# Kaggle's whole bank would make an author wait a minute to hear of an endless loop.
_QUICK_BANK_S = 5.0


def ladder(
    what: Annotated[str, Argument(metavar="GAME", help="A game, or a TOML file that describes the ladder.")],
    bots: Annotated[
        list[str] | None, Argument(metavar="BOT...", help="Bots, bot files, or folders of them.")
    ] = None,
    form: Annotated[
        Literal["round-robin", "gauntlet", "swiss"] | None,
        Option("--format", help="A gauntlet is for the first bot."),
    ] = None,
    pairs: Annotated[
        int | None, Option(help="Openings a pairing, each played from both seats. [default: 10]")
    ] = None,
    rounds: Annotated[int | None, Option(help="For a Swiss ladder.")] = None,
    seed: Annotated[int | None, Option(help="For the openings and the bots. [default: 0]")] = None,
    name: Annotated[
        str | None, Option("--name", metavar="NAME", help="The same name resumes a ladder.")
    ] = None,
    move_time: MoveTime = None,
    bank: Bank = None,
    memory: Memory = None,
    workers: Workers = _CORES,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Play on this Dask cluster.")] = None,
    anchor: Annotated[
        str | None, Option(metavar="NAME", help="The bot that is 0 Elo. [default: the mean]")
    ] = None,
    replace: Annotated[
        list[str] | None, Option(metavar="NAME", help="Play a changed bot's matches again.")
    ] = None,
    sprt: Annotated[
        bool, Option("--sprt", help="Stop once it is clear whether the first bot is better.")
    ] = False,
    elo0: Annotated[float | None, Option(help="The test's lower bound. [default: 0]")] = None,
    elo1: Annotated[float | None, Option(help="The test's upper bound. [default: 30]")] = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Also write the standings as CSV.")] = None,
    plot: Annotated[Path | None, Option(metavar="FILE", help="Also draw the ratings as SVG.")] = None,
    db: Db = None,
    json: Json = False,
) -> None:
    """Rate bots by playing them against each other."""
    from plyground_clients.cli.ladder_output import Outputs, run_ladder
    from plyground_server.competitions.ladders.plan import plan_from, read_toml

    from_file = not is_game_name(what) and (what.lower().endswith(".toml") or Path(what).is_file())
    if from_file and bots:
        raise BadInput("With a TOML file, the bots are listed in it.")
    if plot and plot.suffix.lower() != ".svg":
        raise BadInput("The plot is SVG, so its file's name ends in .svg.")
    fields: dict[str, Any] = {"game": what, "bots": bots or []}
    if from_file:
        fields = {"name": Path(what).stem} | read_toml(Path(what))
    given: dict[str, object] = {
        "format": form,
        "pairs": pairs,
        "rounds": rounds,
        "seed": seed,
        "name": name,
        "anchor": anchor,
    }
    given |= {
        "move-time": move_time,
        "bank": bank,
        "memory": memory,
        "sprt": sprt or None,
        "elo0": elo0,
        "elo1": elo1,
    }
    plan = plan_from(fields | {key: value for key, value in given.items() if value is not None})
    base = Path(what).parent if from_file else Path()
    run_ladder(
        plan, base, database_location(db), scheduler or workers, replace or [], Outputs(json, csv, plot)
    )


def check(
    bots: Annotated[
        list[str], Argument(metavar="[GAME] BOT...", help="Bots, bot files, or folders of them.")
    ],
    move_time: MoveTime = None,
    bank: Bank = None,
    memory: Memory = None,
    workers: Workers = _CORES,
    json: Json = False,
) -> None:
    """Say what is wrong with a bot. The game is connect-four unless one is named first."""
    from plyground_server.competitions.ladders.entrants import entrants_from
    from plyground_server.competitions.ladders.plan import plan_from
    from plyground_server.competitions.ladders.validation import check as examine
    from plyground_server.workers.pool import WorkerPool

    game, bots = (bots[0], bots[1:]) if is_game_name(bots[0]) else ("connect-four", bots)
    limits = {"move-time": move_time, "bank": _QUICK_BANK_S if bank is None else bank, "memory": memory}
    resource_limits = plan_from(
        {"game": game, "bots": bots} | {k: v for k, v in limits.items() if v is not None}
    ).resource_limits
    if not bots:
        raise BadInput("Name a bot, a bot's file, or a folder of them.")
    sound = True
    with WorkerPool(workers) as pool:
        for future in [
            pool.submit(examine, each, game_named(game), resource_limits)
            for each in entrants_from(bots, Path())
        ]:
            found = future.result()
            sound &= found.fault is None
            if json:
                print_json(found)
                continue
            verdict = (
                f"FAILS {found.fault}"
                if found.fault
                else f"ok: {found.positions} positions, slowest {found.slowest_s:.3f} s"
            )
            lines = [*(f"warning: {warning}" for warning in found.warnings), *found.printed.splitlines()]
            print(
                *map(
                    sanitize, [f"{found.name} ({found.kind}) {verdict}", *(f"    {line}" for line in lines)]
                ),
                sep="\n",
            )
    if not sound:
        raise typer.Exit(FAILED)
