"""Reading a tree as courses write it: `[[3,12],[2,4]]`, `(A (B 3 12) (C 2 4))`, `A[B[d=3, e=inf]]` and
more.
"""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple, NoReturn

from plyground_ai.search.textbook import LOSS, MAX_EVALUATION, WIN
from plyground_games import BadInput
from plyground_games.errors import quoted

MAX_CHARACTERS, MAX_DEPTH, MAX_NAME = 10_000, 20, 20
_CLOSING = {"[": "]", "(": ")", "{": "}"}
_MINUSES = str.maketrans(dict.fromkeys("\u2212\u2010\u2011\u2012\u2013\u2014\uff0d", "-"))
_TOKEN = re.compile(
    r"""(?P<number>(?:[-+]\s?)?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf(?:inity)?|∞)(?![\w.]|[-+]))
    |(?P<name>[^\W\d][\w']*|['"\u2018\u201c][^'"\u2019\u201d\n]*['"\u2019\u201d])
    |(?P<opening>[\[({])|(?P<closing>[\])}])|(?P<comma>[,;])|(?P<colon>[:=])|(?P<stray>[\w.+-]+|\S)""",
    re.VERBOSE | re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Branch:
    """A leaf has a `value`, and any other node `children`. `at` is where it was typed."""

    at: int
    name: str | None = None
    value: float = 0.0
    children: tuple["Branch", ...] = ()

    def leaves(self) -> list[float]:
        return [value for child in self.children for value in child.leaves()] or [self.value]


class _Token(NamedTuple):
    kind: str | None
    text: str
    at: int


def parse_tree(text: str) -> Branch:
    if len(text) > MAX_CHARACTERS:
        raise BadInput(f"A typed tree has at most {MAX_CHARACTERS:,} characters.")
    return _Parser(text).tree()


def fault_at(text: str, at: int, fault: str) -> BadInput:
    around = " ".join(
        f"{text[max(0, at - 12) : at]}\N{BLACK RIGHT-POINTING POINTER}{text[at : at + 12]}".split()
    )
    return BadInput(f"Cannot read the tree at character {at + 1}, {quoted(around)}: {fault}.")


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        found = _TOKEN.finditer(text.translate(_MINUSES).replace("\ufeff", " "))
        self._tokens = [_Token(each.lastgroup, each[0].strip(), each.start()) for each in found]
        self._tokens = [_Token("end", "", len(text))] * 2 + self._tokens[::-1]

    def tree(self) -> Branch:
        is_dictionary, root = self._next.text == "{", self._node(0)
        self._take("comma")
        if self._next.kind != "end":
            self._fail(f"the tree has ended before {quoted(self._next.text)}")
        if is_dictionary and len(root.children) == 1 and root.children[0].name and not root.name:
            root = root.children[0]
        if not root.children:
            raise BadInput("A typed tree is a list, like [[3,12,8],[2,4,6]].")
        return root

    @property
    def _next(self) -> _Token:
        return self._tokens[-1]

    def _take(self, kind: str) -> _Token | None:
        return self._tokens.pop() if self._next.kind == kind else None

    def _node(self, depth: int) -> Branch:
        at, name = self._next.at, self._name()
        has_colon = name and self._take("colon")
        if self._next.kind == "opening":
            is_call = self._next.text == "(" and not has_colon
            node = self._list(depth)
            if name and is_call and _is_a_lone_number(node):  # D(3)
                node = node.children[0]
            return replace(node, at=at, name=name or node.name)
        if self._next.kind == "number" and (has_colon or not name):
            return Branch(at, name, self._number())
        if name:
            raise fault_at(self._text, at, f"the leaf {quoted(name)} needs a number, as in a=3")
        fault = (
            "it ends too soon" if self._next.kind == "end" else f"{quoted(self._next.text)} is out of place"
        )
        raise fault_at(self._text, self._next.at, fault)

    def _list(self, depth: int) -> Branch:
        if depth >= MAX_DEPTH:
            raise BadInput(f"A typed tree is at most {MAX_DEPTH} levels deep.")
        opening, children, commas = self._tokens.pop(), list[Branch](), set[bool]()
        name = self._name() if self._begins_with_its_name() else None
        if name:
            self._take("comma")
        while self._next.kind not in ("closing", "end"):
            children.append(self._node(depth + 1))
            has_comma = bool(self._take("comma"))
            if self._next.kind == "number" and not children[-1].children:
                commas.add(has_comma)
            if len(commas) > 1:  # 1,5 2,5 may be two numbers or four.
                self._fail("some of these leaves have a comma between them, and others not")
        if self._next.text != _CLOSING[opening.text]:
            self._fail(f"the {opening.text} at character {opening.at + 1} needs its {_CLOSING[opening.text]}")
        if not children:
            self._fail("a node needs at least one leaf")
        self._tokens.pop()
        node = Branch(opening.at, name, children=tuple(children))
        return replace(children[0], name=name) if name and _is_a_lone_number(node) else node  # (D 3)

    def _begins_with_its_name(self) -> bool:
        """In `(A (B 3))` and `['A', 3]` the name is the list's.

        In `[B[3]]` and `[b=3]` it is its first child's.
        """
        name, after = self._tokens[-1], self._tokens[-2]
        is_attached = after.kind == "opening" and after.at == name.at + len(name.text)
        return name.kind == "name" and after.kind != "colon" and not is_attached

    def _name(self) -> str | None:
        if self._next.kind != "name":
            return None
        text = self._next.text
        name = text if text[0].isalpha() or text[0] == "_" else text[1:-1].strip()
        if not 1 <= len(name) <= MAX_NAME or not name.isprintable():
            self._fail(f"a name has 1 to {MAX_NAME} printable characters")
        self._tokens.pop()
        return name

    def _number(self) -> float:
        text = "".join(self._next.text.split()).replace("∞", "inf")
        if "inf" in text.lower():
            value = LOSS if text[0] == "-" else WIN
        elif abs(value := float(text)) > MAX_EVALUATION:
            self._fail(f"a leaf is a number within {MAX_EVALUATION:,.0f} of zero, or inf")
        self._tokens.pop()
        return value

    def _fail(self, fault: str) -> NoReturn:
        raise fault_at(self._text, self._next.at, fault)


def _is_a_lone_number(node: Branch) -> bool:
    return len(node.children) == 1 and not node.children[0].children and not node.children[0].name
