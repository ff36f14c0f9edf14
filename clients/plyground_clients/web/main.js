// Starts the page: the connection, the header, and the page that the address asks for.

import { go, link, onNavigation, route } from "./core/address.js";
import { connection } from "./core/connection.js";
import { button, byId, fill, h, setTitle } from "./core/dom.js";
import { attempt, toast } from "./core/notices.js";
import { applyTheme } from "./core/theme.js";
import { terms } from "./core/words.js";
import { offerText } from "./parts/match-controls.js";
import { acceptMatches } from "./parts/pasted.js";
import { accountPage } from "./pages/account.js";
import { historyPage } from "./pages/history.js";
import { homePage } from "./pages/home.js";
import { leaderboardPage, playerPage } from "./pages/ratings.js";
import { ladderPage } from "./pages/ladder.js";
import { learnPage } from "./pages/learn.js";
import { matchPage } from "./pages/match.js";
import { openPage } from "./pages/open.js";
import { replayPage } from "./pages/replay.js";

/** @type {Record<string, (visit: Visit) => Node | Promise<Node>>} */
const PAGES = {
  "": homePage,
  match: matchPage,
  replay: replayPage,
  history: historyPage,
  open: openPage,
  leaderboard: leaderboardPage,
  player: playerPage,
  learn: learnPage,
  ladder: ladderPage,
  account: accountPage,
};
const forever = new AbortController().signal;
let leaving = new AbortController();

/** @param {boolean} moveFocus */
async function showPage(moveFocus) {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const { page, id } = route();
  const main = byId("page");
  let content;
  try {
    content = await PAGES[page]({ id, query: new URLSearchParams(location.search), signal });
  } catch (error) {
    content = failure(error instanceof Error ? error.message : String(error));
  }
  if (signal.aborted) return;
  fill(main, content);
  for (const anchor of document.querySelectorAll(".top a")) {
    anchor.ariaCurrent =
      anchor instanceof HTMLAnchorElement && anchor.pathname === location.pathname ? "page" : null;
  }
  if (moveFocus) {
    main.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
}

/** @param {string} message */
function failure(message) {
  setTitle("Not available");
  return h(
    "section",
    { class: "narrow card" },
    h("h1", {}, "That did not work"),
    h("p", {}, message),
    h("a", { href: link("") }, "Back to the start"),
  );
}

function showConnection() {
  const me = byId("me");
  const name = connection.player?.guest ? "Guest" : (connection.player?.name ?? "Account");
  me.dataset.connection = connection.online ? "online" : "offline";
  me.ariaLabel = `${name}: your account. ${connection.online ? "Connected" : "Not connected"}.`;
  fill(me, h("span", { class: "light" }), h("bdi", {}, name));
  byId("connection").textContent = connection.trouble;
}

/** Each challenge, or offer of a rematch, is a toast for as long as it stands. @type {Map<string, HTMLElement>} */
const challenges = new Map();

/** @param {State} state @param {State | undefined} before */
function mentionElsewhere(state, before) {
  challenges.get(state.match)?.remove();
  challenges.delete(state.match);
  if (route().page === "match" && route().id === state.match) return;
  const { match } = state;
  if (state.status === "waiting" && state.challenged === connection.player?.name) {
    const accept = attempt(() =>
      connection.request({ type: "join", match }).then(() => go(`match/${match}`)),
    );
    const decline = attempt(() => connection.request({ type: "abort", match }));
    const challenger = h("bdi", {}, state.players.find(Boolean)?.name);
    const text = h("span", {}, challenger, ` challenges you: ${terms(state)}`);
    challenges.set(match, toast([text, button("Accept", accept, "primary"), button("Decline", decline)], 0));
  } else if (
    before?.status === "waiting" &&
    before.challenged !== connection.player?.name &&
    state.status === "playing"
  ) {
    invite("Your match has begun.", "Play", match);
  } else if (state.next && state.players.every(Boolean) && connection.seatIn(state)) {
    invite("Your rematch has begun.", "Play", state.next);
  } else if (state.offers?.rematch && state.offers.rematch !== connection.seatIn(state)) {
    challenges.set(match, invite(offerText(state, "rematch", state.offers.rematch), "Answer", match));
  }
}

/** @param {string} text @param {string} label @param {string} match */
function invite(text, label, match) {
  return toast([text, h("a", { class: "button primary", href: link(`match/${match}`) }, label)], 30_000);
}

/** The shell's links are relative, and a browser resolves those against whatever the address has become. */
function pinLinks() {
  for (const element of document.querySelectorAll("a, link[rel=icon]")) {
    element.setAttribute("href", /** @type {HTMLAnchorElement} */ (element).href);
  }
}

pinLinks();
applyTheme();
acceptMatches();
connection.on("status", showConnection, forever);
connection.on("own", ({ state, before }) => mentionElsewhere(state, before), forever);
connection.on("notice", (message) => toast([message], 15_000), forever);
connection.on("identity", () => showPage(false), forever);
connection.start();
onNavigation(() => showPage(true));
showPage(false);
