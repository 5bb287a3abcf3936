// Keeps the page's input across a reload or Back. Manifests may hold secrets, so it is kept for this tab alone.

/** @import { Switch } from "./switches.js" */
/** @import { EditorName, Mode, NamedTexts, Setup } from "./types.js" */

/**
 * @typedef {object} Saved
 * @property {unknown} manifests The editor's state.
 * @property {unknown} settings The editor's state.
 * @property {unknown} [before] The editor's state.
 * @property {Mode} [mode]
 * @property {Record<string, string>} request
 * @property {NamedTexts[]} drafts
 * @property {NamedTexts | null} example
 * @property {string | null} ownSettings
 * @property {Switch<Setup>[]} [switches]
 */

const KEY = "node-autoscaling-playground";

/** @returns {Saved | null} */
export function load() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY) ?? "null");
  } catch {
    // The browser forbids storage, which the first `save` will report.
    return null;
  }
}

/**
 * @param {Saved} saved
 * @returns {boolean} False if storage is full or forbidden.
 */
export function save(saved) {
  try {
    sessionStorage.removeItem("early-manifests");
    sessionStorage.removeItem("early-settings");
    sessionStorage.setItem(KEY, JSON.stringify(saved));
    return true;
  } catch {
    return false;
  }
}

/**
 * What was pasted before the editor had loaded: on this visit, or on one that a reload cut short.
 * @param {EditorName} name
 * @returns {string}
 */
export function earlyText(name) {
  const { value } = /** @type {HTMLTextAreaElement} */ (document.querySelector(`textarea[name=${name}]`));
  try {
    return value || (sessionStorage.getItem(`early-${name}`) ?? "");
  } catch {
    return value;
  }
}
