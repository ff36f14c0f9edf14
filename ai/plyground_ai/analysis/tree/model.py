"""A recorded search tree, and folding (hiding) subtrees to keep it readable."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

NodeKind = Literal["max", "min"]
# Whether a node's value is exact, an upper bound or a lower bound.
Bound = Literal["exact", "at_most", "at_least"]
# The extreme values are strings: win and loss in a game, and the infinities in a typed tree.
Value = float | str

DEFAULT_SIZE, MAX_SIZE = 100, 5000


@dataclass(slots=True)
class Node:
    """One call of the search, or with `pruned` a call that was never made.

    Values are from the root's side. `alpha` and `beta` are as the call received them, and `visit`
    counts calls from 1. `folded` is the number of visited nodes below that are not shown.
    """

    move: int | None
    level: NodeKind
    visit: int | None = None
    alpha: Value | None = None
    beta: Value | None = None
    value: Value | None = None
    bound: Bound | None = None
    chosen: bool = False
    pruned: bool = False
    reason: str | None = None
    folded: int = 0
    children: list["Node"] = field(default_factory=list)

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def value_text(self) -> str:
        return {"at_most": "≤ ", "at_least": "≥ "}.get(self.bound or "", "") + spelled(self.value)

    @property
    def window_text(self) -> str:
        return "" if self.alpha is None else f"α={spelled(self.alpha)} β={spelled(self.beta)}"


@dataclass(frozen=True, slots=True)
class Tree:
    title: str
    algorithm: str
    value: Value
    line: tuple[int, ...]
    nodes: int
    leaves: int
    pruned: int
    folded: int
    root: Node

    @property
    def summary(self) -> list[str]:
        lines = [
            f"{self.title}: textbook {self.algorithm}",
            f"Value {spelled(self.value)}, by the line {' '.join(map(str, self.line))}. Nodes visited: "
            f"{self.nodes:,}. Leaves: {self.leaves:,}. Branches pruned: {self.pruned:,}.",
        ]
        if self.folded:
            shown = sum(1 for _ in self.root.walk())
            lines.append(f"Folded to {shown} nodes; {self.folded:,} visited ones are not shown.")
        return lines


def spelled(value: Value | None) -> str:
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def fold(root: Node, size: int) -> int:
    """Keep at most `size` nodes, the chosen line first and then level by level. Return the number hidden.

    A node shows all of its children or none, so that its value still follows from those shown.
    """
    room, hidden, queue = size - 1, 0, deque([root])
    while queue:
        node = queue.popleft()
        if len(node.children) > room:
            node.folded = sum(not each.pruned for each in node.walk()) - 1
            node.children = []
            hidden += node.folded
        room -= len(node.children)
        queue.extend(child for child in node.children if not child.chosen)
        queue.extendleft(child for child in node.children if child.chosen)
    return hidden
