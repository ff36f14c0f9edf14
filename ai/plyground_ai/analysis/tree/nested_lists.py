"""A tree that the user types, wrapped as a Game so that the textbook search can run on it."""

from collections.abc import Sequence

from plyground_ai.analysis.tree.model import NodeKind
from plyground_ai.analysis.tree.notation import MAX_CHARACTERS, Branch, fault_at, parse_tree
from plyground_games import Game, Position


class TypedTree(Game):
    """A move is the number of a branch, from the left. Leaf values are from MAX's side."""

    name = title = "A typed tree"
    rows = columns = 0
    highest_move = MAX_CHARACTERS
    move_word = "branch"

    def __init__(self, text: str, root: NodeKind | None = None) -> None:
        """Unless `root` says, MAX moves first, or MIN if the root has that name."""
        self._text, self._root = text, parse_tree(text)
        self.root: NodeKind = root or ("min" if (self._root.name or "").lower() == "min" else "max")
        self._require_turns(self._root, self.root)

    def legal(self, position: Position) -> tuple[int, ...]:
        return tuple(range(1, len(self.branch(position.moves).children) + 1))

    def advance(self, position: Position, move: int) -> Position:
        return Position(self, (), (*position.moves, move))

    def evaluate(self, position: Position) -> float:
        leaf = self.branch(position.moves).value
        return leaf if (position.turn == 1) == (self.root == "max") else -leaf

    def branch(self, path: Sequence[int]) -> Branch:
        node = self._root
        for move in path:
            node = node.children[move - 1]
        return node

    def _require_turns(self, node: Branch, level: NodeKind) -> None:
        if node.children and (node.name or "").lower() in {"max", "min"} - {level}:
            raise fault_at(self._text, node.at, f"the sides take turns, so {level.upper()} chooses here")
        for child in node.children:
            self._require_turns(child, "min" if level == "max" else "max")
