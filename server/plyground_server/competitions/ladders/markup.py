"""The parts of a static HTML page. They are elements, so nothing that a student wrote becomes markup."""

from collections.abc import Collection, Iterable, Sequence
from xml.etree.ElementTree import Element, SubElement, tostring

from plyground_games import Position
from plyground_games.errors import sanitize
from plyground_games.lines import LineGame

Child = Element | str | None
_STYLE = """
body { font: 16px/1.45 system-ui, sans-serif; max-width: 80rem; margin: 1.5rem auto; padding: 0 1rem }
table { border-collapse: collapse; display: block }
/* A shadow at the right edge says that there is more, and a white patch covers it at the end. */
table, .wide { overflow-x: auto; background: linear-gradient(#fff, #fff) right / 2rem no-repeat local,
  linear-gradient(to left, #0005, #0000) right / 1rem no-repeat }
.wide svg { max-width: none }
th, td { padding: .3rem .7rem; border-bottom: 1px solid #d9dde4; text-align: left }
td:nth-child(n + 3) { white-space: nowrap }
p { overflow-wrap: anywhere; max-width: 62rem }
pre { background: #f2f4f7; padding: .7rem; overflow-x: auto; font-size: .85rem }
svg { max-width: 100%; height: auto }
figure { display: inline-block; vertical-align: top; margin: 0 1.5rem 1rem 0; width: 19rem }
figure input { width: 100% }
.board text { font-size: 15px; font-weight: 700; text-anchor: middle; dominant-baseline: central }
"""
# Without it, a replay still shows its end, with each move numbered.
_SCRIPT = """
for (const slider of document.querySelectorAll("figure input")) slider.oninput = () =>
  slider.parentNode.querySelectorAll("[data-ply]").forEach((piece) =>
    piece.setAttribute("opacity", Number(Math.min(piece.dataset.ply, slider.value) == piece.dataset.ply)));
"""
_CELL = 40
_COLOURS = ("#f0625a", "#f5c842")


def h(tag: str, *children: Child, **attributes: object) -> Element:
    element = Element(tag, {name.replace("_", "-"): str(value) for name, value in attributes.items()})
    for child in children:
        if isinstance(child, str) and len(element):
            element[-1].tail = (element[-1].tail or "") + child
        elif isinstance(child, str):
            element.text = (element.text or "") + child
        elif child is not None:
            element.append(child)
    return element


def page(title: str, *content: Child) -> str:
    viewport = h("meta", name="viewport", content="width=device-width, initial-scale=1")
    head = h("head", h("meta", charset="utf-8"), viewport, h("title", title), h("style", _STYLE))
    html = h("html", head, h("body", h("h1", title), *content, h("script", _SCRIPT)), lang="en")
    return f"<!doctype html>\n{tostring(html, encoding='unicode', method='html')}\n"


def table(header: Sequence[str], rows: Iterable[Sequence[Child]]) -> Element:
    body = (h("tr", *(h("td", cell) for cell in row)) for row in rows)
    return h("table", h("tr", *(h("th", name) for name in header)), *body)


def output(text: str) -> Element | None:
    return h("pre", "\n".join(map(sanitize, text.expandtabs().splitlines()))) if text.strip() else None


def board(
    position: Position, *, numbered: bool = False, played: int = 0, best: Collection[int] = ()
) -> Element:
    """Draw a position, with a cross where a move was `played`, and a tick on each `best` one."""
    game = position.game
    assert isinstance(game, LineGame)
    width, height = _CELL * game.columns, _CELL * game.rows
    size = {
        "viewBox": f"0 0 {width} {height + 22 * game.falls}",
        "width": min(300, 1.5 * width),
        "class": "board",
    }
    svg = h("svg", h("rect", width=width, height=height, rx=6, fill="#2452b8"), **size)

    def disc(cell: int, fill: str, text: str, ink: str = "#1c2430", **attributes: object) -> None:
        x, y = _CELL * (cell % game.columns + 0.5), _CELL * (cell // game.columns + 0.5)
        svg.append(
            h(
                "g",
                h("circle", cx=x, cy=y, r=17, fill=fill),
                h("text", text, x=x, y=y, fill=ink),
                **attributes,
            )
        )

    for cell in range(game.max_plies):
        disc(cell, "#fff", "" if game.falls or numbered else str(cell + 1), "#8a94a3")
    for ply, cell in enumerate(game.cells_filled(position.moves)):
        disc(cell, _COLOURS[ply % 2], str(ply + 1) if numbered else "XO"[ply % 2], data_ply=ply + 1)
    for move in (*best, *filter(None, [played])):
        disc(
            game.target(position.cells, move),
            "#fff",
            *(("✗", "#b3261e") if move == played else ("✓", "#0b6b3a")),
        )
    for column in range(game.columns if game.falls else 0):
        SubElement(svg, "text", x=str(_CELL * (column + 0.5)), y=str(height + 12)).text = str(column + 1)
    return svg


def replay(end: Position, caption: str) -> Element:
    steps = {"type": "range", "min": 0, "max": len(end.moves), "value": len(end.moves), "aria-label": "Ply"}
    return h("figure", board(end, numbered=True), h("input", **steps), h("figcaption", caption))
