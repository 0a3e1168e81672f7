// The part of the address after `#` says what is shown, so reloading and the Back button work.

/** @import { News } from "./server.js" */
/** @import { Shortcut } from "./shortcuts.js" */

/**
 * @typedef {object} View
 * @property {string} title
 * @property {HTMLElement} element
 * @property {(parameters: URLSearchParams) => unknown} show
 * @property {(news: News) => unknown} refresh only while it is shown
 * @property {() => void} [hide]
 * @property {Shortcut[]} [shortcuts]
 */

/** @typedef {Record<string, string | number | null | undefined>} Parameters */

/** A key that is held down would flood the history, so only the place where it stops is noted. */
const SETTLING_MILLISECONDS = 250;

let isKeyHeld = false;
let postponed = 0;

/** @param {KeyboardEvent} event */
function noteKey(event) {
  isKeyHeld = event.repeat;
}

addEventListener("keydown", noteKey, true);
addEventListener("keyup", noteKey, true);

/**
 * @param {string} view
 * @param {Parameters} parameters
 */
export function link(view, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => (value ?? "") !== "");
  const query = new URLSearchParams(given.map(([key, value]) => [key, String(value)]));
  return `#/${view}${given.length > 0 ? `?${query}` : ""}`;
}

export function current() {
  const [, view = "", query] = location.hash.match(/^#\/(\w+)\??(.*)/) ?? [];
  return { view, parameters: new URLSearchParams(query) };
}

/**
 * @param {string} view
 * @param {Parameters} parameters
 */
export function go(view, parameters = {}) {
  clearTimeout(postponed);
  location.hash = link(view, parameters);
}

/**
 * Notes where a view has moved by itself.
 * @param {string} address
 * @param {boolean} isStep whether Back should return to the address before
 */
export function record(address, isStep) {
  clearTimeout(postponed);
  if (address === location.hash) return;
  const before = location.hash;
  const replace = () => location.hash === before && history.replaceState(null, "", address);
  if (!isStep) replace();
  else if (isKeyHeld) postponed = setTimeout(replace, SETTLING_MILLISECONDS);
  else history.pushState(null, "", address);
}
