"""The fitted weights, and the JSON file that holds them."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from plyground_ai.errors import BadBot
from plyground_ai.features import FEATURES
from plyground_games import Game
from plyground_games.formats.encoding import decoded

Level = Literal["all", "casual", "regular"]
FORMAT = 2
MAX_FILE_BYTES = 100_000
MAX_MIXED = 2
# Other boards, of either game, borrow this one's weights.
_LENDER = "connect-four"
Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
Weight = Annotated[float, msgspec.Meta(ge=-100, le=100)]


class LevelModel(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One level of player. With chance `lapse` they move at random, and otherwise by the weights."""

    lapse: Share
    weights: dict[str, Weight]
    fitted_moves: int = 0


People = Sequence[tuple[float, LevelModel]]


class Model(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """`mixture` has each level's share in a person of unknown level. Format 1 had none."""

    format: int
    game: str
    levels: dict[Level, LevelModel]
    mixture: dict[Level, Share] = msgspec.field(default_factory=lambda: {"all": 1.0})

    def level_model(self, level: Level) -> LevelModel:
        return self.levels.get(level) or self.levels["all"]

    def people(self, level: Level | None = None) -> People:
        """Return the shares and weights for a person of this level, or of an unknown one."""
        shares = {level: 1.0} if level else self.mixture
        return [(share, self.level_model(each)) for each, share in shares.items()]

    def as_json(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self)) + b"\n"


def model_for(game: Game, file: str | None = None, preferred: Sequence[Model] = ()) -> Model:
    """Return the model in a bot's own file, or else a preferred one for this game, or the shipped one."""
    name = game.name if game.is_usual else _LENDER
    if file is not None:
        model = read_model(file)
        if model.game != name:
            raise BadBot(f"The model {file} is for {model.game}, not for {name}.")
        return model
    return next((model for model in preferred if model.game == name), None) or _shipped(name)


def read_model(file: str | Path) -> Model:
    """Return the model in a file that `plyground fit` wrote, or raise BadBot."""
    try:
        with Path(file).expanduser().open("rb") as stream:
            content = stream.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise ValueError(f"it has over {MAX_FILE_BYTES:,} bytes")
        return _checked(decoded(content))
    except OSError as error:
        raise BadBot(f"Cannot read the model {file}: {error.strerror}.") from None
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise BadBot(f"{file} is not a model from `plyground fit`: {str(error).rstrip('.')}.") from None


class _Version(msgspec.Struct):
    format: int


def _checked(text: str) -> Model:
    if not 1 <= msgspec.json.decode(text, type=_Version).format <= FORMAT:
        raise ValueError(f"this release reads formats 1 to {FORMAT}, so a newer one may have written it")
    model = msgspec.json.decode(text, type=Model)
    if model.game not in FEATURES:
        raise ValueError(f"its game is none of {', '.join(FEATURES)}")
    if "all" not in model.levels:
        raise ValueError("it lacks the level 'all'")
    if len(model.mixture) > MAX_MIXED or abs(sum(model.mixture.values()) - 1) > 0.001:
        raise ValueError(f"its mixture must have at most {MAX_MIXED} levels, with shares that add up to 1")
    for level_model in model.levels.values():
        if unknown := level_model.weights.keys() - FEATURES[model.game]:
            raise ValueError(f"{min(unknown)!r} is no feature of {model.game}")
    return model


@cache
def _shipped(game: str) -> Model:
    if game not in FEATURES:
        raise BadBot(f"There is no model of how people play {game}.")
    return read_model(Path(__file__).with_name(f"{game}.json"))
