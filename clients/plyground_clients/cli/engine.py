"""The commands that ask the engine directly, with no server."""

import sys
import time
from contextlib import closing
from typing import Annotated

from typer import Option

from plyground_ai import Choice, choose
from plyground_ai.bots.spec import BotSpec, parse_bot
from plyground_ai.contestant import Contestant
from plyground_ai.external.limits import Forfeit, ResourceLimits
from plyground_clients.cli.support.batch import for_each_position
from plyground_clients.cli.support.options import Bot, GameName, Json, Moves
from plyground_clients.cli.support.output import print_json
from plyground_games import BadInput, Position, format_moves, game_named
from plyground_games.errors import sanitize


def move(game: GameName, moves: Moves, bot: Bot = "alphabeta", json: Json = False) -> None:
    """Ask a bot for its move in a position."""
    spec = parse_bot(bot)

    def answer(position: Position) -> None:
        choice = _ask_outside(spec, position) if spec.is_outside else choose(spec, position)
        if json:
            print_json(_fields(position, choice))
        else:
            print(f"{format_moves(position.moves)}: play {choice.move}{_reasons(choice)}")

    for_each_position(game_named(game), moves, answer)


def solve(
    game: GameName,
    moves: Moves,
    no_book: Annotated[
        bool, Option("--no-book", help="Search the opening too, which can take a minute.")
    ] = False,
    cold: Annotated[bool, Option("--cold", help="Empty the table before each position.")] = False,
    json: Json = False,
) -> None:
    """Print a position's exact score, for the side to move."""
    rules = game_named(game)

    def answer(position: Position) -> None:
        from plyground_ai.search.solver import solver_for

        solver = solver_for(rules, book=not no_book)
        if cold:
            solver.clear()
        nodes, started = solver.nodes, time.perf_counter()
        score = solver.score(position)
        cost = {"nodes": solver.nodes - nodes, "seconds": round(time.perf_counter() - started, 6)}
        if json:
            print_json({"moves": format_moves(position.moves), "score": score} | cost)
        else:
            print(format_moves(position.moves), score)

    for_each_position(rules, moves, answer)


def _ask_outside(spec: BotSpec, position: Position) -> Choice:
    if position.outcome:
        raise BadInput("The match is already over, so there is no move to make.")
    try:
        with closing(Contestant(spec, ResourceLimits())) as bot:
            bot.begin()
            answer = bot.move(position)
    except Forfeit as forfeit:
        raise BadInput(f"{spec.label} forfeits: {forfeit}. `plyground check` shows more.") from None
    sys.stderr.writelines(f"{sanitize(line)}\n" for line in answer.printed.splitlines())
    return answer


def _fields(position: Position, choice: Choice) -> dict[str, object]:
    fields: dict[str, object] = {
        "moves": format_moves(position.moves),
        "move": choice.move,
        "score": choice.score,
        "exact": choice.exact,
        "ply": choice.ply,
        "nodes": choice.nodes,
        "seconds": round(choice.seconds, 6),
    }
    if choice.probabilities:
        fields["probabilities"] = choice.probabilities
    if choice.expected is not None:
        fields |= {"expected": choice.expected, "lookahead": choice.lookahead}
    if choice.gamble:
        fields["gamble"] = True
    return fields


def _reasons(choice: Choice) -> str:
    if choice.probabilities:
        return f" ({', '.join(f'{move}: {chance:.0%}' for move, chance in choice.probabilities.items())})"
    if choice.score is None:
        return ""
    reasons = [
        "a gamble" if choice.gamble else "",
        "" if choice.expected is None else f"expects {choice.expected:.1%}",
        f"score {choice.score:g}, {'exact' if choice.exact else 'estimated'}",
        f"ply {choice.ply}, {choice.nodes:,} nodes, {choice.seconds:.3f} s",
    ]
    return f" ({'; '.join(filter(None, reasons))})"
