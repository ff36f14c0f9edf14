// A ladder's standings and crosstable, kept fresh while it runs.

import { api, link } from "../core/address.js";
import { every, fill, h, setTitle } from "../core/dom.js";

const REFRESH_MS = 3000;

/** @param {Visit} visit */
export async function ladderPage({ query, signal }) {
  const name = query.get("name") ?? "";
  setTitle(name);
  const results = h("div", { class: "card scroller", tabindex: 0, role: "group", "aria-label": "Results" });
  const summary = h("span", { class: "quiet" });
  let shown = "";
  const refresh = async () => {
    /** @type {Ladder} */
    const ladder = await api("ladder", { name });
    if (shown === (shown = JSON.stringify(ladder))) return;
    summary.textContent = `${ladder.matches} matches, ${ladder.distinct_matches} distinct`;
    fill(results, table(ladder));
  };
  await refresh();
  every(() => refresh().catch(() => {}), REFRESH_MS, signal);
  const about =
    "Elo with 95% intervals. A cell is the row's wins, draws and losses, and leads to those matches.";
  const heading = h("div", { class: "heading" }, h("h1", {}, name), summary);
  return h("div", { class: "wide stack loose" }, heading, results, h("p", { class: "quiet" }, about));
}

/** @param {Ladder} ladder */
function table({ name: ladder, standings, crosstable }) {
  const labels = [
    "#",
    "Bot",
    "Elo",
    "W–D–L",
    "Forfeits",
    "ms a move",
    ...standings.map((_, index) => String(index + 1)),
  ];
  const rows = standings.map(
    ({ name, elo, error, wins, draws, losses, forfeits, ms_per_move: ms }, index) => {
      const against = standings.map(({ name: rival }) => {
        const counts = Object.hasOwn(crosstable[name], rival) && crosstable[name][rival];
        return (
          counts && h("a", { href: link("history", { ladder, entrant: name, rival }) }, counts.join("–"))
        );
      });
      const rating = h("strong", {}, `${Math.round(elo)} ± ${Math.round(error)}`);
      const cells = [
        String(index + 1),
        h("bdi", {}, name),
        rating,
        `${wins}–${draws}–${losses}`,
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
