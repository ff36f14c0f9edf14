// What the browser remembers, for this server alone. Where storage is blocked it lasts for the visit.

import { BASE } from "./address.js";

/** @type {Map<string, string>} */
const fallback = new Map();

/** @param {string} key */
export const storageKey = (key) => `plyground:${BASE.pathname}:${key}`;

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
