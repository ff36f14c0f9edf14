"""Text files and tables as people save them: any usual encoding, delimiter and clutter."""

import codecs
import csv
import io
import re
from collections.abc import Iterator, Sequence

from plyground_games.errors import BadInput

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_DELIMITERS = ",;\t|"
# A spreadsheet's error values, such as #N/A and #REF!, are no comments.
_COMMENT = re.compile(r"#(?!N/A$|[A-Z/0]+[!?]$)")
MAX_LINES_ABOVE_HEADER = 50


def decoded(content: bytes) -> str:
    """Return a file's text, or raise BadInput if it is none."""
    encoding = next((name for mark, name in _MARKS.items() if content.startswith(mark)), "utf-8-sig")
    if encoding == "utf-8-sig" and b"\0" in content[:2]:
        encoding = "utf-16-be" if content[0] == 0 else "utf-16-le"
    try:
        text = content.decode(encoding)
    except UnicodeError:
        text = content.decode("cp1252", "replace")  # What Windows saves unless asked otherwise.
    if "\0" in text:
        raise BadInput("This is not a text file. From a spreadsheet, save it as CSV.")
    return text


def table_rows(text: str, required: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each row with its line number, keyed by the header's names in lower case.

    The header is the first line that has the required names. Blank lines, comments and repeats of
    the header are passed over.
    """
    lines = io.StringIO(text, newline=None).readlines()
    start, delimiter, header = _find_header(lines, required)
    reader = csv.reader(lines[start + 1 :], delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            number, cells = start + 1 + reader.line_num, [cell.strip() for cell in row]
            if not any(cells) or _COMMENT.match(cells[0]) or _names(cells) == header:
                continue
            if any(cells[len(header) :]):
                raise BadInput(f"Line {number} has more cells than the header has names.")
            yield number, dict(zip(header, cells + [""] * len(header), strict=False))
    except csv.Error as error:
        raise BadInput(f"Line {start + 1 + reader.line_num} is not CSV: {error}.") from None


def _find_header(lines: Sequence[str], required: Sequence[str]) -> tuple[int, str, list[str]]:
    for start, line in enumerate(lines[: MAX_LINES_ABOVE_HEADER + 1]):
        for delimiter in sorted(_DELIMITERS, key=line.count, reverse=True):
            header = _names(next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), []))
            if set(required) <= set(header):
                if repeated := [name for name in header if name and header.count(name) > 1]:
                    raise BadInput(f"Line {start + 1} has two columns named {repeated[0]!r}.")
                return start, delimiter, header
    raise BadInput(f"No header names a column {' and '.join(map(repr, required))}.")


def _names(cells: Sequence[str]) -> list[str]:
    return [cell.strip().lstrip("\ufeff").lower() for cell in cells]
