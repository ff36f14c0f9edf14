// Asking before something that cannot be undone.

import { button, fill, h } from "../core/dom.js";
import { attempt } from "../core/notices.js";

/**
 * Put a question into an element, and empty that again once it is answered.
 * @param {Element} holder @param {string} text @param {string} yes @param {() => Promise<unknown>} action @param {string} [no]
 */
export function askFirst(holder, text, yes, action, no = "Cancel") {
  const answers = h(
    "div",
    { class: "row tight" },
    button(
      yes,
      attempt(() => action().then(() => fill(holder))),
    ),
    button(no, () => fill(holder), "primary"),
  );
  fill(holder, h("div", { class: "offer", role: "alert" }, h("span", {}, text), answers));
  holder.scrollIntoView({ block: "nearest" });
}
