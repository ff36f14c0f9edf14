// The ladders of this server.

import { link } from "../core/address.js";
import { api } from "../core/api.js";
import { h } from "../core/dom.js";

/** @param {Visit} visit */
export default async function laddersPage({ setTitle }) {
  setTitle("Ladders");
  /** @type {{ladders: string[]}} */
  const { ladders } = await api("ladders");
  const about =
    "In a ladder, bots play each other from the same openings, in both seats, and are rated by the results. Every match can be replayed.";
  const entries = ladders.map((name) =>
    h(
      "a",
      { class: "card ladder-link", href: link("ladder", { name }) },
      h("strong", {}, name),
      "Standings ›",
    ),
  );
  const none = h(
    "p",
    { class: "card" },
    "No ladder has been played on this server yet. Whoever runs it can start one.",
  );
  return h(
    "div",
    { class: "narrow stack loose" },
    h("h1", {}, "Ladders"),
    h("p", { class: "quiet" }, about),
    h("div", { class: "stack" }, ...(entries.length ? entries : [none])),
  );
}
