// What a visitor can do in a match, other than move.

import { link } from "../core/address.js";
import { connection } from "../core/connection.js";
import { button, h } from "../core/dom.js";
import { attempt } from "../core/notices.js";
import { turnAfter } from "../core/rules.js";
import { nameAt } from "../core/words.js";

const SECOND_THOUGHTS_MS = 3000;
const ASKS = { draw: "offers a draw", takeback: "asks for a takeback", rematch: "wants a rematch" };

/** @param {State} state @param {string} label @param {string} type @param {string} [style] @param {object} [more] */
export function commandButton(state, label, type, style = "", more = {}) {
  return button(
    label,
    attempt(() => connection.request({ type, match: state.match, ...more })),
    style,
  );
}

/** @param {State} state @param {Seat | null} seat @returns {Child[]} */
export function controlsFor(state, seat) {
  if (state.status === "waiting") return waiting(state, seat);
  if (state.status !== "playing") return finished(state, seat);
  return seat ? playing(state, seat) : [];
}

/** @param {State} state @param {Seat | null} seat @returns {Child[]} */
function waiting(state, seat) {
  if (seat) return [commandButton(state, "Cancel", "abort")];
  if (!state.challenged) return [commandButton(state, "Join the match", "join", "primary")];
  if (state.challenged !== connection.player?.name) return [];
  return [commandButton(state, "Accept", "join", "primary"), commandButton(state, "Decline", "abort")];
}

/** @param {State} state @param {Seat} seat @returns {Child[]} */
function playing(state, seat) {
  const played = state.moves.length - (state.set_plies ?? 0);
  const bot = state.players.some((player) => player?.engine);
  const hasMoved = played > (turnAfter(state.moves.length) === seat ? 1 : 0);
  return [
    ((bot ? played > 0 : hasMoved) || state.offers?.takeback) && offer(state, seat, "takeback", "Take back"),
    ((!bot && played >= 2) || state.offers?.draw) && offer(state, seat, "draw", "Offer a draw"),
    played < 2 ? commandButton(state, "Abort", "abort") : resignButton(state),
  ];
}

/** @param {State} state @param {Seat | null} seat @returns {Child[]} */
function finished(state, seat) {
  const anchor = (/** @type {string} */ label, /** @type {string} */ path, style = "") =>
    h("a", { class: `button ${style}`, href: link(path) }, label);
  const full = state.players.every(Boolean);
  return [
    state.next && anchor(full ? "Go to the rematch" : "Go to the match", `match/${state.next}`, "primary"),
    !state.next && full && seat && offer(state, seat, "rematch", "Rematch", "primary"),
    state.moves.length > 0 && anchor("Replay and analyse", `replay/${state.match}`),
    anchor("New match", ""),
  ];
}

/** The button that makes an offer, or what can be done about one that stands. @param {State} state @param {Seat} seat @param {OfferKind} kind @param {string} label */
function offer(state, seat, kind, label, style = "") {
  const offerer = state.offers?.[kind];
  if (!offerer) return commandButton(state, label, kind, style);
  const refuse = commandButton(state, offerer === seat ? "Withdraw" : "Decline", kind, "", { accept: false });
  const text = offerer === seat ? `You have offered a ${kind}.` : offerText(state, kind, offerer);
  return h(
    "div",
    { class: "offer" },
    h("span", {}, text),
    h(
      "div",
      { class: "row tight" },
      offerer !== seat && commandButton(state, "Accept", kind, "primary"),
      refuse,
    ),
  );
}

/** @param {State} state @param {OfferKind} kind @param {Seat} seat */
export const offerText = (state, kind, seat) => `${nameAt(state, seat)} ${ASKS[kind]}.`;

/** Resigning takes two presses, so that a stray one loses nothing. @param {State} state */
function resignButton(state) {
  const resign = attempt(() => connection.request({ type: "resign", match: state.match }));
  const arm = (/** @type {boolean} */ armed) => {
    element.className = armed ? "danger" : "";
    element.textContent = armed ? "Really resign?" : "Resign";
  };
  const element = button("Resign", () => {
    if (element.className) return resign();
    arm(true);
    return setTimeout(arm, SECOND_THOUGHTS_MS, false);
  });
  return element;
}
