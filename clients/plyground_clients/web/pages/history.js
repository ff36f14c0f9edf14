// Stored matches. The filters and the page are in the address.

import { api, go, link } from "../core/address.js";
import { connection } from "../core/connection.js";
import { field, form, h, select, setTitle } from "../core/dom.js";
import { GAME_TITLES } from "../core/rules.js";
import { matchCard } from "../parts/players.js";

const PAGE_SIZE = 12;

/** @param {Visit} visit */
export async function historyPage({ query }) {
  setTitle("History");
  await connection.ready();
  const filters = Object.fromEntries(
    ["player", "game", "result", "against", "ladder", "entrant", "rival"].map((key) => [
      key,
      query.get(key) ?? "",
    ]),
  );
  const list = await matchList(filters, query.get("before") ?? "").catch((error) =>
    h("p", { class: "hint" }, error.message),
  );
  const mine = h(
    "a",
    { class: "button", href: link("history", { ...filters, player: connection.player?.name ?? "" }) },
    "My matches",
  );
  return h(
    "div",
    { class: "wide stack loose" },
    h("div", { class: "heading" }, h("h1", {}, "History"), mine),
    filters.ladder
      ? h("a", { href: link("ladder", { name: filters.ladder }) }, `From the ladder ${filters.ladder}`)
      : filterForm(filters),
    list,
  );
}

/** One page of finished matches, with links to the others. @param {Record<string, string>} filters */
export async function matchList(filters, before = "") {
  /** @type {{matches: State[], next: number | null}} */
  const page = await api("matches", { ...filters, status: "over", before, limit: String(PAGE_SIZE) });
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

/** @param {Record<string, string>} filters */
function filterForm(filters) {
  const player = h("input", { value: filters.player, maxlength: 64, placeholder: "Anyone", dir: "auto" });
  const [win, loss] = filters.player ? ["Won", "Lost"] : ["First player won", "Second player won"];
  const choices = {
    game: select({ "": "Any", ...GAME_TITLES }, filters.game),
    result: select({ "": "Any", win, draw: "Drawn", loss }, filters.result),
    against: select({ "": "Anyone", person: "A person", bot: "A bot" }, filters.against),
  };
  const { game, result, against } = choices;
  const apply = () =>
    go(
      link("history", {
        player: player.value.trim(),
        game: game.value,
        result: result.value,
        against: against.value,
      }),
    );
  return form(
    apply,
    field("Player", player),
    field("Game", game),
    field("Result", result),
    field("Against", against),
    h("button", { class: "primary" }, "Filter"),
  );
}
