// A board that is handed the moves and what is legal, and only draws.

import { fill, h, svg } from "../core/dom.js";
import { allMoves, cellFor, GAMES, positionOf, turnAfter } from "../core/rules.js";

const CELL = 100;
const RIM = 12;
const HOLE = 40;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** @typedef {{text: string, words: string, style: string}} Label */

export class Board {
  /** The moves on the board, or null before the first drawing. @type {number[] | null} */
  #moves = null;
  /** @type {number[]} */
  #legal = [];
  #previewed = 0;
  #pieces = svg("g");
  #ghost = svg("g", { class: "ghost" });
  #lines = svg("g");
  /** @type {HTMLButtonElement[]} */
  #buttons = [];

  /** Without `onMove` it is only a picture. @param {GameName} game @param {(move: number) => void} [onMove] */
  constructor(game, onMove) {
    this.game = game;
    this.onMove = onMove;
    const { rows, columns } = GAMES[game];
    const size = { x: -RIM, y: -RIM, width: columns * CELL + 2 * RIM, height: rows * CELL + 2 * RIM };
    const back = svg("rect", { ...size, rx: RIM, class: "back" });
    const picture = svg("svg", { viewBox: Object.values(size).join(" "), "aria-hidden": "true" });
    picture.append(back, this.#ghost, this.#pieces, frame(game), this.#lines);
    this.element = h("div", { class: `board ${game}` }, picture, onMove && this.#controls());
  }

  /** @param {number[]} moves @param {{legal?: number[], labels?: Record<number, Label>}} [options] */
  show(moves, { legal = [], labels = {} } = {}) {
    const { cells, filled, lines } = positionOf(this.game, moves);
    this.#drawPieces(moves, filled);
    [...this.#pieces.children].forEach((piece, ply) => {
      piece.classList.toggle("last", ply === moves.length - 1);
      piece.classList.toggle("faded", lines.length > 0 && !lines.flat().includes(filled[ply]));
    });
    fill(this.#lines, ...lines.flatMap((line) => this.#winningLine(line)));
    this.#legal = legal;
    this.#buttons.forEach((button, index) => {
      const label = labels[index + 1];
      button.ariaDisabled = String(!legal.includes(index + 1));
      button.ariaLabel = [describe(this.game, cells, index + 1), label && `${label.text}, ${label.words}`]
        .filter(Boolean)
        .join(". ");
      fill(button, label && h("span", { class: `value ${label.style}`, title: label.words }, label.text));
    });
    this.#preview(this.#previewed);
  }

  /** Play the move that a digit key names. Return whether it named one. @param {string} key */
  press(key) {
    const named = allMoves(this.game).includes(Number(key));
    if (named) this.#choose(Number(key));
    return named;
  }

  /** Keep the pieces that are already there, so that only new ones fall. @param {number[]} moves @param {number[]} filled */
  #drawPieces(moves, filled) {
    const before = this.#moves;
    let kept = 0;
    while (before && kept < moves.length && before[kept] === moves[kept]) kept++;
    while (this.#pieces.children.length > kept) this.#pieces.lastChild?.remove();
    for (let ply = kept; ply < moves.length; ply++) {
      const piece = this.#pieces.appendChild(this.#piece(filled[ply], turnAfter(ply)));
      if (before && moves.length - kept <= 2 && !stillness.matches) this.#animate(piece, filled[ply]);
    }
    this.#moves = moves;
  }

