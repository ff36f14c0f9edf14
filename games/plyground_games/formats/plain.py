"""A text file with one move string a line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile

from plyground_games.errors import BadInput, quoted
from plyground_games.formats.lookalikes import move_list_in, scores_in
from plyground_games.formats.move_strings import MOVE_NUMBER, MoveParser, is_move_string
from plyground_games.formats.record import SCORE_AT_END, UNKNOWN_PLAYER, Record, parse_result
from plyground_games.formats.text import Line, LineError, is_filler
from plyground_games.types import Player

_MOST_TITLES = 10
_LONGEST_NUMBERED = 5000


def doubt_about(start: Sequence[str]) -> str | None:
    """Say why a file that begins with these lines is no list of move strings, if it is not."""
    lines = [line for line in start if line.strip(" \t,;")]
    body = list(dropwhile(_is_title, lines))
    others = [line for line in body if _is_title(line)]
    if lines and (not body or len(lines) - len(body) > _MOST_TITLES or 2 * len(others) > len(body)):
        return (
            f"This seems to be text such as {quoted((others or lines)[0].strip())}, in no known format. "
            "It needs a match on each line, such as 4453, or a header with a column 'moves'."
        )
    return move_list_in(body) or scores_in(body)


def prescan(lines: Iterable[Line], move_parser: MoveParser) -> None:
    for _, line in _entries(lines):
        move_parser.prescan(_parts(line)[0])


def read(lines: Iterable[Line], move_parser: MoveParser) -> Iterator[tuple[int, Record] | LineError]:
    has_begun = False
    for number, line in _entries(lines):
        if not has_begun and _is_title(line):
            move_parser.note(f"Line {number} was taken for a title.")
            continue
        has_begun, (moves, score) = True, _parts(line)
        try:
            if not moves:
                raise BadInput(f"The result {score} has no moves before it.")
            game, played, result = move_parser.read(moves)
            players = _named(line, "PB"), _named(line, "PW")
            yield number, Record(None, game.name, players, played, result or parse_result(score))
        except BadInput as error:
            yield LineError(number, error)


def _entries(lines: Iterable[Line]) -> Iterator[Line]:
    """Yield each match's text. Numbered moves may go on over several lines, and a result may have its own."""
    start, text = 0, ""
    for number, line in lines:
        if is_filler(line) or not line.strip(" \t,;"):
            continue
        if _goes_on(text, line) or _is_its_result(text, line):
            text = f"{text.partition('#')[0]} {line}"
            continue
        if text:
            yield start, text
        start, text = number, line
    if text:
        yield start, text


def _goes_on(text: str, line: str) -> bool:
    """Whether a line's first number follows the last of a text that ends in a pair of moves."""
    if not (opening := MOVE_NUMBER.match(line.lstrip())) or len(text) > _LONGEST_NUMBERED:
        return False
    *before, pair = MOVE_NUMBER.split(text.partition("#")[0])
    return (
        bool(before) and int(opening[1]) == int(before[-1]) + 1 and len(pair.replace(",", " ").split()) == 2
    )


def _is_its_result(text: str, line: str) -> bool:
    return not _parts(line)[0] and not _parts(text)[1] and not _is_title(text)


def _is_title(line: str) -> bool:
    return not is_move_string(_parts(line)[0])


def _parts(line: str) -> tuple[str, str]:
    """Split off a comment, and a result such as 1-0."""
    line = (line if "[" in line else line.partition("#")[0]).strip()
    score = SCORE_AT_END.search(line)
    return (line[: score.start()], score[1]) if score else (line, "")


def _named(line: str, tag: str) -> Player:
    name = re.search(rf"{tag}\[([^\]]{{1,1000}})\]", line)
    return Player(name[1]) if name else UNKNOWN_PLAYER
