// Words for how a tournament stands, and for what comes next.

import { GAMES } from "../../core/rules.js";
import { clockName, shownName } from "../../core/words.js";

export const FORMATS = { swiss: "Swiss", arena: "Arena", "round-robin": "Round robin", knockout: "Knockout" };
export const RULES = {
  swiss:
    "Each round pairs players with like scores, and a late joiner gets half of one round's points. A win is 1 point, a draw ½, and a bye counts as won. Ties go by Sonneborn-Berger: the points of those you beat, and half of those you drew with.",
  arena:
    "You are paired again as soon as you are free, until time is up. A win is 2 points and a draw 1, doubled while you have won the last two matches. Ties go by wins.",
  "round-robin":
    "Everyone meets everyone. A win is 1 point, a draw ½, and a bye counts as won. Ties go by Sonneborn-Berger: the points of those you beat, and half of those you drew with.",
  knockout:
    "The loser of a pairing is out. A tied pairing plays one decider, and if that is drawn, whoever moved second in it goes on.",
};

/** @param {number} count @param {string} word */
export const counted = (count, word) =>
  `${count} ${word}${count === 1 ? "" : word.endsWith("ch") ? "es" : "s"}`;

/** @param {number} points */
export const pointsText = (points) =>
  String(points).replace(
    /(?:^0)?\.(25|5|75)$/,
    (_, part) => ({ 25: "¼", 5: "½", 75: "¾" })[Number(part)] ?? "",
  );

/** @param {number[]} points */
export const scoreText = (points) => points.map(pointsText).join("–");

/** @param {Paired} pairing */
export const totals = ({ matches }) =>
  [0, 1].map((side) => matches.reduce((sum, { points }) => sum + (points?.[side] ?? 0), 0));

/** A player's name inside a sentence. @param {Tournament} state @param {string} name */
export function nameIn(state, name) {
  return `\u2068${shownName({ name, bot: state.standings.find((each) => each.name === name)?.bot })}\u2069`;
}

/** @param {Tournament} state */
export function termsText(state) {
  const clock = state.clock ? clockName(state.clock) : `${state.move_s} s a move`;
  const pairing = `${counted(state.matches, "match")} a pairing`;
  return [GAMES[state.game].title, FORMATS[state.format], clock, pairing].join(" · ");
}

/** @param {Tournament} state @param {number} round */
export function roundName({ format, rounds = 0, pairings }, round) {
  // Late joins and withdrawals change the number of rounds, so a round must also have the size for its name.
  const [size, usual] = [pairings.filter((each) => each.round === round).length, 2 ** (rounds - round)];
  const name =
    format === "knockout" &&
    (!size || size === usual) &&
    ["Final", "Semi-finals", "Quarter-finals"][rounds - round];
  return name || `Round ${round}`;
}

/** Which of a player's matches this is, if it is in their latest pairing. @param {Tournament} state @param {string} id */
export function matchName(state, id) {
  const pairing = state.you?.pairing;
  const number = 1 + (pairing?.matches.findIndex(({ match }) => match === id) ?? -1);
  if (!pairing || !number) return "";
  const which =
    number > state.matches
      ? "the decider. A draw goes to whoever moves second"
      : state.matches > 1 && `match ${number} of ${state.matches}`;
  return [state.format !== "arena" && roundName(state, pairing.round), which].filter(Boolean).join(", ");
}

/** Why a pairing that is level has a winner. @param {Tournament} state @param {Paired} pairing */
export function deciderText(state, pairing) {
  const [one, two] = totals(pairing);
  return pairing.winner && pairing.players[1] && one === two
    ? `${nameIn(state, pairing.winner)} moved second in the drawn decider.`
    : "";
}

/** @param {number} ms */
function timeText(ms) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** What happens next, and when. @param {Tournament} state @param {number} elapsedMs since it came */
export function nextText(state, elapsedMs) {
  const { status, round, rounds, next_in_ms: nextInMs, ends_in_ms: endsInMs } = state;
  const during = round && state.format !== "arena" ? ` in round ${round}` : "";
  if (status === "over")
    return state.ended_early ? `It is over. It was ended early${during}.` : "It is over.";
  if (status === "open") return "It begins when the organiser starts it.";
  if (state.paused) return `Paused by the organiser${during}. Matches in play go on, and no new one begins.`;
  if (endsInMs !== undefined)
    return endsInMs > elapsedMs
      ? `${timeText(endsInMs - elapsedMs)} left.`
      : "Time is up. The last matches are being finished.";
  const of = rounds ? ` of ${rounds}` : "";
  if (nextInMs !== undefined) return `Round ${round + 1}${of} begins in ${timeText(nextInMs - elapsedMs)}.`;
  const left = state.pairings.filter((pairing) => !pairing.done).length;
  const isAll = state.players === state.standings.length;
  const what = round === rounds ? "It ends" : "The next follows";
  return `Round ${round}${of}. ${what} when ${isAll && left ? `${counted(left, "more pairing")} ${left === 1 ? "is" : "are"}` : "all pairings are"} done.`;
}

/** Where one of its players stands. @param {Tournament} state */
export function ownText(state) {
  if (!state.you) return "";
  const { placing, pairing } = state.you;
  const isKnockout = state.format === "knockout";
  const points = `, with ${pointsText(placing.points)} ${placing.points === 1 ? "point" : "points"}`;
  const place = `place ${placing.rank} of ${state.players}${isKnockout ? "" : points}`;
  if (placing.status === "removed") return "The organiser has removed you.";
  if (state.status === "over") return `You finished in ${place}.`;
  if (placing.status === "left") return "You have left.";
  if (placing.status === "away") return "You did not move in time, so you sit out until you are back.";
  if (placing.status === "out")
    return `You are knocked out. ${pairing ? deciderText(state, pairing) : ""}`.trim();
  if (state.status === "open" || !pairing)
    return "You are in. Keep this page open: it takes you to your match.";
  const rival = pairing.players.find((name) => name !== placing.name);
  if (rival && !pairing.done) return `You are playing ${nameIn(state, rival)}.`;
  const now =
    state.format === "arena"
      ? " An opponent is being found for you."
      : !rival && pairing.round === state.round
        ? " You have a bye this round."
        : "";
  return `You are ${isKnockout ? "still in" : `in ${place}`}.${now}`;
}
