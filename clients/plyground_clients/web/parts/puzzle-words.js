// Words for puzzles, and for the mistakes that they practise.

import { GAMES, turnAfter } from "../core/rules.js";

/** @type {Record<string, string>} */
export const THEMES = {
  win_at_once: "Win at once",
  block: "Block a threat",
  safe_move: "Uncover nothing",
  double_threat: "Make a double threat",
  stop_double_threat: "Stop a double threat",
  zugzwang: "Zugzwang",
};

/** @param {PuzzleState} puzzle */
export function taskText({ game, moves, goal, length }) {
  const side = GAMES[game].sides[turnAfter(moves.length) - 1];
  const tasks = {
    win: `${side} wins in ${length === 1 ? "one move" : `${length} moves`}`,
    hold: `${side} has one move that holds`,
    improve: `Find a better move for ${side}`,
  };
  return tasks[goal];
}
