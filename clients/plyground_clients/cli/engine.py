"""The commands that ask the engine directly, with no server."""

import sys
import time
from contextlib import closing, nullcontext
from functools import cache
from typing import Annotated

from typer import Option

from plyground_ai import Choice, choose
from plyground_ai.bots.spec import BotSpec, parse_bot
from plyground_ai.contestant import Contestant
from plyground_ai.external.limits import Forfeit, ResourceLimits
from plyground_ai.search.solving import Solver
from plyground_clients.cli.support.batch import for_each_position
from plyground_clients.cli.support.options import Bot, GameName, Json, Moves
from plyground_clients.cli.support.output import print_json
from plyground_clients.cli.support.progress import showing_progress
from plyground_games import BadInput, Position, format_moves, game_named
from plyground_games.errors import sanitize
from plyground_games.scores import moves_to_win


def move(game: GameName, moves: Moves, bot: Bot = "alphabeta", json: Json = False) -> None:
    """Ask a bot for its move in a position."""
    spec = parse_bot(bot)

    def answer(position: Position) -> None:
        choice = _ask_outside(spec, position) if spec.is_outside else choose(spec, position)
        if json:
            print_json(_fields(position, choice))
        else:
            name = position.game.move_name(choice.move)
            move = name if name.isdigit() else f"{choice.move} = {name}"
            print(f"{format_moves(position.moves, position.game)}: play {move}{_reasons(position, choice)}")

    for_each_position(game_named(game), moves, answer)


def solve(
    game: GameName,
    moves: Moves,
    no_book: Annotated[
        bool, Option("--no-book", help="Search the opening too, which can take a minute.")
    ] = False,
    cold: Annotated[bool, Option("--cold", help="Empty the table before each position.")] = False,
    threads: Annotated[int, Option(min=1, max=64, help="Threads that share the table.")] = 1,
    table: Annotated[int, Option(min=2, max=65536, metavar="MIB", help="The table's size.")] = 32,
    json: Json = False,
) -> None:
    """Print a position's exact score, for the side to move."""
    rules = game_named(game)

    @cache
    def the_solver() -> Solver:
        from plyground_ai.search.solver import new_solver

        return new_solver(rules, book=not no_book, table_mib=table, threads=threads)

    def answer(position: Position) -> None:
        solver = the_solver()
        if cold:
            solver.clear()
        nodes, started = solver.nodes, time.perf_counter()
        with showing_progress(solver) if sys.stderr.isatty() else nullcontext():
            score = solver.score(position)
        cost = {"nodes": solver.nodes - nodes, "seconds": round(time.perf_counter() - started, 6)}
        if json:
            print_json({"moves": format_moves(position.moves, position.game), "score": score} | cost)
        else:
            print(format_moves(position.moves, position.game), score)

    for_each_position(rules, moves, answer)


def _ask_outside(spec: BotSpec, position: Position) -> Choice:
    if position.outcome:
        raise BadInput("The match is already over, so there is no move to make.")
    try:
        with closing(Contestant(spec, ResourceLimits())) as bot:
            bot.begin(position.game, position.turn, opening=position.moves)
            if bot.doubt:
                print(bot.doubt, file=sys.stderr)
            answer = bot.move(position)
    except Forfeit as forfeit:
        raise BadInput(f"{spec.label} forfeits: {forfeit}. `plyground check` shows more.") from None
    sys.stderr.writelines(f"{sanitize(line)}\n" for line in answer.printed.splitlines())
    return answer


def _fields(position: Position, choice: Choice) -> dict[str, object]:
    fields: dict[str, object] = {
        "moves": format_moves(position.moves, position.game),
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
    if choice.bounded:
        fields["bounded"] = True
    if choice.capped:
        fields["capped"] = True
    if choice.gamble:
        fields["gamble"] = True
    return fields


def _certainty(position: Position, choice: Choice) -> str:
    if choice.bounded and choice.score:
        moves = moves_to_win(position, int(choice.score))
        return f"a proven {'win' if choice.score > 0 else 'loss'} within {moves} moves"
    return "exact" if choice.exact else "estimated"


def _reasons(position: Position, choice: Choice) -> str:
    game = position.game
    if choice.probabilities:
        chances = (f"{game.move_name(move)}: {chance:.0%}" for move, chance in choice.probabilities.items())
        return f" ({', '.join(chances)})"
    if choice.score is None:
        return ""
    reasons = [
        "a gamble" if choice.gamble else "",
        "not solved in time, so not surely perfect" if choice.capped else "",
        "" if choice.expected is None else f"expects {choice.expected:.1%}",
        f"score {choice.score:g}, {_certainty(position, choice)}",
        f"ply {choice.ply}, {choice.nodes:,} nodes, {choice.seconds:.3f} s",
    ]
    return f" ({'; '.join(filter(None, reasons))})"
