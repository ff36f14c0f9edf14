// Matches from elsewhere. The server reads them and stores nothing: a replay's address holds the whole match.

import { go, link } from "../core/address.js";
import { connection } from "../core/connection.js";
import { attempt, toast } from "../core/notices.js";
import { GAMES, gameOr, positionOf, turnAfter } from "../core/rules.js";

const MAX_FILE_BYTES = 4 * 1024 * 1024;
// What is left of a message's 16 KiB.
const MAX_SENT_BYTES = 15_000;
const SEATS = ["first", "second"];

/** Go to the replay of a text's first match. @param {string} text @param {{game?: string, base?: number}} [hints] */
export async function openText(text, hints = {}) {
  const linked = text.trim().match(/^https?:\S+\/(?:match|replay)\/([\w-]+)\S*$/);
  if (linked) return go(`replay/${linked[1]}`);
  const { records, faults, assumptions } = await connection.request({
    type: "records",
    text: start(text),
    ...hints,
  });
  if (!records.length) throw new Error(faults[0] ?? "There is no match in that.");
  go(addressOf(records[0]));
  for (const sentence of [...faults.slice(0, 1), ...assumptions])
    toast([sentence.replace(/ --.*/, "")], 8000);
  if (records.length > 1) toast(["This is the first match. `plyground import` stores them all."], 8000);
}

/** @param {File} file @param {{game?: string, base?: number}} [hints] */
export async function openFile(file, hints) {
  const bytes = new Uint8Array(await file.slice(0, MAX_FILE_BYTES).arrayBuffer());
  const wide =
    bytes[0] === 0xff || bytes[1] === 0 ? "utf-16le" : bytes[0] === 0xfe || !bytes[0] ? "utf-16be" : "";
  const text = new TextDecoder(wide || "utf-8").decode(bytes);
  await openText(
    text.includes("\ufffd") && !wide ? new TextDecoder("windows-1252").decode(bytes) : text,
    hints,
  );
}

/** Take a dropped file on any page, and pasted moves wherever no field takes them. */
export function acceptMatches() {
  addEventListener(
    "dragover",
    (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
  );
  addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    attempt(() => openFile(file))();
  });
  addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text");
    const typing = event.target instanceof Element && event.target.closest("input, textarea");
    if (text && !typing && !location.pathname.includes("/match/")) attempt(() => openText(text))();
  });
}

/** The match that a replay's address spells out. @param {URLSearchParams} query @returns {State} */
export function stateIn(query) {
  const game = gameOr(query.get("game"));
  /** @type {number[]} */
  const moves = [];
  for (const move of [...(query.get("moves") ?? "")].map(Number)) {
    if (!positionOf(game, moves).legal.includes(move))
      throw new Error(`Ply ${moves.length + 1} of these moves is illegal.`);
    moves.push(move);
  }
  const { lines, legal } = positionOf(game, moves);
  const [said, reason = ""] = (query.get("result") ?? "").split("-");
  const stated = said ? { winner: said === "1" ? 1 : said === "2" ? 2 : null, reason } : null;
  const proven = { winner: lines.length ? turnAfter(moves.length - 1) : null, reason: "" };
  const result = /** @type {State["result"]} */ (legal.length ? stated : proven);
  const players = SEATS.map((seat, index) => ({
    name: query.get(seat)?.slice(0, 64) || GAMES[game].sides[index],
  }));
  const status = result ? "over" : "aborted";
  return {
    match: "",
    version: 1,
    game,
    players,
    status,
    moves,
    turn: null,
    legal: [],
    result,
    created_ms: 0,
    imported: true,
  };
}

/** @param {MatchRecord} record */
function addressOf({ game, players, moves, result }) {
  const names = SEATS.map((seat, index) => [seat, players[index]?.name.replace(/^\?$/, "") ?? ""]);
  const ending = result ? `${result.winner ?? "draw"}-${result.reason}` : "";
  return link("replay", { game, moves: moves.join(""), result: ending, ...Object.fromEntries(names) });
}

/** Return as much of a text as a message holds. A Kaggle episode's bulk is boards that nobody reads. @param {string} text */
function start(text) {
  const fits = (/** @type {string} */ part) => new Blob([JSON.stringify(part)]).size <= MAX_SENT_BYTES;
  if (fits(text)) return text;
  try {
    const lean = (/** @type {string} */ key, /** @type {unknown} */ value) =>
      key === "observation" || key === "specification" ? undefined : value;
    text = [JSON.parse(text, lean)]
      .flat()
      .slice(0, 2)
      .map((each) => JSON.stringify(each))
      .join("\n");
  } catch {
    // It is not one JSON value, so its first lines will do.
  }
  let lines = text.slice(0, MAX_SENT_BYTES).split(/\r\n?|\n/);
  if (text.length > MAX_SENT_BYTES) lines.pop();
  while (!fits(lines.join("\n"))) lines = lines.slice(0, lines.length >> 1);
  return lines.join("\n");
}
