// A live match. Players and watchers get the same view.

import { go } from "../core/address.js";
import { connection } from "../core/connection.js";
import { every, fill, h, onKey, setTitle } from "../core/dom.js";
import { announce, sound, toast } from "../core/notices.js";
import { recall, remember } from "../core/storage.js";
import { capital, clockText, moveText, nameAt, statusText, terms } from "../core/words.js";
import { Board } from "../parts/board.js";
import { commandButton, controlsFor, offerText } from "../parts/match-controls.js";
import { moveList, showMoves } from "../parts/moves.js";
import { seatLabel } from "../parts/players.js";
import { sharePanel } from "../parts/share.js";

const TICK_MS = 100;
const LOW_MS = 10_000;
/** @type {Seat[]} */
const SEATS = [1, 2];

/** @param {Visit} visit */
export async function matchPage({ id, signal }) {
  const watch = { type: "watch", match: id };
  signal.addEventListener("abort", () => connection.tell({ type: "unwatch", match: id }));
  const view = new MatchView(await connection.request(watch));
  connection.on("state", (state) => state.match === id && view.update(state), signal);
  connection.on(
    "presence",
    (presence) => presence.match === id && view.updatePresence(presence.claim_in_ms),
    signal,
  );
  const resync = () => {
    view.updatePresence([null, null]); // The server will say so again if someone is still away.
    connection.tell(watch);
  };
  connection.on("sync", resync, signal);
  onKey((key) => view.board.press(key), signal);
  every(() => view.tick(), TICK_MS, signal);
  // Nobody should be paired with someone who has wandered off to another page.
  signal.addEventListener(
    "abort",
    () => view.state.seeking && view.seat && connection.tell({ type: "abort", match: id }),
  );
  return view.element;
}

class MatchView {
  #receivedAt = 0;
  /** When each absent player's match can be claimed. @type {(number | null)[]} */
  #claimableAt = [null, null];
  /** Our move, drawn before the server has answered. @type {number | null} */
  #pending = null;
  #names = SEATS.map(() => h("span", { class: "grow" }));
  #away = SEATS.map(() => h("span", { class: "tag warning", hidden: true }, "away"));
  #clocks = SEATS.map(() => h("span", { class: "clock", role: "timer" }));
  #bars = SEATS.map((_, index) =>
    h("div", { class: "bar" }, this.#names[index], this.#away[index], this.#clocks[index]),
  );
  #status = h("h1", { class: "status" });
  #terms = h("span", { class: "quiet grow" });
  #countdown = h("p", { class: "hint" });
  #claim = h("div", { class: "row" });
  #invitation = h("div");
  #controls = h("div", { class: "row controls" });
  #moves = moveList();

