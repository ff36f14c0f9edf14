// Going from page to page. The address holds what a page shows, and its entry in the browser's history holds
// what is nobody else's business: how far it was scrolled, and what was typed but not sent.

import { BASE, link, routeOf, tidy } from "./address.js";

// Safari throws after 100 changes of the history in 30 seconds, so writes past these wait.
const [BURST, WRITE_MS] = [30, 500];
const SCROLL_REST_MS = 100;
const GROWING_MS = 4000;

/** @returns {{href: string, notes: Record<string, any>}} */
const readEntry = () => ({ href: tidy(location.href), notes: history.state ?? {} });
let entry = readEntry();
let visit = new AbortController();
/** @type {(how: "new" | "again") => void} */
let onArrival = () => {};
let [paidUpTo, lateWrite, scrollRest] = [0, 0, 0];
// Until a page is in place, the window's position is still that of the page before.
let inPlace = false;
// A page may fill in its address as it is built, as the leaders do with their game.
const opened = { by: "", as: "" };

export const address = () => entry.href;
export const route = () => routeOf(entry.href);
/** A signal that fires when the visitor leaves the present page. */
export const leaving = () => visit.signal;

/** Call back at once, and whenever the address changes: by `go`, a link, Back or Forward. @param {typeof onArrival} callback */
export function startNavigation(callback) {
  onArrival = callback;
  history.scrollRestoration = "manual";
  addEventListener("popstate", () => arrive("new"));
  addEventListener("scroll", () => {
    clearTimeout(scrollRest);
    scrollRest = setTimeout(noteScroll, SCROLL_REST_MS);
  });
  addEventListener("pagehide", flush);
  document.addEventListener("click", (event) => {
    const anchor = event.target instanceof Element && event.target.closest("a");
    const plain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
    if (anchor && plain && !anchor.hasAttribute("download") && anchor.href.startsWith(BASE.href)) {
      event.preventDefault();
      go(anchor.href);
    }
  });
  arrive("again");
}

/** @param {string} path @param {{replace?: boolean}} [options] */
export function go(path, { replace = leadsHere(link(path)) } = {}) {
  flush();
  history[replace ? "replaceState" : "pushState"](null, "", link(path));
  arrive("new");
}

/** Build the present page anew, as a reload would. */
export function showAgain() {
  flush();
  arrive("again");
}

/** Make the address say what the present page now shows. @param {Record<string, string>} query */
export function setQuery(query) {
  const href = link(route().path, query);
  if (href !== entry.href) save({ ...entry, href });
}

/** @param {string} key */
export const note = (key) => entry.notes[key];

/** Keep a value for when the visitor reloads, or comes back to this place in their history. @param {string} key @param {unknown} value */
export function setNote(key, value) {
  if (value !== entry.notes[key]) save({ ...entry, notes: { ...entry.notes, [key]: value } });
}

/** Call once the page is on screen. */
export function pageShown() {
  opened.as = entry.href;
  restoreScroll();
}

/** Scroll to where this page was left. It may still be growing, so keep at it until the visitor takes over. */
function restoreScroll() {
  const top = note("scroll") ?? 0;
  const { signal } = visit;
  const growth = new ResizeObserver(() => attempt());
  const finish = () => {
    growth.disconnect();
    inPlace ||= !signal.aborted;
  };
  const attempt = () => {
    scrollTo(0, top);
    if (scrollY >= top - 1) finish();
  };
  // The browser would follow what is in view as the parts above it arrive, and so end up too far down.
  document.body.style.overflowAnchor = "none";
  growth.observe(document.body);
  attempt();
  setTimeout(() => {
    finish();
    if (!signal.aborted) document.body.style.overflowAnchor = "";
  }, GROWING_MS);
  signal.addEventListener("abort", finish);
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, finish, { signal });
}

/** Whether a link would only show this page again, so that Back should not stop at it twice. @param {string} href */
const leadsHere = (href) => href === entry.href || (href === opened.by && entry.href === opened.as);

/** @param {"new" | "again"} how */
function arrive(how) {
  clearTimeout(lateWrite);
  [lateWrite, inPlace] = [0, false];
  visit.abort();
  visit = new AbortController();
  entry = readEntry();
  opened.by = entry.href;
  if (entry.href !== location.href) write();
  onArrival(how);
}

function noteScroll() {
  if (inPlace) setNote("scroll", Math.round(scrollY) || undefined);
}

function flush() {
  noteScroll();
  if (lateWrite) write();
}

/** @param {typeof entry} changed */
function save(changed) {
  entry = changed;
  const waitMs = paidUpTo - BURST * WRITE_MS - performance.now();
  if (waitMs <= 0) write();
  else lateWrite ||= setTimeout(write, waitMs);
}

function write() {
  clearTimeout(lateWrite);
  lateWrite = 0;
  paidUpTo = Math.max(paidUpTo, performance.now()) + WRITE_MS;
  history.replaceState(entry.notes, "", entry.href);
}
