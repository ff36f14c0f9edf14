// Starting or joining a match, and going to it.

import { connection } from "../core/connection.js";
import { go, leaving } from "../core/navigation.js";
import { Problem } from "../core/problems.js";

let entering = false;

/** One at a time, and only while the visitor stays on the page where they asked. @param {object} command */
export async function enter(command) {
  if (entering) throw new Problem("A match is being started already.");
  entering = true;
  try {
    /** @type {State} */
    const state = await connection.act(command, leaving());
    go(`match/${state.next ?? state.match}`);
  } finally {
    entering = false;
  }
}