  /** @param {number} cell @param {Seat} seat */
  #piece(cell, seat) {
    const [x, y] = this.#centre(cell);
    return svg(
      "g",
      { class: `piece seat${seat}`, transform: `translate(${x} ${y})` },
      shape(this.game, seat),
    );
  }

  /** @param {Element} piece @param {number} cell */
  #animate(piece, cell) {
    if (!GAMES[this.game].falls)
      return piece.firstElementChild?.animate({ scale: [0.3, 1], opacity: [0, 1] }, 140);
    const height = this.#centre(cell)[1] + CELL / 2;
    const frames = [
      { translate: `0 ${-height}px`, easing: "cubic-bezier(.45, 0, .9, .6)" },
      { translate: "0 0", offset: 0.72, easing: "ease-out" },
      { translate: `0 ${-height / 28}px`, offset: 0.86, easing: "ease-in" },
      { translate: "0 0" },
    ];
    return piece.firstElementChild?.animate(frames, 17 * Math.sqrt(height));
  }

  /** @param {number[]} line */
  #winningLine(line) {
    const d = `M${this.#centre(line[0])} L${this.#centre(line[line.length - 1])}`;
    return [svg("path", { d, class: "winning edge" }), svg("path", { d, class: "winning" })];
  }

  /** @param {number} cell */
  #centre(cell) {
    const { columns } = GAMES[this.game];
    return [((cell % columns) + 0.5) * CELL, (Math.floor(cell / columns) + 0.5) * CELL];
  }

  #controls() {
    const moves = allMoves(this.game);
    this.#buttons = moves.map((move) =>
      h("button", {
        type: "button",
        tabindex: move === (moves.length + 1) / 2 ? 0 : -1,
        onclick: () => this.#choose(move),
        // A click takes no focus, so the arrows stay with the page: a replay steps with them.
        onmousedown: (event) => event.preventDefault(),
        onpointerenter: (event) => event.pointerType !== "touch" && this.#preview(move),
        onpointerleave: () => this.#preview(0),
        onfocus: (event) => event.target.matches(":focus-visible") && this.#preview(move),
        onblur: () => this.#preview(0),
        onkeydown: (event) => this.#moveFocus(event, move),
      }),
    );
    const label = "The board. Choose with the arrow keys and Enter, or type a move's number.";
    return h("div", { class: "targets", role: "group", "aria-label": label }, ...this.#buttons);
  }

  /** @param {KeyboardEvent} event @param {number} move */
  #moveFocus(event, move) {
    const vertical = GAMES[this.game].falls ? 0 : GAMES[this.game].columns;
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -vertical, ArrowDown: vertical }[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    const next = this.#buttons[move - 1 + step];
    for (const button of next ? this.#buttons : []) button.tabIndex = button === next ? 0 : -1;
    next?.focus();
  }

  /** @param {number} move */
  #choose(move) {
    if (this.#legal.includes(move)) this.onMove?.(move);
  }

  /** @param {number} move */
  #preview(move) {
    this.#previewed = move;
    const moves = this.#moves ?? [];
    const cell = this.#legal.includes(move)
      ? cellFor(this.game, positionOf(this.game, moves).cells, move)
      : -1;
    fill(this.#ghost, cell >= 0 && this.#piece(cell, turnAfter(moves.length)));
  }
}

/** A side's piece as a small picture, to stand beside a name. @param {GameName} game @param {Seat} seat */
export function token(game, seat) {
  const picture = { class: `token ${game} seat${seat}`, viewBox: "-44 -44 88 88", role: "img" };
  return svg("svg", { ...picture, "aria-label": GAMES[game].sides[seat - 1] }, shape(game, seat));
}

/** The sides differ in pattern as well as in colour. @param {GameName} game @param {Seat} seat */
function shape(game, seat) {
  if (GAMES[game].falls) {
    const ring = seat === 2 && svg("circle", { r: 24, class: "ring" });
    return svg(
      "g",
      {},
      svg("circle", { r: HOLE + 2, class: "disc" }),
      ring,
      svg("circle", { r: 10, class: "dot" }),
    );
  }
  const mark =
    seat === 1
      ? svg("path", { d: "M-23-23 23 23M23-23-23 23", class: "mark" })
      : svg("circle", { r: 26, class: "mark" });
  return svg("g", {}, mark, svg("circle", { cx: 37, cy: -37, r: 4.5, class: "dot" }));
}

/** @param {GameName} game */
function frame(game) {
  const { rows, columns, falls } = GAMES[game];
  if (!falls) return svg("path", { class: "grid", d: "M100 8v284M200 8v284M8 100h284M8 200h284" });
  const [width, height] = [columns * CELL, rows * CELL];
  const corner = (/** @type {string} */ to) => `a${RIM} ${RIM} 0 0 1 ${to}`;
  let d = `M0 ${-RIM}h${width}${corner(`${RIM} ${RIM}`)}v${height}${corner(`${-RIM} ${RIM}`)}`;
  d += `h${-width}${corner(`${-RIM} ${-RIM}`)}v${-height}${corner(`${RIM} ${-RIM}`)}z`;
  for (let cell = 0; cell < rows * columns; cell++) {
    const [left, y] = [((cell % columns) + 0.5) * CELL - HOLE, (Math.floor(cell / columns) + 0.5) * CELL];
    d += `M${left} ${y}a${HOLE} ${HOLE} 0 0 0 ${2 * HOLE} 0a${HOLE} ${HOLE} 0 0 0 ${-2 * HOLE} 0z`;
  }
  return svg("path", { class: "frame", d, "fill-rule": "evenodd" });
}

/** @param {GameName} game @param {number[]} cells @param {number} move */
function describe(game, cells, move) {
  const { columns, falls, sides } = GAMES[game];
  if (!falls) return `Square ${move}: ${sides[cells[move - 1] - 1] ?? "empty"}`;
  const stack = cells.filter((seat, cell) => seat && cell % columns === move - 1).reverse();
  return `Column ${move}: ${stack.length ? `from the bottom, ${stack.map((seat) => sides[seat - 1]).join(", ")}` : "empty"}`;
}
