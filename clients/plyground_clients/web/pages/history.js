// Stored matches. The filters and the page are in the address.

import { api, go, link } from "../core/address.js";
import { connection } from "../core/connection.js";
import { field, form, h, select, setTitle } from "../core/dom.js";
import { GAME_TITLES } from "../core/rules.js";
import { capital } from "../core/words.js";
import { matchCard } from "../parts/players.js";

const PAGE_SIZE = 12;
const MAIN = ["player", "game", "result", "against"];
const MORE = ["bot", "opening", "since", "until", "ladder", "source"];
const FILTERS = [...MAIN, ...MORE, "entrant", "rival"];

/** @param {Visit} visit */
export async function historyPage({ query }) {
  setTitle("History");
  await connection.ready();
  const filters = Object.fromEntries(FILTERS.map((key) => [key, query.get(key) ?? ""]));
  const list = await matchList(filters, query.get("before") ?? "").catch((error) =>
    h("p", { class: "hint" }, error.message),
  );
  const player = connection.player?.name ?? "";
  const shortcuts = Object.entries({
    "My matches": link("history", { player }),
    "My losses": link("history", { player, result: "loss" }),
    "Open or explore": link("open"),
  }).map(([label, href]) => h("a", { class: "button", href }, label));
  return h(
    "div",
    { class: "wide stack loose" },
    h("div", { class: "heading" }, h("h1", {}, "History"), h("div", { class: "row" }, ...shortcuts)),
    filters.entrant
      ? h("a", { href: link("ladder", { name: filters.ladder }) }, `From the ladder ${filters.ladder}`)
      : filterForm(filters),
    list,
  );
}

/** One page of finished matches, with links to the others. @param {Record<string, string>} filters */
export async function matchList(filters, before = "") {
  const query = {
    ...filters,
    since: localMoment(filters.since, "00:00"),
    until: localMoment(filters.until, "23:59:59.999"),
    status: filters.source === "import" ? "finished" : "over",
  };
  /** @type {{matches: State[], next: number | string | null}} */
  const page = { matches: [], next: before };
  // An answer can be short, since the server looks at only so many matches for each.
  while (page.matches.length < PAGE_SIZE && page.next !== null) {
    const part = await api("matches", {
      ...query,
      before: String(page.next),
      limit: String(PAGE_SIZE - page.matches.length),
    });
    page.matches.push(...part.matches);
    page.next = part.next;
  }
  const pageLink = (/** @type {string} */ label, /** @type {string} */ from) =>
    h("a", { class: "button", href: link("history", { ...filters, before: from }) }, label);
  return h(
    "div",
    { class: "stack loose" },
    page.matches.length
      ? h("div", { class: "match-cards" }, ...page.matches.map(matchCard))
      : h("p", { class: "quiet" }, "No finished match fits."),
    h(
      "div",
      { class: "row" },
      before && pageLink("Newest", ""),
      page.next !== null && pageLink("Older", String(page.next)),
    ),
  );
}

/** The server counts days in UTC, and a visitor where they are. @param {string | undefined} day @param {string} time */
const localMoment = (day, time) => (day && new Date(`${day}T${time}`).toJSON()) ?? day ?? "";

/** @param {Record<string, string>} filters */
function filterForm(filters) {
  const input = (/** @type {string} */ key, attributes = {}) =>
    h("input", { value: filters[key], maxlength: 200, placeholder: "Any", dir: "auto", ...attributes });
  const [win, loss] =
    filters.player || filters.bot ? ["Won", "Lost"] : ["First player won", "Second player won"];
  /** @type {Record<string, HTMLInputElement | HTMLSelectElement>} */
  const controls = {
    player: input("player", { placeholder: "Anyone" }),
    game: select({ "": "Any", ...GAME_TITLES }, filters.game),
    result: select({ "": "Any", win, draw: "Drawn", loss }, filters.result),
    against: select({ "": "Anyone", person: "A person", bot: "A bot" }, filters.against),
    bot: input("bot"),
    opening: input("opening", { placeholder: "4453", inputmode: "numeric" }),
    since: input("since", { type: "date" }),
    until: input("until", { type: "date" }),
    ladder: input("ladder"),
    source: select(
      { "": "Any", server: "Played here", ladder: "Ladders", import: "Imported" },
      filters.source,
    ),
  };
  const fields = (/** @type {string[]} */ keys) => keys.map((key) => field(capital(key), controls[key]));
  const chosen = () => Object.entries(controls).map(([key, control]) => [key, control.value.trim()]);
  return form(
    () => go(link("history", Object.fromEntries(chosen()))),
    ...fields(MAIN),
    h("button", { class: "primary" }, "Filter"),
    h(
      "details",
      { class: "more", open: MORE.some((key) => filters[key]) },
      h("summary", {}, "More"),
      h("div", { class: "row" }, ...fields(MORE)),
    ),
  );
}