  /** @param {State} state */
  constructor(state) {
    this.state = state;
    /** @type {Seat | null} */
    this.seat = null;
    this.board = new Board(state.game, (move) => this.#play(move));
    const panel = h(
      "section",
      { class: "panel card" },
      this.#status,
      this.#countdown,
      this.#claim,
      this.#invitation,
      this.#controls,
    );
    panel.append(this.#moves, h("div", { class: "row small" }, this.#terms, soundSwitch()));
    this.element = h("div", { class: `table ${state.game}` }, ...this.#bars, this.board.element, panel);
    this.update(state);
  }

  /** @param {State} state */
  update(state) {
    const before = this.state;
    if (state.version < before.version) return;
    this.state = state;
    this.seat ??= connection.seatIn(state);
    this.#receivedAt = performance.now();
    if (String(state.moves) !== String(before.moves) || state.status !== "playing") this.#pending = null;
    this.#draw();
    if (state.version > before.version) this.#tell(before);
    if (state.next && !before.next && this.seat)
      go(`match/${state.next}`, { replace: state.players.includes(null) });
  }

  /** @param {(number | null)[]} claimInMs */
  updatePresence(claimInMs) {
    SEATS.forEach((seat, index) => {
      const changed = (claimInMs[index] === null) !== (this.#claimableAt[index] === null);
      if (changed && seat !== this.seat)
        announce(`${nameAt(this.state, seat)} ${claimInMs[index] === null ? "is back" : "has left"}.`);
    });
    this.#claimableAt = claimInMs.map((ms) => (ms === null ? null : performance.now() + ms));
    this.tick();
  }

  /** Draw what changes with time alone. */
  tick() {
    const { clock, status } = this.state;
    const elapsedMs = performance.now() - this.#receivedAt;
    SEATS.forEach((seat, index) => {
      const leftMs = clock ? clock.remaining_ms[index] - (clock.running === seat ? elapsedMs : 0) : Infinity;
      this.#clocks[index].textContent = clock ? clockText(leftMs) : "";
      this.#clocks[index].classList.toggle("low", leftMs < LOW_MS);
      this.#away[index].hidden = status !== "playing" || this.#claimableAt[index] === null;
    });
    const claimableAt = this.seat && status === "playing" ? this.#claimableAt[2 - this.seat] : null;
    const claimInMs = claimableAt === null ? null : claimableAt - performance.now();
    const claimable = claimInMs !== null && claimInMs <= 0;
    const remedy =
      this.state.moves.length - (this.state.set_plies ?? 0) < 2 ? "call it off" : "claim the win";
    if (claimable !== this.#claim.hasChildNodes())
      fill(this.#claim, claimable && commandButton(this.state, capital(remedy), "claim", "primary"));
    this.#countdown.textContent = countdownText(
      remedy,
      claimInMs,
      clock?.first_move_ms ? clock.first_move_ms - elapsedMs : null,
    );
  }

  #draw() {
    const { state, seat } = this;
    const status = statusText(state, seat);
    setTitle(status);
    this.#status.textContent = status;
    this.#terms.textContent = terms(state) + (seat || state.status !== "playing" ? "" : " · watching");
    SEATS.forEach((each, index) => {
      fill(this.#names[index], seatLabel(state, each));
      this.#bars[index].className =
        `bar ${each === (seat ?? 1) ? "near" : "far"} ${state.turn === each ? "to-move" : ""}`;
    });
    const inviting = state.status === "waiting" && seat && !state.seeking && !state.challenged;
    this.element.classList.toggle("waiting", state.status === "waiting");
    if (Boolean(inviting) !== this.#invitation.hasChildNodes()) {
      fill(this.#invitation, inviting && sharePanel(`match/${state.match}`, "The link for your friend"));
    }
    fill(this.#controls, ...controlsFor(state, seat));
    showMoves(this.#moves, state.game, state.moves);
    this.#drawBoard();
    this.tick();
  }

  #drawBoard() {
    const { moves, turn, legal } = this.state;
    if (this.#pending) this.board.show([...moves, this.#pending]);
    else this.board.show(moves, { legal: this.seat && turn === this.seat ? legal : [] });
  }

  /** @param {number} move */
  async #play(move) {
    const { match, version } = this.state;
    this.#pending = move;
    this.#drawBoard();
    try {
      await connection.request({ type: "move", match, version, move });
    } catch (error) {
      this.#pending = null;
      this.#drawBoard();
      toast([error instanceof Error ? error.message : String(error)]);
    }
  }

  /** Tell a screen reader, and the speakers, what has changed. @param {State} before */
  #tell(before) {
    const { state, seat } = this;
    const gained = state.moves.length - before.moves.length;
    const said = [gained > 0 && moveText(state.game, state.moves), gained < 0 && "A move was taken back."];
    if (gained || state.status !== before.status) said.push(`${statusText(state, seat)}.`);
    for (const [kind, offerer] of /** @type {[OfferKind, Seat][]} */ (Object.entries(state.offers ?? {}))) {
      if (offerer !== seat && !before.offers?.[kind]) said.push(offerText(state, kind, offerer));
    }
    const nothingElse = !gained && state.status === before.status && !state.next;
    for (const kind of nothingElse ? Object.keys(before.offers ?? {}) : []) {
      if (!(kind in (state.offers ?? {}))) toast([`The ${kind} is off.`]);
    }
    if (said.some(Boolean)) announce(said.filter(Boolean).join(" "));
    if (state.status !== before.status)
      sound(state.status === "playing" ? "start" : seat && state.result?.winner === seat ? "win" : "end");
    else if (gained) sound("move");
  }
}

/** @param {string} remedy @param {number | null} claimInMs @param {number | null} firstMoveMs */
function countdownText(remedy, claimInMs, firstMoveMs) {
  const seconds = (/** @type {number} */ ms) => Math.max(0, Math.ceil(ms / 1000));
  if (claimInMs !== null)
    return `Your opponent has left.${claimInMs > 0 ? ` You can ${remedy} in ${seconds(claimInMs)} s.` : ""}`;
  return firstMoveMs === null ? "" : `${seconds(firstMoveMs)} s to make the first move.`;
}

function soundSwitch() {
  const onchange = () => {
    remember("sound", box.checked ? "on" : "off");
    sound("move");
  };
  const box = h("input", { type: "checkbox", checked: recall("sound") === "on", onchange });
  return h("label", { class: "check" }, box, "Sound");
}
