// Words for what the server says.

import { GAMES, turnAfter } from "./rules.js";

/** @type {Record<string, string>} */
const ENDINGS = {
  crash: " by forfeit",
  illegal_move: " by forfeit",
  memory: " by forfeit",
  output: " by forfeit",
  resign: " by resignation",
  time: " on time",
  abandoned: ": the opponent left",
};

/** @param {string} word */
export const capital = (word) => word[0].toUpperCase() + word.slice(1);

/** A name inside a sentence. The isolates keep a right-to-left one from reordering its neighbours. @param {State} state @param {Seat} seat */
export function nameAt(state, seat) {
  const player = state.players[seat - 1];
  if (player?.name === "?" && state.imported) return GAMES[state.game].sides[seat - 1];
  return player ? `\u2068${shownName(player)}\u2069` : "nobody";
}

/** @param {Player} player */
export function shownName({ name, bot }) {
  if (name !== bot) return name;
  const ply = name.match(/\bply=(\d+)/)?.[1];
  return `${capital(name.split(":")[0])}${ply ? ` ply ${ply}` : ""}${name.includes("gamble=") ? ", gambling" : ""}`;
}

/** @param {TimeControl | undefined} clock */
export const clockName = (clock) =>
  clock ? `${+(clock.initial_s / 60).toFixed(2)}+${clock.increment_s}` : "no clock";

/** @param {State} state */
export const terms = (state) =>
  `${GAMES[state.game].title} · ${clockName(state.clock)}${state.status === "aborted" ? "" : state.rated ? " · rated" : " · unrated"}`;

/** @param {{provisional?: boolean}} rating @param {number} value */
export const ratingText = ({ provisional }, value) => `${value}${provisional ? "?" : ""}`;

/** @param {number} ms */
export function clockText(ms) {
  const tenths = Math.floor(Math.max(0, ms) / 100);
  const seconds = Math.floor(tenths / 10);
  const text = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  return seconds < 10 ? `${text}.${tenths % 10}` : text;
}

/** @param {State} state @param {Seat | null} ownSeat */
export function statusText(state, ownSeat) {
  if (state.status === "waiting")
    return state.seeking ? "Looking for an opponent" : "Waiting for an opponent";
  if (state.turn) return state.turn === ownSeat ? "Your turn" : `${nameAt(state, state.turn)} to move`;
  if (!state.result) return state.imported ? "No result" : "Called off";
  const { winner, reason } = state.result;
  if (!winner) return reason === "agreed" ? "A draw by agreement" : "A draw";
  return `${winner === ownSeat ? "You win" : `${nameAt(state, winner)} wins`}${ENDINGS[reason] ?? ""}`;
}

/** Describe the last of these moves. @param {GameName} game @param {number[]} moves */
export function moveText(game, moves) {
  if (!moves.length) return "The empty board.";
  return `${GAMES[game].sides[turnAfter(moves.length - 1) - 1]} plays ${GAMES[game].word} ${moves[moves.length - 1]}.`;
}

/** @param {number} ms */
export const dateText = (ms) =>
  new Date(ms).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
