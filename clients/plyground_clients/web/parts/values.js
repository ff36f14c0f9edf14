// Exact values and estimates, as labels for a board and as sentences.

import { GAMES, turnAfter } from "../core/rules.js";

/** @param {PlyAnalysis} ply @returns {Record<number, import("./board.js").Label>} */
export function valueLabels(ply) {
  const labels = Object.entries(ply.scores).map(([move, score]) => {
    const words = ply.words[Number(move)];
    const text = score ? `${score > 0 ? "W" : "L"}${words.match(/\d+/)?.[0] ?? 1}` : "=";
    const style = `${["loss", "draw", "win"][Math.sign(score) + 1]} ${ply.best.includes(Number(move)) ? "best" : ""}`;
    return [move, { text, words, style }];
  });
  const guesses = Object.entries(ply.estimates).map(([move, guess]) => {
    const style = `estimate ${ply.best.includes(Number(move)) ? "best" : ""}`;
    return [move, { text: `~${Math.trunc(100 * guess)}`, words: ply.words[Number(move)], style }];
  });
  return Object.fromEntries([...labels, ...guesses]);
}

/** Say what a move did, and what would have been better. @param {GameName} game @param {PlyAnalysis} ply @param {number} move */
export function verdict(game, ply, move) {
  const { sides, word } = GAMES[game];
  const side = sides[turnAfter(ply.ply - 1) - 1];
  if (ply.preset && move === ply.move)
    return `${side}'s move in ${word} ${move} was set on the board beforehand.`;
  const played = `${side} plays ${word} ${move}${ply.words[move] ? `, which ${ply.words[move]}` : ""}.`;
  const [best] = ply.best;
  if (ply.best.includes(move)) return played;
  const isSure = move in ply.scores && best in ply.scores;
  return `${played} ${isSure ? "Better was" : "The search prefers"} ${best}, which ${ply.words[best]}.`;
}

/** Whether a move is as good as the best in outcome, and nearly so in speed. @param {PlyAnalysis} ply @param {number} move */
export function isGood(ply, move) {
  const [score, best] = [move, ply.best[0]].map((each) => (each in ply.estimates ? 0 : ply.scores[each]));
  return move !== ply.move && Math.sign(score) === Math.sign(best) && (!ply.lesson || best - score < 3);
}

/** @param {PlyAnalysis[]} plies @param {Seat} seat */
export const mistakesOf = (plies, seat) =>
  plies.filter((ply) => turnAfter(ply.ply - 1) === seat && (ply.lesson || ply.mark === "blunder"));
