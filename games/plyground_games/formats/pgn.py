"""PGN, which Ordo and other rating tools read: tags, one a line, and then the moves."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from plyground_games.errors import BadInput, quoted, sanitize
from plyground_games.formats.move_strings import MoveParser
from plyground_games.formats.record import (
    SCORE_AT_END,
    Record,
    moment_of,
    parse_game,
    parse_moment,
    parse_result,
)
from plyground_games.formats.text import MAX_LINE_CHARACTERS, Line, LineError, is_filler
from plyground_games.types import Player

_TAG = re.compile(r'\[\s*(\w+)\s+"((?:[^"\\]|\\.)*)"\s*\]')
START = re.compile(r'\s*\[\s*[A-Za-z]\w*\s+["\u201c]')
_SCORES = {1: "1-0", 2: "0-1", None: "1/2-1/2"}

# The standard's words for the reasons that are not "normal". Our own tag `Reason` has the reason itself.
_TERMINATIONS = {
    "time": "time forfeit",
    **{word: word for word in ("abandoned", "adjudication", "death", "emergency", "time forfeit")},
    **dict.fromkeys(
        ("crash", "illegal_move", "memory", "output", "processes", "rules infraction"), "rules infraction"
    ),
}
_COMMENT = re.compile(r"\{[^{}]*\}|;[^\n]*")
_NUMBER_OR_ANNOTATION = re.compile(r"(?<!\d)\d+\.+|\$\d+|[!?+#]+")
_SIDES = ("White", "Black")


@dataclass(slots=True)
class _Entry:
    line: int
    tags: dict[str, str] = field(default_factory=dict)
    text: list[str] = field(default_factory=list)
    size: int = 0
    fault: LineError | None = None


def serialize(records: Iterable[Record]) -> Iterator[str]:
    for record in records:
        score = _SCORES[record.result.winner] if record.result else "*"
        tags = "".join(
            f'[{name} "{_escaped(value)}"]\n' for name, value in _tags(record, score).items() if value
        )
        moves = [
            f"{ply // 2 + 1}. {move}" if ply % 2 == 0 else str(move) for ply, move in enumerate(record.moves)
        ]
        text = textwrap.fill(" ".join([*moves, score]), 79, break_on_hyphens=False)
        yield f"{tags}\n{text}\n\n"


def prescan(lines: Iterable[Line], move_parser: MoveParser) -> None:
    for entry in _entries(lines):
        if "matchid" in entry.tags:
            return
        try:
            variant = entry.tags.get("variant")
            move_parser.prescan(_moves(entry)[0], parse_game(variant) if variant else None)
        except BadInput:
            continue


def read(lines: Iterable[Line], move_parser: MoveParser) -> Iterator[tuple[int, Record] | LineError]:
    for entry in _entries(lines):
        try:
            yield entry.fault or (entry.line, _record(entry, move_parser))
        except BadInput as error:
            yield LineError(entry.line, error)


def _tags(record: Record, score: str) -> dict[str, str | None]:
    started = None if record.created_ms is None else moment_of(record.created_ms)
    players = dict(zip(_SIDES, record.players, strict=True))
    return {
        "Event": record.ladder or "?",
        "Site": "Plyground",
        "Date": f"{started:%Y.%m.%d}" if started else "????.??.??",
        "Round": "-",
        **{side: player.name if player else "?" for side, player in players.items()},
        "Result": score,
        "Variant": record.game,
        "MatchId": record.id,
        "UTCTime": f"{started:%H:%M:%S}" if started else None,
        "Termination": _TERMINATIONS.get(record.result.reason, "normal") if record.result else "unterminated",
        "Reason": record.result.reason if record.result else None,
        **{f"{side}Bot": player.bot if player else None for side, player in players.items()},
        "SetPlies": str(record.set_plies or ""),
    }


def _entries(lines: Iterable[Line]) -> Iterator[_Entry]:
    """Split a file into matches: one ends where a tag follows its moves, or comes a second time."""
    entry: _Entry | None = None
    for number, line in lines:
        if START.match(line):
            tags = {
                name.lower(): re.sub(r"\\(.)", r"\1", value) for name, value in _TAG.findall(line[:10_000])
            }
            if entry is None or entry.text or tags.keys() & entry.tags.keys():
                yield from filter(None, [entry])
                entry = _Entry(number)
            entry.tags |= tags
            if not tags:
                entry.fault = LineError(number, f'{quoted(line)} is not a tag such as [White "ann"].')
        elif entry and not is_filler(line) and entry.size <= MAX_LINE_CHARACTERS:
            entry.text.append(line)
        if entry:
            entry.size += len(line)
            if entry.size > MAX_LINE_CHARACTERS:
                entry.tags.clear()
                entry.fault = LineError(
                    entry.line, f"A match has at most {MAX_LINE_CHARACTERS:,} characters."
                )
    yield from filter(None, [entry])


def _moves(entry: _Entry) -> tuple[str, str]:
    """Return the moves without numbers, comments and variations, and the score that follows them."""
    depth, kept = 0, []
    for part in re.split(r"([()])", _COMMENT.sub(" ", "\n".join(entry.text))):
        depth += (part == "(") - (part == ")")
        if depth < 0:
            raise BadInput("A bracket ) closes nothing.")
        if depth == 0 and part != ")":
            kept.append(part)
    text = " ".join(" ".join(kept).split())
    if depth or "{" in text:
        raise BadInput(f"A bracket {'(' if depth else '{'} is not closed.")
    score = SCORE_AT_END.search(text)
    return _NUMBER_OR_ANNOTATION.sub(" ", text[: score.start()] if score else text), score[1] if score else ""


def _record(entry: _Entry, move_parser: MoveParser) -> Record:
    tags = entry.tags
    if tags.get("fen", "").strip().lower() not in ("", "startpos"):
        raise BadInput("The match starts from a FEN position. Only moves from the empty board are read.")
    text, score = _moves(entry)
    if not entry.text:
        raise BadInput("The match has tags but no moves, and no result after them.")
    if score and parse_result(tags.get("result", score)) != parse_result(score):
        raise BadInput(f"The Result tag says {tags['result']}, but the moves end in {score}.")
    named = parse_game(tags["variant"]) if tags.get("variant") else None
    game, moves, _ = move_parser.read(text, named, usual_base=1 if "matchid" in tags else None)
    first, second = (Player(tags.get(side, "?"), bot=tags.get(f"{side}bot")) for side in ("white", "black"))
    day = tags.get("utcdate") or tags.get("date")
    if day and "?" in day and any(map(str.isdigit, day)):
        move_parser.note(f"The date {quoted(day)} is incomplete, and was ignored.")
    set_plies = tags.get("setplies", "")
    return Record(
        tags.get("matchid"),
        game.name,
        (first, second),
        moves,
        parse_result(tags.get("result", score), tags.get("reason") or tags.get("termination", "")),
        parse_moment(f"{day} {tags.get('utctime', '')}".strip()) if day else None,
        set_plies=int(set_plies) if re.fullmatch("[0-9]{1,3}", set_plies) else 0,
        ladder=None if tags.get("event") == "?" or "matchid" not in tags else tags.get("event"),
    )


def _escaped(text: str) -> str:
    return sanitize(text).replace("\\", "\\\\").replace('"', '\\"')
