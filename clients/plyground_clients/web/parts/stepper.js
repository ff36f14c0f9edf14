// Stepping through something: buttons, a slider, keys and autoplay.

import { every, h, onKey } from "../core/dom.js";

export class Stepper {
  #slider = h("input", {
    type: "range",
    min: 0,
    oninput: (event) => void this.#pick(event.target.valueAsNumber),
  });
  #playButton = h("button", { type: "button", class: "grow", onclick: () => this.#togglePlaying() }, "Play");
  /** @type {AbortController | null} */
  #playing = null;

  /** @param {string} unit @param {(step: number) => void} onStep @param {number} intervalMs @param {AbortSignal} signal */
  constructor(unit, onStep, intervalMs, signal) {
    this.onStep = onStep;
    this.intervalMs = intervalMs;
    this.#slider.ariaLabel = unit;
    /** @type {[string, string, string, () => number][]} */
    const steps = [
      ["«", "To the start", "Home", () => 0],
      ["‹", "Back", "ArrowLeft", () => this.#step - 1],
      ["›", "Forward", "ArrowRight", () => this.#step + 1],
      ["»", "To the end", "End", () => this.#last],
    ];
    const buttons = steps.map(([sign, label, , to]) =>
      h(
        "button",
        {
          type: "button",
          class: "grow step",
          "data-repeats": true,
          "aria-label": label,
          title: label,
          onclick: () => this.#pick(to()),
        },
        sign,
      ),
    );
    buttons.splice(2, 0, this.#playButton);
    this.element = h(
      "div",
      { class: "stepper stack" },
      this.#slider,
      h("div", { class: "row tight" }, ...buttons),
    );
    onKey((key) => {
      const step = !this.element.hidden && steps.find((each) => each[2] === key);
      if (step) this.#pick(step[3]());
      return Boolean(step);
    }, signal);
    signal.addEventListener("abort", () => this.stop());
  }

  /** @param {number} step @param {number} last */
  show(step, last) {
    this.#slider.max = String(last);
    this.#slider.value = String(step);
  }

  stop() {
    this.#playing?.abort();
    this.#playing = null;
    this.#playButton.textContent = "Play";
  }

  get #step() {
    return this.#slider.valueAsNumber;
  }

  get #last() {
    return Number(this.#slider.max);
  }

  /** @param {number} step */
  #pick(step) {
    this.stop();
    this.onStep(Math.max(0, Math.min(this.#last, step)));
  }

  #togglePlaying() {
    if (this.#playing) return this.stop();
    if (this.#step === this.#last) this.onStep(0);
    this.#playing = new AbortController();
    this.#playButton.textContent = "Pause";
    const advance = () => {
      this.onStep(Math.min(this.#last, this.#step + 1));
      if (this.#step === this.#last) this.stop();
    };
    every(advance, this.intervalMs, this.#playing.signal);
  }
}
