// Choosing a bot.

import { api } from "../core/address.js";
import { field, form, h, select } from "../core/dom.js";
import { capital } from "../core/words.js";

const OPPONENTS = { optimal: "never errs", human: "errs like people", adaptive: "shows who they are" };

/** @type {string[] | undefined} */
let known;

/** The server's levels, weakest first, as labels by name. @returns {Promise<Record<string, string>>} */
export async function levels() {
  known ??= /** @type {string[]} */ ((await api("server")).levels);
  return Object.fromEntries(known.map((level) => [level, capital(level)]));
}

/** @param {(spec: string) => unknown} onPlay */
export function customBot(onPlay) {
  const algorithm = select({ alphabeta: "Alpha-beta", minimax: "Minimax", perfect: "Solver" }, "alphabeta");
  const ply = h("input", { type: "number", min: 1, max: 42, value: 6, required: true });
  const gamble = h("input", { type: "number", min: 0, max: 100, value: 0, required: true });
  const opponent = select(OPPONENTS, "optimal");
  const spec = () => {
    const options = [`ply=${ply.valueAsNumber}`];
    if (gamble.valueAsNumber) options.push(`gamble=${gamble.valueAsNumber / 100}`);
    if (opponent.value !== "optimal") options.push(`opponent=${opponent.value}`);
    return `${algorithm.value}:${options.join(",")}`;
  };
  const fields = [
    field("Algorithm", algorithm),
    field("Ply", ply),
    field("Gambles, in %", gamble),
    field("Assumes a player who", opponent),
  ];
  return h(
    "details",
    {},
    h("summary", {}, "Custom"),
    form(() => onPlay(spec()), ...fields, h("button", { class: "primary" }, "Play this bot")),
  );
}
