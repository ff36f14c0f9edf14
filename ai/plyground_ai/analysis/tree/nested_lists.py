"""A tree that the user types as nested lists, wrapped as a Game so that the textbook search can run on it."""

import json
from itertools import accumulate
from typing import Any

from plyground_ai.search.textbook import MAX_EVALUATION
from plyground_games import BadInput, Game, Position
from plyground_games.errors import quoted

MAX_CHARACTERS = 10_000
MAX_DEPTH = 20


class TypedTree(Game):
    """A move is the number of a branch, from the left. Leaf values are from the root's side."""

    name = title = "A typed tree"
    rows = columns = 0
    highest_move = MAX_CHARACTERS
    move_word = "branch"

    def __init__(self, text: str) -> None:
        self._root = _parse(text)

    def legal(self, position: Position) -> tuple[int, ...]:
        node = self._node(position)
        return tuple(range(1, len(node) + 1)) if isinstance(node, list) else ()

    def advance(self, position: Position, move: int) -> Position:
        return Position(self, (), (*position.moves, move))

    def evaluate(self, position: Position) -> float:
        leaf: float = self._node(position)
        return leaf if position.turn == 1 else -leaf

    def _node(self, position: Position) -> Any:
        node = self._root
        for move in position.moves:
            node = node[move - 1]
        return node


def _parse(text: str) -> Any:
    if len(text) > MAX_CHARACTERS:
        raise BadInput(f"A typed tree has at most {MAX_CHARACTERS:,} characters.")
    if max(accumulate((each == "[") - (each == "]") for each in text), default=0) > MAX_DEPTH:
        raise BadInput(f"A typed tree is at most {MAX_DEPTH} levels deep.")
    try:
        # Exercises copied from a book come with a typographic minus.
        root = json.loads(text.replace("\N{MINUS SIGN}", "-"), parse_int=float)
    except json.JSONDecodeError as error:
        rest = text[error.pos :].strip()
        fault = f"{quoted(rest[0])} is out of place" if rest else "it ends too soon"
        raise BadInput(
            f"Cannot read the tree at character {error.pos + 1}: {fault}. Write it like [[3,12],[2,4]]."
        ) from None
    except RecursionError:
        raise BadInput(f"A typed tree is at most {MAX_DEPTH} levels deep.") from None
    if not isinstance(root, list):
        raise BadInput("A typed tree is a list, like [[3,12,8],[2,4,6]].")
    _check(root)
    return root


def _check(node: Any) -> None:
    if isinstance(node, list) and node:
        for child in node:
            _check(child)
    elif not isinstance(node, float) or not abs(node) <= MAX_EVALUATION:
        raise BadInput(
            f"A leaf is a number within {MAX_EVALUATION:,.0f} of zero, not {quoted(json.dumps(node))}."
        )
