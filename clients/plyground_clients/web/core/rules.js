// Enough of the rules to draw any moves, such as those tried in a replay. The server alone judges a match.

import { Problem } from "./problems.js";

export const GAMES = {
  "connect-four": {
    title: "Connect Four",
    rows: 6,
    columns: 7,
    length: 4,
    falls: true,
    word: "column",
    sides: ["Red", "Yellow"],
  },
  "tic-tac-toe": {
    title: "Tic-tac-toe",
    rows: 3,
    columns: 3,
    length: 3,
    falls: false,
    word: "square",
    sides: ["X", "O"],
  },
};
export const GAME_TITLES = Object.fromEntries(
  Object.entries(GAMES).map(([name, { title }]) => [name, title]),
);
const DIRECTIONS = [
  [0, 1],
  [1, 0],
  [1, 1],
  [1, -1],
];

/** The game that an address names, or the usual one if it names none. @param {string | null} name */
export function gameIn(name) {
  if (name && !Object.hasOwn(GAMES, name)) throw new Problem(`There is no game “${name.slice(0, 40)}”.`);
  return /** @type {GameName} */ (name || "connect-four");
}

/** The moves that an address spells, such as 4453. @param {GameName} game @param {string} text */
export function movesIn(game, text) {
  /** @type {number[]} */
  const moves = [];
  for (const move of [...text.replace(/^start$|[, ]/g, "")].map(Number)) {
    if (!positionOf(game, moves).legal.includes(move))
      throw new Problem(`Move ${moves.length + 1} in this link cannot be played in ${GAMES[game].title}.`);
    moves.push(move);
  }
  return moves;
}

/** @param {Seat} seat @returns {Seat} */
export const otherSeat = (seat) => (seat === 1 ? 2 : 1);

/** Who moves after this many plies. @param {number} plies @returns {Seat} */
export const turnAfter = (plies) => (plies % 2 ? 2 : 1);

/** The moves that a game has. @param {GameName} game */
export function allMoves(game) {
  const { rows, columns, falls } = GAMES[game];
  return Array.from({ length: falls ? columns : rows * columns }, (_, index) => index + 1);
}

/** Return the cell that a move fills, or -1. @param {GameName} game @param {number[]} cells @param {number} move */
export function cellFor(game, cells, move) {
  const { columns, falls } = GAMES[game];
  if (!falls) return cells[move - 1] === 0 ? move - 1 : -1;
  return cells.findLastIndex((seat, cell) => seat === 0 && cell % columns === move - 1);
}

/** @param {GameName} game @param {number[]} moves */
export function positionOf(game, moves) {
  /** @type {number[]} */
  const cells = Array(GAMES[game].rows * GAMES[game].columns).fill(0);
  const filled = moves.map((move, ply) => {
    const cell = cellFor(game, cells, move);
    cells[cell] = turnAfter(ply);
    return cell;
  });
  const lines = filled.length ? linesThrough(game, cells, filled[filled.length - 1]) : [];
  const legal = lines.length ? [] : allMoves(game).filter((move) => cellFor(game, cells, move) >= 0);
  return { cells, filled, lines, legal };
}

/** Return each winning run through a cell, from end to end. @param {GameName} game @param {number[]} cells @param {number} cell */
function linesThrough(game, cells, cell) {
  const { rows, columns, length } = GAMES[game];
  /** @param {number} down @param {number} across */
  const run = (down, across) => {
    const found = [];
    let [row, column] = [Math.floor(cell / columns) + down, (cell % columns) + across];
    for (; row >= 0 && row < rows && column >= 0 && column < columns; row += down, column += across) {
      if (cells[row * columns + column] !== cells[cell]) break;
      found.push(row * columns + column);
    }
    return found;
  };
  const runs = DIRECTIONS.map(([down, across]) => [
    ...run(-down, -across).reverse(),
    cell,
    ...run(down, across),
  ]);
  return runs.filter((line) => line.length >= length);
}
