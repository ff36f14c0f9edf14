// One page of played matches, with links to the newer and the older ones.

import { link } from "../core/address.js";
import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { MatchCards } from "./cards.js";

const PAGE_SIZE = 12;

/** @param {Record<string, string>} filters @param {string} [before] @param {Record<string, string>} [inLinks] the filters as the history's address has them */
export async function matchList(filters, before = "", inLinks = filters) {
  const query = {
    ...filters,
    since: localMoment(filters.since, "00:00"),
    until: localMoment(filters.until, "23:59:59.999"),
    status: "played",
  };
  // The page before this one ends with the match that `before` names, so it begins one page newer than that.
  const [page, newer] = await Promise.all([
    fetchPage(query, "before", before),
    before && fetchPage(query, "after", before),
  ]);
  const pageLink = (/** @type {string} */ label, /** @type {string | null} */ from) =>
    h("a", { class: "button", href: link("history", { ...inLinks, before: from ?? "" }) }, label);
  return h(
    "div",
    { class: "stack loose results" },
    page.matches.length
      ? new MatchCards("", page.matches).element
      : h("p", { class: "quiet" }, "No finished match fits."),
    h(
      "nav",
      { class: "row", "aria-label": "More matches" },
      newer && newer.next !== null && pageLink("Newest", null),
      newer && pageLink("Newer", newer.next),
      page.next !== null && pageLink("Older", page.next),
    ),
  );
}

/** @param {Record<string, string>} query @param {"before" | "after"} direction @param {string} from */
async function fetchPage(query, direction, from) {
  /** @type {{matches: State[], next: string | null}} */
  const page = { matches: [], next: from };
  // An answer can be short, since the server looks at only so many matches for each.
  while (page.matches.length < PAGE_SIZE && page.next !== null) {
    const limit = String(PAGE_SIZE - page.matches.length);
    const part = await api("matches", { ...query, [direction]: page.next, limit });
    page.matches.push(...part.matches);
    page.next = part.next === null ? null : String(part.next);
  }
  return page;
}

/** The server counts days in UTC, and a visitor where they are. @param {string | undefined} day @param {string} time */
const localMoment = (day, time) => (day && new Date(`${day}T${time}`).toJSON()) ?? day ?? "";
