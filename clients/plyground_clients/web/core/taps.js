// A tap does one thing. It often changes what lies under the finger, so the second tap of a double tap must
// not reach that: for a moment a clear cover lies on the spot. Anywhere else can be tapped at once.

import { h } from "./dom.js";

// The usual longest gap within a double click.
const DOUBLE_TAP_MS = 500;
const IMPATIENT_MS = 5000;
const REACTION_MS = 350;

const cover = h("div", { class: "tap-cover", hidden: true, onmousedown: (event) => event.preventDefault() });
let [tappedAt, coveredUntil, timer] = [-Infinity, 0, 0];

/** Guard every link and button, except those inside `data-repeats`, which are meant to be hammered. */
export function guardTaps() {
  document.body.append(cover);
  const onClick = (/** @type {MouseEvent} */ event) => {
    const control = event.target instanceof Element && event.target.closest("a, button, summary");
    if (event.target === cover) return;
    tappedAt = -Infinity;
    // A key's click has no `detail`, and no place.
    if (!control || !event.detail || control.closest("[data-repeats]")) return;
    tappedAt = performance.now();
    Object.assign(cover.style, { left: `${event.clientX}px`, top: `${event.clientY}px` });
    coverFor(DOUBLE_TAP_MS);
  };
  addEventListener("click", onClick, { capture: true });
}

/** Call when a tap's effect shows. If that took a while, the visitor may be about to tap again. */
export function tapAnswered() {
  if (performance.now() - tappedAt < IMPATIENT_MS) coverFor(REACTION_MS);
}

/** Let something that has appeared unasked take no tap until it can have been seen. @template {Element} E @param {E} element */
export function settling(element) {
  element.classList.add("settling");
  setTimeout(() => element.classList.remove("settling"), DOUBLE_TAP_MS);
  return element;
}

/** @param {number} ms */
function coverFor(ms) {
  coveredUntil = Math.max(coveredUntil, performance.now() + ms);
  cover.hidden = false;
  clearTimeout(timer);
  timer = setTimeout(() => (cover.hidden = true), coveredUntil - performance.now());
}
