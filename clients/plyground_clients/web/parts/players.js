// Players and matches as they appear in lists and beside a board.

import { link } from "../core/address.js";
import { connection } from "../core/connection.js";
import { h } from "../core/dom.js";
import { GAMES } from "../core/rules.js";
import { clockName, dateText, ratingText, shownName, statusText } from "../core/words.js";
import { Board, token } from "./board.js";

/** A name, marked if it is a bot's: anyone may call themselves "Expert". @param {Player} player @param {boolean} [linked] */
export function playerName(player, linked = true) {
  const name = h("bdi", { class: "name" }, shownName(player));
  const tag = player.bot && h("span", { class: "tag" }, "bot");
  const hasPage = linked && (!player.bot || player.bot === "remote");
  return h(
    hasPage ? "a" : "span",
    { class: "who", title: player.bot, href: hasPage && link("player", { name: player.name }) },
    name,
    tag,
  );
}

/** A seat's piece, name and rating. @param {State} state @param {Seat} seat @param {boolean} [linked] */
export function seatLabel(state, seat, linked = true) {
  const player = state.players[seat - 1];
  const rating = state.rated && state.ratings?.[seat - 1];
  const change = rating ? rating.change : undefined;
  return h(
    "span",
    { class: "seat" },
    token(state.game, seat),
    player
      ? playerName(player, linked && !state.imported)
      : h("bdi", { class: "name quiet" }, state.challenged ?? "Empty seat"),
    rating && h("span", { class: "quiet rating" }, ratingText(rating, rating.value)),
    change !== undefined &&
      h("span", { class: change < 0 ? "loss" : "win" }, `${change < 0 ? "−" : "+"}${Math.abs(change)}`),
  );
}

/** A small board with its players, which leads to the match or its replay. @param {State} state */
export function matchCard(state) {
  const board = new Board(state.game);
  board.show(state.moves);
  const ownSeat = connection.seatIn(state);
  const finished = state.status === "over" || state.status === "aborted";
  const about = `${GAMES[state.game].title} · ${finished ? dateText(state.created_ms) : clockName(state.clock)}${state.imported ? " · imported" : ""}`;
  return h(
    "a",
    {
      class: "match-card",
      href: link(`${finished ? "replay" : "match"}/${state.match}`),
      "data-key": state.match,
    },
    board.element,
    h(
      "span",
      { class: "stack" },
      seatLabel(state, 1, false),
      seatLabel(state, 2, false),
      h("strong", { class: ownSeat && state.turn === ownSeat ? "accent" : "" }, statusText(state, ownSeat)),
      h("small", { class: "quiet" }, about),
    ),
  );
}
