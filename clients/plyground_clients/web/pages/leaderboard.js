// The leaderboards, and each player's page.

import { api, go, link } from "../core/address.js";
import { connection } from "../core/connection.js";
import { button, h, segments, setTitle } from "../core/dom.js";
import { attempt } from "../core/notices.js";
import { GAME_TITLES, gameOr } from "../core/rules.js";
import { recall } from "../core/storage.js";
import { dateText, ratingText } from "../core/words.js";
import { playerName } from "../parts/players.js";
import { matchList } from "./history.js";

/** @param {Visit} visit */
export async function leaderboardPage({ query }) {
  setTitle("Leaders");
  const game = gameOr(query.get("game") ?? recall("game"));
  /** @type {{people: Standing[], bots: Standing[]}} */
  const { people, bots } = await api("leaderboard", { game });
  /** @type {string[]} */
  const ladders = (await api("ladders")).ladders;
  const ladderLinks = ladders.map((name) =>
    h("a", { class: "button", href: link("ladder", { name }) }, name),
  );
  const games = segments("Game", GAME_TITLES, game, (value) => go(link("leaderboard", { game: value })));
  return h(
    "div",
    { class: "wide stack loose" },
    h("div", { class: "heading" }, h("h1", {}, "Leaders"), games),
    h(
      "div",
      { class: "cards two" },
      leaders("People", people, "Nobody yet. Take a name and play a rated match."),
      leaders("Bots", bots, "No bot has played a rated match yet."),
    ),
    h(
      "p",
      { class: "quiet" },
      "Ratings are Glicko-2. A question mark means too few matches to be sure; those come last.",
    ),
    ladders.length > 0 && h("h2", {}, "Bot ladders"),
    h("div", { class: "row" }, ...ladderLinks),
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

/** @param {Visit} visit */
export async function playerPage({ query }) {
  await connection.ready();
  /** @type {Profile} */
  const {
    player,
    created_ms: createdMs,
    banned,
    standings,
  } = await api("player", { name: query.get("name") || (connection.player?.name ?? "") });
  setTitle(player.name);
  const challengeable = !banned && player.name !== connection.player?.name;
  const cards = Object.entries(GAME_TITLES).map(([game, title]) => {
    const standing = standings.find((each) => each.game === game);
    const challenge = attempt(async () =>
      go(`match/${(await connection.request({ type: "create", game, challenge: player.name })).match}`),
    );
    return h(
      "section",
      { class: "card stack" },
      h("h2", {}, title),
      h("p", { class: "figure" }, standing ? ratingText(standing, standing.rating) : "Unrated"),
      h(
        "p",
        { class: "quiet" },
        standing
          ? `${standing.wins} won, ${standing.draws} drawn, ${standing.losses} lost`
          : "No rated match yet",
      ),
      challengeable && button(`Challenge at ${title}`, challenge),
    );
  });
  return h(
    "div",
    { class: "wide stack loose" },
    h(
      "div",
      { class: "heading" },
      h("h1", {}, h("bdi", {}, player.name)),
      h("span", { class: "quiet" }, banned ? "Banned" : `Here since ${dateText(createdMs)}`),
    ),
    h("div", { class: "cards two" }, ...cards),
    h("h2", {}, "Matches"),
    await matchList({ player: player.name }),
  );
}
