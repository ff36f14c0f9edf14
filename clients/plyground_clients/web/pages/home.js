// The start: play a bot, a friend or anyone, and see who is playing.

import { go } from "../core/address.js";
import { connection } from "../core/connection.js";
import { button, field, fill, form, h, segments, select, setTitle } from "../core/dom.js";
import { attempt } from "../core/notices.js";
import { GAME_TITLES, gameOr } from "../core/rules.js";
import { recall, remember } from "../core/storage.js";
import { terms } from "../core/words.js";
import { customBot, levels } from "../parts/bots.js";
import { matchCard, seatLabel } from "../parts/players.js";

const CLOCKS = { "1+0": "Bullet", "3+2": "Blitz", "10+5": "Rapid" };

/** @param {Visit} visit */
export async function homePage({ signal }) {
  setTitle("");
  const heading = h(
    "div",
    { class: "heading" },
    h("h1", {}, "Play"),
    segments("Game", GAME_TITLES, game(), (value) => remember("game", value)),
  );
  const cards = h("div", { class: "cards" }, await botCard(), friendCard(), anyoneCard());
  return h("div", { class: "home wide" }, heading, ownMatches(signal), cards, settings(), lobby(signal));
}

const game = () => gameOr(recall("game"));

/** @param {string} name such as 3+2 */
function timeControl(name) {
  const [minutes, increment] = name.split("+").map(Number);
  return name ? { initial_s: 60 * minutes, increment_s: increment } : undefined;
}

/** @param {object} command */
async function enter(command) {
  go(`match/${(await connection.request(command)).match}`);
}

/** @param {object} against */
function create(against) {
  const chosen = {
    clock: timeControl(recall("clock")),
    seat: { first: 1, second: 2 }[recall("seat")],
    rated: recall("rated") !== "no",
  };
  return enter({ type: "create", game: game(), ...chosen, ...against });
}

/** @param {string} title @param {string} about @param {Child[]} content */
const card = (title, about, ...content) =>
  h("section", { class: "card stack" }, h("h2", {}, title), h("p", { class: "quiet" }, about), ...content);

/** @param {string} label @param {Child} detail @param {() => Promise<unknown>} action */
const tile = (label, detail, action) =>
  h("button", { type: "button", class: "tile", onclick: attempt(action) }, h("strong", {}, label), detail);

async function botCard() {
  const named = Object.entries(await levels());
  const tiles = named.map(([level, label], rank) => {
    const pips = named.map((_, pip) => h("i", { class: pip <= rank ? "on" : "" }));
    return tile(label, h("span", { class: "pips" }, ...pips), () => create({ opponent: level }));
  });
  const custom = customBot((spec) => attempt(() => create({ opponent: spec }))());
  return card(
    "A bot",
    "The easy ones err as people do. The last never errs.",
    h("div", { class: "tiles" }, ...tiles),
    custom,
  );
}

function friendCard() {
  const name = h("input", { required: true, maxlength: 64, autocomplete: "off", dir: "auto" });
  const challenge = form(
    attempt(() => create({ challenge: name.value })),
    field("Or challenge by name", name),
    h("button", {}, "Challenge"),
  );
  return card(
    "A friend",
    "Send a link. Nobody has to sign up.",
    button(
      "Invite a friend",
      attempt(() => create({})),
      "primary large",
    ),
    challenge,
  );
}

function anyoneCard() {
  const seek = (/** @type {string} */ clock) => () =>
    enter({ type: "seek", game: game(), clock: timeControl(clock) });
  const tiles = Object.entries(CLOCKS).map(([clock, name]) => tile(clock, h("small", {}, name), seek(clock)));
  const open = button(
    "Post an open challenge",
    attempt(() => create({ public: true })),
  );
  return card(
    "Anyone",
    "Be paired by rating. Minutes each, plus seconds a move.",
    h("div", { class: "tiles" }, ...tiles),
    open,
  );
}

function settings() {
  const setting = (
    /** @type {string} */ label,
    /** @type {string} */ key,
    /** @type {Record<string, string>} */ choices,
  ) =>
    field(
      label,
      select(choices, recall(key), (value) => remember(key, value)),
    );
  const clocks = Object.fromEntries(Object.keys(CLOCKS).map((clock) => [clock, clock]));
  return h(
    "section",
    { class: "row settings", "aria-label": "For bots, friends and challenges" },
    setting("Clock", "clock", { "": "None", ...clocks }),
    setting("You move", "seat", { random: "At random", first: "First", second: "Second" }),
    setting("Rated", "rated", { yes: "Yes", no: "No" }),
  );
}

/** @param {AbortSignal} signal */
function ownMatches(signal) {
  const section = h("section");
  const show = () => {
    const cards = [...connection.own.values()].map(matchCard);
    fill(
      section,
      ...(cards.length ? [h("h2", {}, "Your matches"), h("div", { class: "match-cards" }, ...cards)] : []),
    );
  };
  connection.on("own", show, signal);
  show();
  return section;
}

/** @param {AbortSignal} signal */
function lobby(signal) {
  const [invitations, live] = [h("section"), h("div", { class: "match-cards" })];
  const online = h("span", { class: "quiet" });
  let shownInvitations = "";
  const show = (/** @type {Lobby} */ now) => {
    const open = now.invitations.filter((state) => !connection.seatIn(state));
    // Redrawn only when it changes, or a button could vanish in the middle of a click.
    if (shownInvitations !== (shownInvitations = open.map((state) => state.match + state.version).join())) {
      fill(invitations, open.length > 0 && h("h2", {}, "Open challenges"), ...open.map(invitationRow));
    }
    const others = now.live.filter((state) => !connection.seatIn(state));
    fill(
      live,
      ...(others.length
        ? others.map(matchCard)
        : [h("p", { class: "quiet" }, "Nobody else is playing just now.")]),
    );
    online.textContent = `${now.online} online`;
  };
  const follow = () => connection.tell({ type: "lobby" });
  connection.on("lobby", show, signal);
  connection.on("sync", follow, signal);
  signal.addEventListener("abort", () => connection.tell({ type: "lobby", follow: false }));
  if (connection.online && !signal.aborted) follow();
  return h(
    "div",
    { class: "stack loose" },
    invitations,
    h("section", {}, h("div", { class: "heading" }, h("h2", {}, "Live matches"), online), live),
  );
}

/** @param {State} state */
function invitationRow(state) {
  const accept = button(
    "Accept",
    attempt(() => enter({ type: "join", match: state.match })),
    "primary",
  );
  return h(
    "div",
    { class: "card row invitation" },
    seatLabel(state, state.players[0] ? 1 : 2),
    h("span", { class: "quiet grow" }, terms(state)),
    accept,
  );
}
