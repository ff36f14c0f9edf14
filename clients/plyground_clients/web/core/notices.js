// Telling the visitor: on the screen, to a screen reader, and by sound.

import { byId, h } from "./dom.js";
import { recall } from "./storage.js";

const ANNOUNCEMENTS_KEPT = 3;

/** Show a message for a while, or with 0 until it is removed. @param {Child[]} content @param {number} [ms] */
export function toast(content, ms = 5000) {
  const element = byId("toasts").appendChild(h("div", { class: "toast" }, ...content));
  if (ms) setTimeout(() => element.remove(), ms);
  element.querySelector("a")?.addEventListener("click", () => element.remove());
  return element;
}

/** Return a handler that runs an action once at a time, and shows why it failed. @param {() => Promise<unknown>} action */
export function attempt(action) {
  let busy = false;
  return async () => {
    if (busy) return;
    busy = true;
    try {
      await action();
    } catch (error) {
      toast([error instanceof Error ? error.message : String(error)]);
    }
    busy = false;
  };
}

/** @param {string} text */
export function announce(text) {
  const announcer = byId("announcer");
  announcer.append(h("p", {}, text));
  if (announcer.children.length > ANNOUNCEMENTS_KEPT) announcer.firstElementChild?.remove();
}

const TUNES = { move: [330], start: [392, 523], win: [523, 659, 784], end: [392, 294] };
/** @type {AudioContext | undefined} */
let audio;

/** Play a few synthesised notes, if the visitor has turned sound on. @param {keyof typeof TUNES} tune */
export function sound(tune) {
  if (recall("sound") !== "on") return;
  const context = (audio ??= new AudioContext());
  TUNES[tune].forEach((frequency, index) => {
    const start = context.currentTime + 0.11 * index;
    const tone = new OscillatorNode(context, { frequency, type: "triangle" });
    const volume = new GainNode(context, { gain: 0 });
    volume.gain.setValueAtTime(0.25, start).exponentialRampToValueAtTime(0.001, start + 0.2);
    tone.connect(volume).connect(context.destination);
    tone.start(start);
    tone.stop(start + 0.2);
  });
}
