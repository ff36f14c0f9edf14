// Minimax beside alpha-beta, on a typed tree or a position, one node at a time.

import { link } from "../core/address.js";
import { connection } from "../core/connection.js";
import { button, field, fill, form, h, segments, select } from "../core/dom.js";
import { draft } from "../core/drafts.js";
import { go } from "../core/navigation.js";
import { explain } from "../core/problems.js";
import { GAME_TITLES, gameIn, movesIn, positionOf, spellMoves } from "../core/rules.js";
import { Board } from "../parts/board.js";
import { copyLinkButton } from "../parts/share.js";
import { Stepper } from "../parts/stepper.js";
import { TreeView } from "../parts/tree.js";

export const STYLE = "learn";
const EXERCISE = "[[3,12,8],[2,4,6],[14,5,2]]";
/** @type {Record<GameName, {moves: string, ply: number, deepest: number}>} */
const EXAMPLES = {
  "tic-tac-toe": { moves: "5137", ply: 5, deepest: 9 },
  "connect-four": { moves: "44", ply: 2, deepest: 5 },
};
const AUTOPLAY_MS = 700;
// So that a look at a game's tree and back does not cost the typed one.
let lastTyped = "";

/** @typedef {{lists: string} | {game: GameName, moves: number[], ply: number}} Question */

/** @param {Visit} visit */
export default function learnPage(visit) {
  const { query } = visit;
  visit.setTitle("Learn");
  const race = new Race(visit);
  const source = query.has("game") ? gameIn(query.get("game")) : "typed";
  const inputs = source === "typed" ? typedInputs(query, race) : positionInputs(source, query, race);
  const choose = (/** @type {string} */ chosen) =>
    go(link("learn", chosen === "typed" ? { lists: lastTyped } : { game: chosen }));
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
  const searched = given.get("lists") ?? EXERCISE;
  const lists = h("input", {
    class: "code",
    value: searched,
    oninput: (event) => (lastTyped = event.target.value),
    required: true,
    maxlength: 10_000,
    spellcheck: "false",
  });
  lastTyped = draft("lists", lists).value;
  race.run({ lists: searched });
  const search = () => race.run({ lists: lists.value.toWellFormed() });
  return form(search, field("Nested lists of leaves", lists), h("button", { class: "primary" }, "Search"));
}

/** @param {GameName} game @param {URLSearchParams} given @param {Race} race */
function positionInputs(game, given, race) {
  const example = EXAMPLES[game] ?? { moves: "", ply: 2, deepest: 5 };
  let moves = movesIn(game, given.get("moves") ?? example.moves);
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
  const undo = button("Undo", () => set(moves.slice(0, -1)));
  board.element.dataset.repeats = undo.dataset.repeats = "";
  const buttons = h(
    "div",
    { class: "row" },
    field("Ply", ply),
    undo,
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
  /** What was last asked for, as an address has it. @type {Record<string, string>} */
  #query = {};
  #message = h("p", { class: "hint", role: "status" });
  #trees = h("div", { class: "cards two" });

  /** @param {Visit} visit */
  constructor(visit) {
    this.visit = visit;
    /** The step at which the address has the first search stand. Any other is shown finished. */
    this.firstStep = Number.parseInt(visit.query.get("step") ?? "");
    this.stepper = new Stepper("Step", (step) => this.#show(step), AUTOPLAY_MS, visit.signal);
    const steering = h("div", { class: "row tight steering" }, this.stepper.element, copyLinkButton());
    this.element = h("div", { class: "stack loose" }, this.#message, steering, this.#trees);
  }

  /** Search this. While the server is busy, only the latest wish is kept. @param {Question} question */
  async run(question) {
    this.#query =
      "lists" in question
        ? { lists: question.lists === EXERCISE ? "" : question.lists }
        : {
            game: question.game,
            moves: spellMoves(question.game, question.moves) || "start",
            ply: String(question.ply),
          };
    this.visit.setQuery({ ...this.#query, step: this.firstStep >= 0 ? String(this.firstStep) : "" });
    this.#wanted = question;
    if (this.#asking) return;
    this.#asking = true;
    while (this.#wanted && !this.visit.signal.aborted) {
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
      this.#message.textContent = explain(error);
    }
    this.#trees.ariaBusy = "false";
    this.stepper.element.hidden = !this.#views.length;
    fill(this.#trees, ...this.#views.map((view) => view.element));
    this.#moments = [...new Set(this.#views.flatMap((view) => view.moments))].sort((a, b) => a - b);
    const last = this.#moments.length - 1;
    this.#show(this.firstStep >= 0 ? Math.min(this.firstStep, last) : last);
    this.firstStep = NaN;
  }

  /** @param {number} step */
  #show(step) {
    const last = this.#moments.length - 1;
    this.visit.setQuery({ ...this.#query, step: step < last ? String(step) : "" });
    this.stepper.show(step, last);
    for (const view of this.#views) view.show(this.#moments[step]);
  }
}
