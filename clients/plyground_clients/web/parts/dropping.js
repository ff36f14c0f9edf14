// Dropping a file on the page, or pasting into it.

import { connection } from "../core/connection.js";
import { route } from "../core/navigation.js";
import { attempt, toast } from "../core/notices.js";
import { unreachable } from "../core/problems.js";

const opener = () => import("./pasted.js").catch(() => Promise.reject(unreachable()));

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
    if (isAtOwnMatch()) toast("The file was not opened, because that would take you away from your match.");
    else attempt(async () => (await opener()).openFile(file))();
  });
  addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text");
    const typing = event.target instanceof Element && event.target.closest("input, textarea");
    if (text && !typing && !isAtOwnMatch()) attempt(async () => (await opener()).openText(text))();
  });
}

const isAtOwnMatch = () => route().page === "match" && connection.own.has(route().id);
