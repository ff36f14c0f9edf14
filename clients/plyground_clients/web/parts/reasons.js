// The coach, in words and on the board.

import { h, svg } from "../core/dom.js";
import { cellFor, GAMES, positionOf, turnAfter } from "../core/rules.js";
import { token } from "./board.js";

const MOMENTS = 3;

/** Ring the cell of a move from a position. @param {import("./board.js").Board} board @param {number[]} before @param {number} move */
export function ringMove(board, before, move) {
  const [cx, cy] = board.centre(cellFor(board.game, positionOf(board.game, before).cells, move));
  board.overlay.append(svg("circle", { cx, cy, r: 44, class: "better" }));
}

/**
 * Draw a reason over the position after its mistake: the moves to come, numbered, the lines, and a star where
 * each is won. What the mistaken move is in the way of is left out.
 * @param {import("./board.js").Board} board @param {number[]} shown @param {Reason} reason
 */
export function drawReason(board, shown, { moves, cells, lines, seat }) {
  const before = shown.slice(0, -1);
  const played = positionOf(board.game, shown).filled[before.length];
  const coming = positionOf(board.game, [...before, ...moves]).filled.slice(before.length);
  const skipped = Number(moves[0] === shown.at(-1));
  // A side's own piece on a cell where it would have won is not in the way.
  const needed = [...coming, ...lines.flat()].filter(
    (cell) => coming.includes(cell) || !cells.includes(cell),
  );
  if (!skipped && needed.includes(played)) return;
  const mark = (/** @type {number} */ cell, /** @type {Seat} */ side, /** @type {string} */ text) =>
    svg(
      "g",
      { class: `seat${side}`, transform: `translate(${board.centre(cell)})` },
      svg("circle", { r: 27 }),
      svg("text", { y: 13 }, text),
    );
  board.overlay.append(
    ...lines.map((line) =>
      svg("path", { d: `M${board.centre(line[0])} L${board.centre(line[line.length - 1])}` }),
    ),
    ...coming
      .slice(skipped)
      .map((cell, index) => mark(cell, turnAfter(before.length + skipped + index), String(index + 1))),
    ...cells.map((cell) => mark(cell, seat, "★")),
  );
}

/** Each side's accuracy, and the moments to learn from: the visitor's own first. @param {GameName} game @param {Analysis} analysis @param {Seat | null} own @param {(ply: number) => void} onPick */
export function summary(game, { plies, accuracy, moments }, own, onPick) {
  const { sides, word } = GAMES[game];
  const isOwn = (/** @type {number} */ ply) => Number(turnAfter(ply - 1) === own);
  const chosen = moments.toSorted((a, b) => isOwn(b) - isOwn(a)).slice(0, MOMENTS);
  const shares = accuracy.map((share, index) =>
    h(
      "span",
      { class: "seat" },
      token(game, turnAfter(index)),
      share === null ? "–" : h("strong", {}, `${Math.round(share)}%`),
    ),
  );
  const picks = chosen
    .sort((a, b) => a - b)
    .map((ply) => {
      const what = `Ply ${ply}, ${sides[turnAfter(ply - 1) - 1]} in ${word} ${plies[ply - 1].move}. `;
      return h(
        "button",
        { type: "button", class: "moment", onclick: () => onPick(ply) },
        h("strong", {}, what),
        plies[ply - 1].reason?.text,
      );
    });
  const none = h("p", { class: "quiet" }, "No mistake here is one that a person could be expected to see.");
  return [h("div", { class: "row" }, "Accuracy", ...shares), ...(picks.length ? picks : [none])];
}
