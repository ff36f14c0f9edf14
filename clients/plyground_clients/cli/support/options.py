"""The arguments and options that several commands share."""

import os
import re
from typing import Annotated

from typer import Argument, Option

from plyground_clients.library.home import home
from plyground_games import GAMES, BadInput
from plyground_games.errors import quoted
from plyground_games.types import TimeControl

_NUMBER = r"([0-9]{1,3}(?:\.[0-9]{1,3})?)"
_MAX_MINUTES = _MAX_INCREMENT_S = 180

GameName = Annotated[
    str,
    Argument(metavar="GAME", help=f"{' or '.join(GAMES)}, also as in connect-four:columns=8,rows=7,line=5"),
]
Moves = Annotated[
    str,
    Argument(
        metavar="MOVES", help="Such as 4453 or 4,12,5; start; a diagram; or - to read those from input."
    ),
]
MatchId = Annotated[str, Argument(metavar="MATCH", help="The match's id, or its link.")]
Db = Annotated[
    str | None,
    Option(
        "--db",
        metavar="PATH",
        help="A file or a SQLAlchemy URL. [default: PLYGROUND_DB, or in your data folder]",
    ),
]
Server = Annotated[str, Option("--server", metavar="URL", help="The server's address.")]
RemoteServer = Annotated[
    str | None, Option("--server", metavar="URL", help="Read from this server instead of the local database.")
]
Name = Annotated[
    str | None, Option("--name", metavar="NAME", help="Who you are on the server. [default: a guest]")
]
Bot = Annotated[str, Option("--bot", metavar="BOT", help="A bot, such as alphabeta:ply=8.")]
Workers = Annotated[int, Option(min=1, max=256, help="Bots or matches at once.")]
CORES = os.cpu_count() or 1
Encoding = Annotated[str | None, Option(metavar="NAME", help="The file's encoding, such as cp1251.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object a line.")]


def database_location(db: str | None) -> str:
    return os.environ.get("PLYGROUND_DB") or str(home() / "plyground.db") if db is None else db


def time_control(text: str | None) -> TimeControl | None:
    if text is None:
        return None
    parts = re.fullmatch(rf"{_NUMBER}(?:\+{_NUMBER})?", text)
    if not parts or not 0 < float(parts[1]) <= _MAX_MINUTES or float(parts[2] or 0) > _MAX_INCREMENT_S:
        raise BadInput(
            f"--clock is minutes+seconds, such as 3+2, each up to {_MAX_MINUTES}, not {quoted(text)}."
        )
    return TimeControl(60 * float(parts[1]), float(parts[2] or 0))
