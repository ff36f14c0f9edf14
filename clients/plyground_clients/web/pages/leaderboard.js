// The best people and the best bots at a game.

import { link } from "../core/address.js";
import { api } from "../core/api.js";
import { h, segments } from "../core/dom.js";
import { go } from "../core/navigation.js";
import { GAME_TITLES, gameIn } from "../core/rules.js";
import { recall } from "../core/storage.js";
import { ratingText } from "../core/words.js";
import { playerName } from "../parts/players.js";

/** @param {Visit} visit */
export default async function leaderboardPage({ query, setQuery, setTitle }) {
  setTitle("Leaders");
  const game = gameIn((query.get("game") ?? recall("game")).split(":")[0]);
  setQuery({ game });
  /** @type {{people: Standing[], bots: Standing[]}} */
  const { people, bots } = await api("leaderboard", { game });
  const games = segments("Game", GAME_TITLES, game, (value) => go(link("leaderboard", { game: value })));
  return h(
    "div",
    { class: "wide stack loose" },
    h("div", { class: "heading" }, h("h1", {}, "Leaders"), games),
    h(
      "div",
      { class: "cards two results" },
      leaders("People", people, "Nobody yet. Take a name and play a rated match."),
      leaders("Bots", bots, "No bot has played a rated match yet."),
    ),
    h(
      "p",
      { class: "quiet" },
      "Ratings are Glicko-2. A question mark means too few matches to be sure; those come last.",
    ),
  );
}

/** @param {string} title @param {Standing[]} standings @param {string} ifNone */
function leaders(title, standings, ifNone) {
  const head = ["#", "Name", "Rating", "W–D–L"].map((label) => h("th", { scope: "col" }, label));
  const rows = standings.map((each, index) => {
    const cells = [
      String(index + 1),
      playerName(each.player),
      h("strong", {}, ratingText(each, each.rating)),
      record(each),
    ];
    return h("tr", {}, ...cells.map((cell) => h("td", {}, cell)));
  });
  const table = h(
    "table",
    { class: "leaders" },
    h("thead", {}, h("tr", {}, ...head)),
    h("tbody", {}, ...rows),
  );
  return h(
    "section",
    { class: "card stack" },
    h("h2", {}, title),
    rows.length ? table : h("p", { class: "quiet" }, ifNone),
  );
}

/** @param {Standing} standing */
const record = ({ wins, draws, losses }) => `${wins}–${draws}–${losses}`;
