// A ladder's standings and crosstable, kept fresh while it runs.

import { link } from "../core/address.js";
import { api } from "../core/api.js";
import { every, h, redraw } from "../core/dom.js";
import { Problem } from "../core/problems.js";
import { entrantName } from "../core/words.js";

const REFRESH_MS = 3000;
// The crosstable grows as the square of the bots. Past this many, a browser would stall on drawing it.
const MOST_RIVALS = 60;
const BY_RIVAL =
  "The numbered columns, at the far right, have each bot's wins, draws and losses against each other, and lead to those matches.";
const BY_NAME =
  "There are too many bots to show each pairing. A bot's wins, draws and losses lead to its matches.";

/** @param {Visit} visit */
export default async function ladderPage({ query, signal, setTitle }) {
  const name = query.get("name");
  if (!name) throw new Problem("This link names no ladder. Choose one under Ladders.");
  setTitle(name);
  const results = h("div", { class: "card scroller", tabindex: 0, role: "group", "aria-label": "Results" });
  const summary = h("span", { class: "quiet" });
  const about = h("p", { class: "quiet" });
  const refresh = async () => {
    /** @type {Ladder} */
    const ladder = await api("ladder", { name });
    summary.textContent = `${ladder.matches} matches, ${ladder.distinct_matches} distinct`;
    about.textContent = `Elo with 95% intervals. ${ladder.standings.length > MOST_RIVALS ? BY_NAME : BY_RIVAL}`;
    redraw(results, JSON.stringify(ladder), () => [table(ladder)]);
  };
  await refresh();
  every(() => refresh().catch(() => {}), REFRESH_MS, signal);
  const heading = h("div", { class: "heading" }, h("h1", {}, name), summary);
  return h("div", { class: "wide stack loose" }, heading, results, about);
}

/** @param {Ladder} ladder */
function table({ name: ladder, standings, crosstable }) {
  const rivals = standings.length > MOST_RIVALS ? [] : standings;
  const labels = [
    "#",
    "Bot",
    "Elo",
    "W–D–L",
    "Forfeits",
    "ms a move",
    ...rivals.map((_, index) => String(index + 1)),
  ];
  const rows = standings.map(
    ({ name, elo, error, wins, draws, losses, forfeits, ms_per_move: ms }, index) => {
      const against = rivals.map(({ name: rival }) => {
        const counts = Object.hasOwn(crosstable[name], rival) && crosstable[name][rival];
        return (
          counts && h("a", { href: link("history", { ladder, entrant: name, rival }) }, counts.join("–"))
        );
      });
      const tally = `${wins}–${draws}–${losses}`;
      const rating = h("strong", {}, `${Math.round(elo)} ± ${Math.round(error)}`);
      const cells = [
        String(index + 1),
        h("bdi", {}, entrantName(name)),
        rating,
        rivals.length ? tally : h("a", { href: link("history", { ladder, entrant: name }) }, tally),
        String(forfeits),
        String(ms),
        ...against,
      ];
      return h("tr", {}, ...cells.map((cell) => h("td", {}, cell)));
    },
  );
  const head = h("tr", {}, ...labels.map((label) => h("th", { scope: "col" }, label)));
  return h("table", { class: "crosstable" }, h("thead", {}, head), h("tbody", {}, ...rows));
}
