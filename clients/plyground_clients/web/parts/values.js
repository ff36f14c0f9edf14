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
  const best = betterIn(ply);
  if (ply.best.includes(move)) return played;
  const isSure = move in ply.scores && best in ply.scores;
  const better = `${isSure ? "Better was" : "The search prefers"} ${best} (ringed in green)`;
  const outlook = ply.scores[best] < 0 ? `: all was lost with best play, but that only` : ", which";
  const why = move === ply.move && ply.reason ? ` ${ply.reason.text}` : "";
  return `${played}${why} ${better}${outlook} ${ply.words[best]}.`;
}

/** @param {PlyAnalysis} ply */
export const betterIn = (ply) => ply.reason?.better ?? ply.best[0];

/** @param {PlyAnalysis[]} plies @param {Seat} seat */
export const mistakesOf = (plies, seat) =>
  plies.filter((ply) => turnAfter(ply.ply - 1) === seat && ply.reason);
