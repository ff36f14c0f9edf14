"""A text file with one move string a line."""

import re
from collections.abc import Iterable, Iterator

from plyground_games.errors import BadInput
from plyground_games.formats.move_strings import MoveParser, is_move_string
from plyground_games.formats.record import SCORE_AT_END, UNKNOWN_PLAYER, Record, parse_result
from plyground_games.formats.text import Line, LineError, is_filler
from plyground_games.types import Player

_MOST_TITLES = 10


def prescan(lines: Iterable[Line], move_parser: MoveParser) -> None:
    for _, line in lines:
        if not is_filler(line):
            move_parser.prescan(_parts(line)[0])


def read(lines: Iterable[Line], move_parser: MoveParser) -> Iterator[tuple[int, Record] | LineError]:
    titles: list[LineError] | None = []
    for number, line in lines:
        if is_filler(line) or not line.strip(" \t,;"):
            continue
        if titles and len(titles) > _MOST_TITLES:
            break
        moves, score = _parts(line)
        try:
            if titles is not None and not is_move_string(moves):
                titles.append(
                    LineError(number, "This is no move string, and the text is in no known format.")
                )
                move_parser.assumptions[f"Line {number} was taken for a title."] = None
                continue
            titles = None
            game, played, result = move_parser.read(moves)
            players = _named(line, "PB"), _named(line, "PW")
            yield number, Record(None, game.name, players, played, result or parse_result(score))
        except BadInput as error:
            yield LineError(number, error)
    if titles:
        move_parser.assumptions.clear()
        yield titles[0]


def _parts(line: str) -> tuple[str, str]:
    """Split off a comment, and a result such as 1-0."""
    line = (line if "[" in line else line.partition("#")[0]).strip()
    score = SCORE_AT_END.search(line)
    return (line[: score.start()], score[1]) if score else (line, "")


def _named(line: str, tag: str) -> Player:
    name = re.search(rf"{tag}\[([^\]]{{1,1000}})\]", line)
    return Player(name[1]) if name else UNKNOWN_PLAYER
