"""`plyground check` and `review`."""

from contextlib import closing
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from plyground_clients.cli.support.bot_options import BotOptions, settings_from
from plyground_clients.cli.support.groups import with_groups
from plyground_clients.cli.support.options import CORES, Json, Workers
from plyground_clients.cli.support.output import FAILED, print_error, print_json, write_file
from plyground_games import Game, game_named, parse_position
from plyground_games.catalogue import is_game_name
from plyground_games.errors import sanitize
from plyground_games.notation import START

if TYPE_CHECKING:
    from plyground_ai.review import Review
    from plyground_ladders.checking import Validation

# Kaggle's whole bank would make an author wait a minute to hear of an endless loop.
_QUICK_BANK = {"bank": 5.0}
_HEADINGS = {
    "missed_win": "Wins at once that it missed",
    "allowed_win": "Wins at once that it allowed",
    "blunder": "Other blunders, those with the shortest proof first",
}
_LEGAL_ONLY = "ok means that its moves were legal and in time. `plyground review` says how good they are."


@with_groups
def check(
    bots: Annotated[
        list[str] | None,
        Argument(metavar="[GAME] BOT...", help="Bots, bot files, or folders; or a ladder's file."),
    ] = None,
    *,
    options: BotOptions,
    gradescope: Annotated[
        Path | None, Option(metavar="FILE", help="Also write one submission's results.json.")
    ] = None,
    workers: Workers = CORES,
    json: Json = False,
) -> None:
    """Say whether a bot loads and plays legal moves. The game is connect-four unless one is named first."""
    from plyground_ladders.gradescope import results_json
    from plyground_ladders.plan import plan_from
    from plyground_ladders.trials import check_bots, check_one

    has_game = bots and (is_game_name(bots[0]) or bots[0].lower().endswith(".toml"))
    game, *bots = (bots or []) if has_game else ["connect-four", *(bots or [])]
    settings, base = settings_from(game, bots, options)
    plan, verdicts = plan_from(_QUICK_BANK | settings), set[bool]()
    with closing((check_one if gradescope else check_bots)(plan, base, workers, print_error)) as validations:
        for found in validations:
            if gradescope:
                gradescope.parent.mkdir(parents=True, exist_ok=True)
                write_file(gradescope, results_json(found).encode())
            verdicts.add(not (found.fault or found.needs_review or any(each.fault for each in found.checks)))
            (print_json if json else _print_validation)(found)
    if True in verdicts and not json:
        print(_LEGAL_ONLY)
    if False in verdicts:
        raise typer.Exit(FAILED)


@with_groups
def review(
    game: Annotated[str, Argument(metavar="GAME", help="A game, or a ladder's TOML file.")],
    bot: Annotated[
        str | None, Argument(metavar="BOT", help="A bot, a bot's file, or a folder of them.")
    ] = None,
    *,
    options: BotOptions,
    seconds: Annotated[float, Option(min=0.1, max=86_400, help="About the most to spend on each bot.")] = 120,
    workers: Workers = CORES,
    json: Json = False,
) -> None:
    """Say where a bot goes wrong, by the exact value of its moves."""
    from plyground_ladders.plan import plan_from
    from plyground_ladders.trials import review_bots

    settings, base = settings_from(game, [bot] if bot else [], options)
    plan = plan_from(settings)
    with closing(review_bots(plan, base, workers, seconds, print_error)) as reviews:
        for entrant, found in reviews:
            if json:
                print_json({"name": entrant.name} | asdict(found))
                continue
            # `move` would run a bot outside the sandbox, or with another interpreter.
            is_repeatable = not (plan.resource_limits.confines(entrant.spec) or entrant.digest or plan.python)
            is_as_typed = bot and not plan.adapter and not Path(bot).is_dir()
            spelled = (bot if is_as_typed else str(entrant.spec)) if is_repeatable else None
            _print_review(entrant.name, game_named(plan.game), found, spelled)


def _print_validation(found: "Validation") -> None:
    kind = f"{found.kind}, function {found.function}" if found.function else found.kind
    fine = f"ok: legal moves in {found.positions} positions, slowest {found.slowest_s:.3f} s"
    verdict = (
        f"FAILS {found.fault}"
        if found.fault
        else f"NEEDS REVIEW: {found.needs_review}"
        if found.needs_review
        else fine
    )
    print(sanitize(f"{found.name} ({kind}) {verdict}"))
    warnings = [f"warning: {warning}" for warning in found.warnings]
    if found.fault and found.needs_review:
        warnings.append(f"In a course, it would get no grade without a review. {found.needs_review}")
    for line in (*warnings, *found.notebook, *found.printed.splitlines()):
        print(sanitize(f"    {line}"))
    for each in found.checks:
        print(sanitize(f"    {each.name}: {each.earned:g} of {each.points:g}. {each.fault or ''}".rstrip()))
        for line in each.printed.splitlines():
            print(sanitize(f"        {line}"))
    if found.checks:
        earned, possible = (
            sum(each.earned for each in found.checks),
            sum(each.points for each in found.checks),
        )
        print(f"    The checks give {earned:g} of {possible:g} points.")


def _print_review(name: str, game: Game, found: "Review", bot: str | None) -> None:
    """`bot` is how a command names it, if one can."""
    from plyground_ai.review import summary_of
    from plyground_clients.terminal.board import board_text
    from plyground_clients.terminal.text import MARKS, command_line, console
    from plyground_games.formats.columns import aligned

    out = console()
    rows = [
        (phase, *map(str, (each.moves, each.blunders, each.missed_wins, each.allowed_wins)))
        for phase, each in found.phases.items()
    ]
    out.print(sanitize(f"{name}, in {game.title}"), style="bold")
    out.print(
        *map(sanitize, summary_of(found)), "A blunder changes the outcome with best play.", "", sep="\n"
    )
    out.print(*aligned([("PHASE", "MOVES", "BLUNDERS", "MISSED WINS", "ALLOWED WINS"), *rows]), sep="\n")
    for kind, mistakes in groupby(found.worst, lambda each: each.kind):
        out.print(f"\n{_HEADINGS[kind]}", style="bold")
        for each in mistakes:
            position, played = parse_position(game, each.moves), game.move_name(each.move)
            out.print(
                f"\nAfter {each.moves}, as {MARKS[position.turn]}, it plays {played}, which {each.words}."
            )
            out.print(board_text(position))
            if bot:
                out.print(
                    sanitize(f"Ask it again: {command_line('move', game.name, each.moves, '--bot', bot)}")
                )
    if found.worst and bot:
        refute = command_line("play", game.name, "--vs", bot, "--from", "MOVES", "--seat", "N")
        out.print(
            "", sanitize(f"With a server running, play on against it from any of these: {refute}"), sep="\n"
        )
    if found.beaten_by and found.beaten_by != START:
        out.print(f"\nThe line that beats it, {found.beaten_by}, ends here:")
        out.print(board_text(parse_position(game, found.beaten_by)))
    out.print()
