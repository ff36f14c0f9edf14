// A link to copy or to scan.

import { link, sharedLink } from "../core/address.js";
import { connection } from "../core/connection.js";
import { button, fill, h, svg } from "../core/dom.js";
import { attempt } from "../core/notices.js";

const QUIET_ZONE = 3;

/** @param {string} path @param {string} label */
export function sharePanel(path, label) {
  const panel = h("div", { class: "share stack" });
  attempt(async () => {
    const url = await sharedLink(path);
    const input = h("input", {
      readonly: true,
      value: url ?? link(path),
      "aria-label": label,
      onfocus: (event) => event.target.select(),
    });
    const copy = button(
      "Copy",
      async () => (copy.textContent = (await copied(input)) ? "Copied" : "Press Ctrl-C"),
      "primary",
    );
    fill(panel, h("div", { class: "row tight" }, input, copy), !url && howToShare());
    if (url) panel.append(qrCode((await connection.request({ type: "qr", text: url })).rows));
  })();
  return panel;
}

function howToShare() {
  const command = h("code", {}, 'make run ARGS="--host 0.0.0.0"');
  return h(
    "p",
    { class: "hint" },
    "This link works only on this computer. To share it on your network, start the server with ",
    command,
  );
}

/** @param {HTMLInputElement} input */
async function copied(input) {
  input.select();
  try {
    await navigator.clipboard.writeText(input.value);
    return true;
  } catch {
    return document.execCommand("copy"); // Over plain HTTP there is no clipboard API.
  }
}

/** @param {string[]} rows */
function qrCode(rows) {
  const d = rows
    .flatMap((row, y) => [...row].map((dark, x) => (dark === "1" ? `M${x} ${y}h1v1h-1z` : "")))
    .join("");
  const side = rows.length + 2 * QUIET_ZONE;
  const viewBox = `${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`;
  return svg(
    "svg",
    { class: "qr", viewBox, role: "img", "aria-label": "The link as a QR code" },
    svg("path", { d }),
  );
}
