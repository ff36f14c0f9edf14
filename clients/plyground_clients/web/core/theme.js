// Light or dark. Unless the visitor chooses, the style sheet follows the system.

import { recall, remember } from "./storage.js";

export const THEMES = { system: "As the system", light: "Light", dark: "Dark" };

export function applyTheme() {
  document.documentElement.dataset.theme = recall("theme");
}

/** @param {string} theme */
export function chooseTheme(theme) {
  remember("theme", theme);
  applyTheme();
}
