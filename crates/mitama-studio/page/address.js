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

/** A key that is held down would flood the history, so quicker steps replace one another. */
const LEAST_MILLISECONDS = 250;

let lastStep = 0;
let postponed = 0;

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
  const isQuick = performance.now() - lastStep < LEAST_MILLISECONDS;
  if (isStep) lastStep = performance.now();
  if (!isStep) replace();
  else if (isQuick) postponed = setTimeout(replace, LEAST_MILLISECONDS);
  else history.pushState(null, "", address);
}
