"""The commands that ask the engine directly, with no server."""

from typing import Annotated

from typer import Option

from plyground_ai import Choice, choose
from plyground_ai.spec import parse_bot
from plyground_clients.cli.batch import for_each_position
from plyground_clients.cli.options import GameName, Json, Moves
from plyground_clients.cli.output import print_json
from plyground_games import Position, format_moves, game_named

Bot = Annotated[str, Option("--bot", metavar="BOT", help="A bot, such as alphabeta:ply=8.")]


def move(game: GameName, moves: Moves, bot: Bot = "alphabeta", json: Json = False) -> None:
    """Ask a bot for its move in a position."""
    spec = parse_bot(bot)

    def answer(position: Position) -> None:
        choice = choose(spec, position)
        if json:
            print_json(_fields(position, choice))
        else:
            print(f"{format_moves(position.moves)}: play {choice.move}{_reasons(choice)}")

    for_each_position(game_named(game), moves, answer)


def _fields(position: Position, choice: Choice) -> dict[str, object]:
    return {
        "moves": format_moves(position.moves),
        "move": choice.move,
        "score": choice.score,
        "exact": choice.exact,
        "ply": choice.ply,
        "nodes": choice.nodes,
        "seconds": round(choice.seconds, 6),
    }


def _reasons(choice: Choice) -> str:
    if choice.score is None:
        return ""
    score = f"score {choice.score:g}, {'exact' if choice.exact else 'estimated'}"
    return f" ({score}; ply {choice.ply}, {choice.nodes:,} nodes, {choice.seconds:.3f} s)"
