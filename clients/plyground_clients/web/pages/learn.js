// Minimax beside alpha-beta, on a typed tree or a position, one node at a time.

import { link } from "../core/address.js";
import { connection } from "../core/connection.js";
import { button, field, fill, form, h, segments, select, setTitle } from "../core/dom.js";
import { GAME_TITLES, gameOr, positionOf } from "../core/rules.js";
import { Board } from "../parts/board.js";
import { Stepper } from "../parts/stepper.js";
import { TreeView } from "../parts/tree.js";

const EXERCISE = "[[3,12,8],[2,4,6],[14,5,2]]";
const EXAMPLES = {
  "tic-tac-toe": { moves: "5137", ply: 5, deepest: 9 },
  "connect-four": { moves: "44", ply: 2, deepest: 5 },
};
const AUTOPLAY_MS = 700;

/** @typedef {{lists: string} | {game: GameName, moves: number[], ply: number}} Question */

/** @param {Visit} visit */
export function learnPage({ query, signal }) {
  setTitle("Learn");
  const race = new Race(signal);
  const inputs = h("div");
  const choose = (/** @type {string} */ source, given = new URLSearchParams()) =>
    fill(inputs, source === "typed" ? typedInputs(given, race) : positionInputs(gameOr(source), given, race));
  const source = query.has("game") ? gameOr(query.get("game")) : "typed";
  choose(source, query);
  const about =
    "MAX (▲) wants a high value and MIN (▼) a low one. Minimax looks at every branch. Alpha-beta finds the same value, but skips what cannot change it.";
  return h(
    "div",
    { class: "wide stack loose learn" },
    h(
      "div",
      { class: "heading" },
      h("h1", {}, "Learn"),
      segments("What to search", { typed: "A typed tree", ...GAME_TITLES }, source, choose),
    ),
    h("p", { class: "quiet" }, about),
    inputs,
    race.element,
  );
}

/** @param {URLSearchParams} given @param {Race} race */
function typedInputs(given, race) {
  const lists = h("input", {
    class: "code",
    value: given.get("lists") ?? EXERCISE,
    required: true,
    maxlength: 10_000,
    spellcheck: "false",
  });
  const search = () => race.run({ lists: lists.value });
  search();
  return form(search, field("Nested lists of leaves", lists), h("button", { class: "primary" }, "Search"));
}

/** @param {GameName} game @param {URLSearchParams} given @param {Race} race */
function positionInputs(game, given, race) {
  const example = EXAMPLES[game];
  /** @type {number[]} */
  let moves = [];
  for (const move of [...(given.get("moves") ?? example.moves)].map(Number)) {
    if (positionOf(game, moves).legal.includes(move)) moves.push(move);
    else break;
  }
  const depths = Object.fromEntries(
    Array.from({ length: example.deepest }, (_, index) => [index + 1, String(index + 1)]),
  );
  const ply = select(depths, depths[given.get("ply") ?? ""] ?? String(example.ply), () => set(moves));
  const board = new Board(game, (move) => set([...moves, move]));
  const set = (/** @type {number[]} */ next) => {
    moves = next;
    board.show(moves, { legal: positionOf(game, moves).legal });
    race.run({ game, moves, ply: Number(ply.value) });
  };
  set(moves);
  const buttons = h(
    "div",
    { class: "row" },
    field("Ply", ply),
    button("Undo", () => set(moves.slice(0, -1))),
    button("Clear", () => set([])),
  );
  return h(
    "div",
    { class: "row setup" },
    board.element,
    h("div", { class: "stack" }, h("p", {}, "Play moves to set up a position."), buttons),
  );
}

/** Both searches, stepped through together by the number of nodes that each has visited. */
class Race {
  /** @type {TreeView[]} */
  #views = [];
  /** @type {number[]} */
  #moments = [];
  /** @type {Question | null} */
  #wanted = null;
  #asking = false;
  #message = h("p", { class: "hint", role: "status" });
  #trees = h("div", { class: "cards two" });

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.signal = signal;
    this.stepper = new Stepper("Step", (step) => this.#show(step), AUTOPLAY_MS, signal);
    this.element = h("div", { class: "stack loose" }, this.#message, this.stepper.element, this.#trees);
  }

  /** Search this. While the server is busy, only the latest wish is kept. @param {Question} question */
  async run(question) {
    const address =
      "lists" in question
        ? question
        : { game: question.game, moves: question.moves.join("") || "start", ply: String(question.ply) };
    history.replaceState(null, "", link("learn", address));
    this.#wanted = question;
    if (this.#asking) return;
    this.#asking = true;
    while (this.#wanted && !this.signal.aborted) {
      const asked = this.#wanted;
      this.#wanted = null;
      await this.#ask(asked);
    }
    this.#asking = false;
  }

  /** @param {Question} question */
  async #ask(question) {
    this.stepper.stop();
    this.#trees.ariaBusy = "true";
    if (!this.#views.length) this.#message.textContent = "Searching…";
    try {
      const [plain, pruning] = await Promise.all(
        ["minimax", "alphabeta"].map((algorithm) =>
          connection.request({ type: "tree", algorithm, ...question }),
        ),
      );
      this.#views = [new TreeView("Minimax", plain.tree), new TreeView("Alpha-beta", pruning.tree)];
      this.#message.textContent = "";
    } catch (error) {
      this.#views = [];
      this.#message.textContent = error instanceof Error ? error.message : String(error);
    }
    this.#trees.ariaBusy = "false";
    this.stepper.element.hidden = !this.#views.length;
    fill(this.#trees, ...this.#views.map((view) => view.element));
    this.#moments = [...new Set(this.#views.flatMap((view) => view.moments))].sort((a, b) => a - b);
    this.#show(this.#moments.length - 1);
  }

  /** @param {number} step */
  #show(step) {
    this.stepper.show(step, this.#moments.length - 1);
    for (const view of this.#views) view.show(this.#moments[step]);
  }
}
