// What the browser remembers, for this server alone. Where storage is blocked it lasts for the visit.

import { BASE } from "./address.js";

/** @type {Map<string, string>} */
const fallback = new Map();

/** @param {string} key */
const storageKey = (key) => `plyground:${BASE.pathname}:${key}`;

/** @param {string} key */
export function recall(key) {
  try {
    return localStorage.getItem(storageKey(key)) ?? fallback.get(key) ?? "";
  } catch {
    return fallback.get(key) ?? "";
  }
}

/** @param {string} key @param {string} value */
export function remember(key, value) {
  try {
    localStorage.setItem(storageKey(key), value);
  } catch {
    fallback.set(key, value);
  }
}

/** Forget one thing, or with no key everything. @param {string} [key] */
export function forget(key) {
  if (key) fallback.delete(key);
  else fallback.clear();
  try {
    const isMeant = (/** @type {string} */ each) =>
      key ? each === storageKey(key) : each.startsWith(storageKey(""));
    for (const each of Object.keys(localStorage).filter(isMeant)) localStorage.removeItem(each);
  } catch {
    // Then nothing was stored there.
  }
}
