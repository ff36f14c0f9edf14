// What was played from a position in the stored matches, beside each move's exact value.

import { api } from "../core/api.js";
import { button, fill, h } from "../core/dom.js";
import { explain } from "../core/problems.js";
import { GAMES, spellMoves, turnAfter } from "../core/rules.js";
import { valueLabels } from "./values.js";

const MOST_ROWS = 25;
const COUNT = new Intl.NumberFormat("en", { notation: "compact" });

export class Explorer {
  #body = h("div", { class: "results" });
  element = h("details", { class: "explorer" }, h("summary", {}, "Explorer"), this.#body);
  /** Each position's counts, or why there are none. @type {Map<string, Continuation[] | string>} */
  #known = new Map();
  #asking = false;
  /** @type {number[]} */
  #moves = [];
  /** @type {PlyAnalysis | undefined} */
  #values;

  /** @param {GameName} game @param {boolean} open @param {(move: number) => void} onPick @param {() => void} onToggle */
  constructor(game, open, onPick, onToggle) {
    this.element.open = open;
    this.game = game;
    this.onPick = onPick;
    this.element.addEventListener("toggle", () => {
      this.#draw();
      onToggle();
    });
  }

  /** The values may come later than the counts. @param {number[]} moves @param {PlyAnalysis} [values] */
  show(moves, values) {
    this.#moves = moves;
    this.#values = values;
    this.#draw();
  }

  #draw() {
    const found = this.#known.get(spellMoves(this.game, this.#moves));
    this.#body.ariaBusy = String(found === undefined && this.element.open);
    if (found === undefined) this.#ask();
    else if (typeof found === "string") {
      fill(this.#body, h("p", { class: "quiet" }, found));
      this.#known.delete(spellMoves(this.game, this.#moves));
    } else
      fill(
        this.#body,
        found.length ? this.#table(found) : h("p", { class: "quiet" }, "The match ends here."),
      );
  }

  /** One question at a time, so that scrubbing queues nothing up. */
  async #ask() {
    if (this.#asking || !this.element.open) return;
    this.#asking = true;
    const moves = spellMoves(this.game, this.#moves);
    const asking = api("explorer", { game: this.game, moves });
    this.#known.set(moves, await asking.then((answer) => answer.continuations, explain));
    this.#asking = false;
    this.#draw();
  }

  /** @param {Continuation[]} continuations */
  #table(continuations) {
    const { sides, word } = GAMES[this.game];
    const labels = this.#values ? valueLabels(this.#values) : {};
    const isTelling = (/** @type {Continuation} */ { move, mirrors, people, bots }) =>
      [move, ...mirrors].some((each) => labels[each]) || [people, bots].flatMap(Object.values).some(Boolean);
    const shown = continuations.length > MOST_ROWS ? continuations.filter(isTelling) : continuations;
    const rows = shown.map(({ move, mirrors, people, bots }) => {
      const pick = button(
        [move, ...mirrors].join(mirrors.length > 1 && this.game === "tic-tac-toe" ? "" : "="),
        () => this.onPick(move),
      );
      pick.ariaLabel = `Try ${word} ${pick.textContent}`;
      const {
        text = this.#values ? "" : "…",
        words,
        style,
      } = [move, ...mirrors].map((each) => labels[each]).find(Boolean) ?? {};
      const value = h("td", { class: style, title: words }, text);
      return h("tr", {}, h("td", {}, pick), value, tallyCell(people), tallyCell(bots));
    });
    const heads = ["Move", "Value", "People", "Bots"].map((name) => h("th", { scope: "col" }, name));
    const side = sides[turnAfter(this.#moves.length) - 1];
    return h(
      "table",
      {},
      h("caption", { class: "quiet" }, `Times played, and % won, drawn and lost by ${side}`),
      h("thead", {}, h("tr", {}, ...heads)),
      h("tbody", {}, ...rows),
    );
  }
}

/** @param {Tally} tally */
function tallyCell({ wins, draws, losses, unfinished }) {
  const decided = wins + draws + losses;
  if (!decided && !unfinished) return h("td", { class: "quiet" }, "–");
  const parts = Object.entries({ won: wins, drawn: draws, lost: losses }).map(([name, count]) => {
    const part = h(
      "span",
      { class: name },
      count / decided >= 0.27 && `${Math.round((100 * count) / decided)}`,
    );
    part.style.flexGrow = String(count);
    return part;
  });
  const words = `${wins} won, ${draws} drawn, ${losses} lost${unfinished ? `, ${unfinished} unfinished` : ""}`;
  const bar = h("span", { class: "shares", role: "img", "aria-label": words, title: words }, ...parts);
  return h("td", {}, h("span", { class: "tally" }, h("span", {}, COUNT.format(decided + unfinished)), bar));
}
