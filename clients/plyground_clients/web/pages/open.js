// Where to paste a match from elsewhere, or choose its file.

import { link } from "../core/address.js";
import { field, form, h, select, setTitle } from "../core/dom.js";
import { GAME_TITLES } from "../core/rules.js";
import { openFile, openText } from "../parts/pasted.js";

export function openPage() {
  setTitle("Open a match");
  const text = h("textarea", { rows: 4, placeholder: "4453", spellcheck: "false", required: true });
  const game = select({ "": "Detect", ...GAME_TITLES }, "");
  const base = select({ "": "Detect", 1: "1", 0: "0" }, "");
  const fault = h("p", { class: "loss", role: "alert" });
  const hints = () => ({ game: game.value || undefined, base: base.value ? Number(base.value) : undefined });
  const report = (/** @type {Error} */ error) =>
    (fault.textContent = error.message.replace(/ It was read.*| Give --.*/, ""));
  /** @type {HTMLInputElement} */
  const file = h("input", {
    type: "file",
    onchange: () => file.files?.[0] && openFile(file.files[0], hints()).catch(report),
  });
  const fields = form(
    () => openText(text.value, hints()).catch(report),
    field("Moves or a record", text),
    h(
      "div",
      { class: "row" },
      field("Game", game),
      field("Digits count from", base),
      h("button", { class: "primary" }, "Open"),
    ),
    field("Or a file", file),
  );
  fields.className = "stack";
  const explore = Object.entries(GAME_TITLES).map(([name, title]) =>
    h("a", { class: "button", href: link("replay", { game: name }) }, `Explore ${title}`),
  );
  return h(
    "div",
    { class: "narrow stack loose" },
    h(
      "section",
      { class: "card stack" },
      h("h1", {}, "Open a match"),
      h(
        "p",
        { class: "quiet" },
        "A move string, PGN, CSV, JSON Lines or a Kaggle episode. You can also paste or drop one on any page. Nothing is stored.",
      ),
      fields,
      fault,
    ),
    h("div", { class: "row" }, ...explore),
  );
}
