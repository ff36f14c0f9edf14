// Everyone who has been signed in on this browser. There is no password, so a lost token is a lost name.

import { recall, remember } from "./storage.js";

// Past this many, the oldest guest is forgotten. A name never is.
const MOST = 20;

/** @typedef {{token: string, player?: Player}} Account */

/** Oldest first. Those that an earlier release kept have no name yet. @returns {Account[]} */
export function accounts() {
  /** @type {Account[]} */
  const kept = JSON.parse(recall("accounts") || "[]");
  const isNew = (/** @type {string} */ token) => token && !kept.some((each) => each.token === token);
  const bare = [...new Set([recall("earlier-token"), recall("token")])].filter(isNew);
  return [...bare.map((token) => ({ token })), ...kept];
}

/** Make this the account that every tab uses. @param {string} token @param {Player} player */
export function useAccount(token, player) {
  const others = accounts().filter((each) => each.token !== token);
  const forgotten = others.length >= MOST && others.find((each) => each.player?.guest);
  remember("accounts", JSON.stringify([...others.filter((each) => each !== forgotten), { token, player }]));
  remember("token", token);
}
