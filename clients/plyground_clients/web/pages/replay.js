// A stored match, explained. From any position one can try other moves, or play on against a bot.

import { api, go, link } from "../core/address.js";
import { connection } from "../core/connection.js";
import { button, field, fill, form, h, onKey, select, setTitle } from "../core/dom.js";
import { announce, attempt } from "../core/notices.js";
import { GAMES, positionOf, turnAfter } from "../core/rules.js";
import { moveText, nameAt, statusText } from "../core/words.js";
import { Board } from "../parts/board.js";
import { levels } from "../parts/bots.js";
import { Explorer } from "../parts/explorer.js";
import { graphLegend, showGraph, signsOf } from "../parts/graph.js";
import { moveList, showMoves } from "../parts/moves.js";
import { stateIn } from "../parts/pasted.js";
import { seatLabel } from "../parts/players.js";
import { Retry } from "../parts/retry.js";
import { Stepper } from "../parts/stepper.js";
import { mistakesOf, valueLabels, verdict } from "../parts/values.js";

const AUTOPLAY_MS = 900;

/** @param {Visit} visit */
export async function replayPage({ id, query, signal }) {
  const [state, bots] = await Promise.all([
    id ? api(`matches/${id}`) : stateIn(query),
    levels(),
    connection.ready(),
  ]);
  setTitle(`${nameAt(state, 1)} vs ${nameAt(state, 2)}`);
  const view = new ReplayView(state, bots, signal);
  view.goTo(Number.parseInt(query.get("ply") ?? "") || 0);
  onKey((key) => view.board.press(key), signal);
  return view.element;
}

class ReplayView {
  #ply = 0;
  /** The match's own analysis. @type {PlyAnalysis[] | null} */
  #main = null;
  /** Each position that has been analysed, by its moves. @type {Map<string, PlyAnalysis>} */
  #analysed = new Map();
  #asking = false;
  #refusal = "";
  /** @type {Retry | null} */
  #retry = null;
  #comment = h("p", { class: "comment" });
  #lineActions = h("div", { class: "row" });
  #graph = h("div");
  #moves = moveList();
  #retryButtons = h("div", { class: "row" });
  #panel = h("section", { class: "panel card" });

