"""A ladder's settings, from the command line or a TOML file."""

import hashlib
import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from plyground_ai.external.limits import ResourceLimits
from plyground_games import BadInput, game_named
from plyground_games.decoding import explained
from plyground_games.formats.encoding import decoded

Format = Literal["round-robin", "gauntlet", "swiss"]
MAX_FILE_BYTES = 1024 * 1024
_LONGEST_WORD = 2000
_TOO_LONG = re.compile(
    rf"^(?![ \t]*#)[^=,\n]{{{_LONGEST_WORD + 1}}}|[{{,][^=,{{\n]{{{_LONGEST_WORD + 1}}}"
    rf"|(?<![\w.])[\w.]{{{_LONGEST_WORD + 1}}}",
    re.M,
)
DEFAULT_PAIRS, DEFAULT_SPRT_PAIRS = 10, 1000
Elo = Annotated[float, Meta(ge=-1000, le=1000)]


class Plan(Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    """`pairs` is the number of openings for each pairing, and with `sprt` the most that are played."""

    game: str
    bots: tuple[str, ...]
    name: str | None = None
    format: Format = "round-robin"
    pairs: Annotated[int, Meta(ge=1, le=100_000)] | None = None
    rounds: Annotated[int, Meta(ge=1, le=1000)] | None = None
    seed: Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)] = 0
    move_time: Annotated[float, Meta(ge=0.001, le=3600)] = ResourceLimits().move_s
    bank: Annotated[float, Meta(ge=0, le=3600)] = ResourceLimits().bank_s
    memory: Annotated[int, Meta(ge=16, le=1024 * 1024)] = ResourceLimits().memory_mib
    anchor: str | None = None
    sprt: bool = False
    elo0: Elo = 0
    elo1: Elo = 30

    @property
    def resource_limits(self) -> ResourceLimits:
        return ResourceLimits(self.move_time, self.bank, self.memory)

    @property
    def pairs_wanted(self) -> int:
        return self.pairs or (DEFAULT_SPRT_PAIRS if self.sprt else DEFAULT_PAIRS)

    @property
    def conditions(self) -> dict[str, object]:
        """What must stay the same for results to belong in one ladder."""
        same = {
            "game": self.game,
            "format": self.format,
            "seed": self.seed,
            "move-time": float(self.move_time),
        }
        return same | {"bank": float(self.bank), "memory": self.memory}

    @property
    def title(self) -> str:
        """Its name. Without one, the same bots on the same conditions get the same, and so resume."""
        asked = msgspec.json.encode([self.conditions, self.bots])
        return (
            self.name
            or f"{re.sub('[:,]', '-', self.game).replace('=', '')}-{hashlib.sha256(asked).hexdigest()[:8]}"
        )


def plan_from(fields: dict[str, Any]) -> Plan:
    try:
        plan = msgspec.convert(fields, Plan, strict=False)
    except msgspec.ValidationError as error:
        raise BadInput(f"The ladder's settings are wrong. {explained(error)}") from None
    plan = msgspec.structs.replace(plan, game=game_named(plan.game).name)
    if plan.name is not None:
        plan = msgspec.structs.replace(plan, name=unicodedata.normalize("NFC", plan.name))
        if not re.fullmatch(r"\w[\w .+-]{0,79}", plan.name or ""):
            raise BadInput("A ladder's name has 1 to 80 letters, digits, spaces, and the signs . + - _")
    if plan.elo0 >= plan.elo1:
        raise BadInput("elo0 must be below elo1.")
    if plan.rounds and plan.format != "swiss":
        raise BadInput("Only a Swiss ladder has rounds.")
    if plan.sprt and plan.format == "swiss":
        raise BadInput("A sequential test is between two bots, so it is no Swiss ladder.")
    return plan


def read_toml(path: Path) -> dict[str, Any]:
    """Return a file's settings. Keys may be in any case, with dashes or underscores."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise BadInput(f"A ladder's file has at most {MAX_FILE_BYTES:,} bytes.")
        text = _without_clutter(decoded(content))
        if long := _TOO_LONG.search(text):  # The parser's time grows as the square of these.
            line = text.count("\n", 0, long.start()) + 1
            raise BadInput(
                f"Line {line} has a number, a key or a value of over {_LONGEST_WORD:,} characters."
            )
        written = tomllib.loads(text)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInput(f"{path} is not TOML: {error}.") from None
    fields = {key.lower().replace("_", "-"): value for key, value in written.items()}
    if len(fields) < len(written):
        raise BadInput(f"{path} gives one setting twice, in two spellings.")
    return {
        key: value.strip().lower() if key in ("game", "format") and isinstance(value, str) else value
        for key, value in fields.items()
    }


def _without_clutter(text: str) -> str:
    """Blank out a title above the first setting, and what a chat or a word processor adds."""
    lines = [
        re.sub(r"^([^\"']*)", lambda start: start[1].replace("\xa0", " "), line) for line in text.split("\n")
    ]
    first = next((index for index, line in enumerate(lines) if "=" in line.partition("#")[0]), 0)
    return "\n".join(
        "" if line.startswith("```") or (index < first and _is_title(line)) else line
        for index, line in enumerate(lines)
    )


def _is_title(line: str) -> bool:
    """A line that begins with a setting's name is no title, but a setting without its equals sign."""
    word = re.split(r"[\s:]", line.strip().lower().replace("_", "-"))[0]
    return word not in Plan.__struct_encode_fields__
