"""`plyground explore`."""

from typing import Annotated

import msgspec
from typer import Argument, Option

from plyground_ai.analysis.values import Values, values_along
from plyground_clients.cli.support.archives import open_archive
from plyground_clients.cli.support.batch import for_each_position
from plyground_clients.cli.support.options import Db, GameName, Json, RemoteServer
from plyground_clients.cli.support.output import print_json
from plyground_games import Position, game_named
from plyground_games.notation import START


def explore(
    game: GameName,
    moves: Annotated[
        str, Argument(metavar="[MOVES]", help="Digits such as 4453, or - for one position a line of input.")
    ] = START,
    values: Annotated[bool, Option(help="Also solve each move, on this computer.")] = True,
    db: Db = None,
    server: RemoteServer = None,
    json: Json = False,
) -> None:
    """Show what was played from a position, with what results, and each move's exact value."""
    from plyground_clients.terminal.explorer import print_explored

    def show(position: Position) -> None:
        explored = archive.explore(position)
        if not json:
            print_explored(explored, (lambda: _values(position).words(position)) if values else None)
            return
        answer, known = msgspec.to_builtins(explored), _values(position) if values else Values({})
        for each in answer["continuations"]:
            each["score"] = known.scores.get(each["move"])
            if each["move"] in known.estimates:
                each["estimate"] = known.estimates[each["move"]]
        print_json(answer)

    rules = game_named(game)
    with open_archive(db, server) as archive:
        for_each_position(rules, moves, show)


def _values(position: Position) -> Values:
    return values_along([position], [None])[0] if position.legal else Values({})