  /** @param {State} state @param {Record<string, string>} bots @param {AbortSignal} signal */
  constructor(state, bots, signal) {
    this.state = state;
    this.signal = signal;
    /** The moves being stepped through: the match's, or a line that was tried. */
    this.line = state.moves;
    this.board = new Board(state.game, (move) => (this.#retry ? this.#retry.answer(move) : this.#try(move)));
    this.stepper = new Stepper("Ply", (ply) => this.goTo(ply), AUTOPLAY_MS, signal);
    this.explorer = new Explorer(state.game, !state.moves.length, (move) => this.#try(move));
    const bot = select(bots, "medium");
    this.playOn = form(
      attempt(() => this.#playOn(bot.value)),
      field("Play on from here against", bot),
      h("button", {}, "Play on"),
    );
    const status =
      state.match || state.moves.length ? statusText(state, connection.seatIn(state)) : "Explore";
    const title = h("h1", { class: "status" }, status, state.imported && state.match && " (imported)");
    this.parts = [
      this.stepper.element,
      this.#comment,
      this.#lineActions,
      this.explorer.element,
      this.#graph,
      state.moves.length > 0 && graphLegend(),
      this.#moves,
      this.#retryButtons,
      this.playOn,
    ];
    this.title = title;
    fill(this.#panel, title, ...this.parts);
    const bars = h("div", { class: "bar far both" }, seatLabel(state, 1), seatLabel(state, 2));
    this.element = h("div", { class: `table replay ${state.game}` }, bars, this.board.element, this.#panel);
  }

  /** @param {number} ply */
  goTo(ply) {
    this.#ply = Math.max(0, Math.min(ply, this.line.length));
    this.#draw();
    announce(this.#comment.textContent ?? "");
    this.#analyse();
  }

  get #onMainLine() {
    return this.line === this.state.moves;
  }

  /** @param {number} plies */
  #at(plies) {
    return this.#analysed.get(this.line.slice(0, plies).join(""));
  }

  #draw() {
    if (this.#retry) return;
    const { game, notes = [] } = this.state;
    const moves = this.line.slice(0, this.#ply);
    const { legal } = positionOf(game, moves);
    const here = this.#at(this.#ply);
    this.board.show(moves, { legal, labels: here && valueLabels(here) });
    this.explorer.show(moves, here);
    this.stepper.show(this.#ply, this.line.length);
    this.playOn.hidden = !legal.length;
    this.#comment.textContent = this.#commentOn(moves);
    fill(this.#lineActions, ...this.#actionsHere());
    const main = this.#main;
    const signs =
      main && this.#onMainLine
        ? this.line.map((_, index) => Object.values(signsOf(main, notes, index)).join(""))
        : [];
    showMoves(this.#moves, game, this.line, { current: this.#ply, signs, onPick: (ply) => this.goTo(ply) });
    if (main && this.state.moves.length)
      showGraph(this.#graph, this.state, main, this.#onMainLine ? this.#ply : -1, (ply) =>
        this.#follow(this.state.moves, ply),
      );
  }

  /** @param {number[]} moves */
  #commentOn(moves) {
    const { game, notes = [] } = this.state;
    const before = moves.length ? this.#at(moves.length - 1) : undefined;
    const here = this.#at(moves.length);
    return [
      before ? verdict(game, before, moves[moves.length - 1]) : moveText(game, moves),
      this.#onMainLine &&
        notes[moves.length - 1]?.gamble &&
        "The bot gambled: it chose as a hopeful person would, not by its search.",
      here?.tricky &&
        `Tricky: the human model goes wrong here ${Math.round(100 * (here.error_chance ?? 0))}% of the time.`,
      here && !moves.length && "W3 wins in 3 moves, L3 loses in 3, = draws. Play any move to try it.",
      this.#refusal,
    ]
      .filter(Boolean)
      .join(" ");
  }

  /** @returns {Child[]} */
  #actionsHere() {
    const { moves, status, match } = this.state;
    if (status === "playing")
      return [h("a", { class: "button", href: link(`match/${match}`) }, "Watch it live")];
    if (!this.#onMainLine) {
      const fork = moves.findIndex((move, index) => move !== this.line[index]);
      return [button("Back to the match", () => this.#follow(moves, fork < 0 ? moves.length : fork))];
    }
    const lesson = this.#main?.[this.#ply - 1]?.lesson;
    if (!lesson) return [];
    const line = [...moves.slice(0, this.#ply - 1), ...lesson.line];
    return [
      button(lesson.kind === "missed_win" ? "Show the missed win" : "Show the refutation", () =>
        this.#follow(line, line.length),
      ),
    ];
  }

  /** @param {number} move */
  #try(move) {
    const tried = [...this.line.slice(0, this.#ply), move];
    const leadsOn = (/** @type {number[]} */ line) => tried.every((each, index) => each === line[index]);
    this.#follow([this.state.moves, this.line].find(leadsOn) ?? tried, tried.length);
  }

  /** @param {number[]} line @param {number} ply */
  #follow(line, ply) {
    this.stepper.stop();
    this.line = line;
    this.goTo(ply);
  }

  /** Ask for what is missing, one question at a time, so that quick clicking queues nothing up. */
  async #analyse() {
    const { game, match } = this.state;
    const line = this.#main ? this.line : this.state.moves;
    const lastChoice = positionOf(game, line).legal.length ? line.length : line.length - 1;
    if (
      this.#asking ||
      this.signal.aborted ||
      (this.#main && this.#at(lastChoice)) ||
      (this.#refusal && !this.#main)
    )
      return;
    this.#asking = true;
    try {
      const reply = await connection.request(
        this.#main || !match ? { type: "analyze", game, moves: line } : { type: "analyze", match },
      );
      /** @type {PlyAnalysis[]} */
      const plies = reply.analysis.plies;
      plies.forEach((ply, index) => this.#analysed.set(line.slice(0, index).join(""), ply));
      if (!this.#main) this.#offerRetry((this.#main = plies));
      this.#refusal = "";
    } catch (error) {
      this.#refusal = `No values: ${error instanceof Error ? error.message : error}`;
    }
    this.#asking = false;
    this.#draw();
    if (!this.#refusal) this.#analyse();
  }

  /** @param {PlyAnalysis[]} plies */
  #offerRetry(plies) {
    const own = connection.seatIn(this.state);
    const buttons = (own ? [own] : /** @type {Seat[]} */ ([1, 2])).map((seat) => {
      const mistakes = mistakesOf(plies, seat);
      const whose = own ? "my" : `${GAMES[this.state.game].sides[seat - 1]}'s`;
      return (
        mistakes.length > 0 &&
        button(
          `Retry ${whose} mistakes (${mistakes.length})`,
          () => this.#startRetry(mistakes),
          own ? "primary" : "",
        )
      );
    });
    fill(this.#retryButtons, ...buttons);
  }

  /** @param {PlyAnalysis[]} mistakes */
  #startRetry(mistakes) {
    this.stepper.stop();
    this.stepper.element.hidden = true;
    this.#retry = new Retry(this.state, mistakes, this.board, () => {
      this.#retry = null;
      this.stepper.element.hidden = false;
      fill(this.#panel, this.title, ...this.parts);
      this.#draw();
    });
    fill(this.#panel, this.title, this.#retry.element);
  }

  /** @param {string} opponent */
  async #playOn(opponent) {
    const moves = this.line.slice(0, this.#ply);
    const created = await connection.request({
      type: "create",
      game: this.state.game,
      opponent,
      moves,
      seat: turnAfter(moves.length),
    });
    const here = new URL(location.href);
    here.searchParams.set("ply", String(this.#onMainLine ? this.#ply : 0));
    history.replaceState(null, "", here);
    go(`match/${created.match}`);
  }
}
