// "Retry my mistakes": each position again, with the values hidden until a move is made.

import { button, fill, h } from "../core/dom.js";
import { announce } from "../core/notices.js";
import { GAMES, positionOf, turnAfter } from "../core/rules.js";
import { isGood, valueLabels, verdict } from "./values.js";

export class Retry {
  #index = 0;
  element = h("div", { class: "stack" });

  /** @param {State} state @param {PlyAnalysis[]} mistakes @param {import("./board.js").Board} board @param {() => void} onDone */
  constructor(state, mistakes, board, onDone) {
    this.state = state;
    this.mistakes = mistakes;
    this.board = board;
    this.onDone = onDone;
    this.#ask(0);
  }

  /** @param {number} move */
  answer(move, giveUp = false) {
    const mistake = this.mistakes[this.#index];
    const good = isGood(mistake, move);
    // After a wrong move only its own value shows, so that there is still something to find.
    const labels = valueLabels(mistake);
    this.board.show([...this.#before, move], { labels: good || giveUp ? labels : { [move]: labels[move] } });
    const more = this.#index + 1 < this.mistakes.length;
    const next =
      more && button("Next mistake", () => this.#ask(this.#index + 1), good || giveUp ? "primary" : "");
    if (good || giveUp)
      return this.#say(`${good ? "Well found. " : ""}${verdict(this.state.game, mistake, move)}`, next);
    const again = button("Try again", () => this.#ask(this.#index), "primary");
    const show = button("Show me", () => this.answer(move, true));
    return this.#say(`Not that one: it ${mistake.words[move]}.`, again, show, next);
  }

  get #before() {
    return this.state.moves.slice(0, this.mistakes[this.#index].ply - 1);
  }

  /** @param {number} index */
  #ask(index) {
    this.#index = index;
    const { sides, word } = GAMES[this.state.game];
    const { ply, move } = this.mistakes[index];
    this.board.show(this.#before, { legal: positionOf(this.state.game, this.#before).legal });
    this.#say(`${sides[turnAfter(ply - 1) - 1]} played ${word} ${move} here. Find a better move.`);
  }

  /** @param {string} text @param {Child[]} buttons */
  #say(text, ...buttons) {
    const title = h("h2", {}, `Mistake ${this.#index + 1} of ${this.mistakes.length}`);
    fill(
      this.element,
      title,
      h("p", {}, text),
      h("div", { class: "row" }, ...buttons, button("Back to the replay", this.onDone)),
    );
    announce(text);
  }
}
