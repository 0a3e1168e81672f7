// Keys, and the list of them that the user sees.

import { h, showDialog } from "./dom.js";

/**
 * @typedef {object} Shortcut
 * @property {string[]} keys such as `Ctrl+Enter`
 * @property {string} does
 * @property {(key: string) => unknown} run gives `false` to leave the key to the browser
 */

/** @param {KeyboardEvent} event */
function nameOf(event) {
  // A letter goes by its place if the keyboard has another alphabet.
  const place = event.code.match(/^(?:Key|Digit)(.)$/)?.[1];
  const letter = /^[a-z0-9]$/i.test(event.key) ? event.key.toUpperCase() : place;
  const key = event.key === " " ? "Space" : (letter ?? event.key.replace("Arrow", ""));
  const held = [event.ctrlKey || event.metaKey ? "Ctrl+" : "", event.altKey ? "Alt+" : ""];
  return `${held.join("")}${event.shiftKey ? "Shift+" : ""}${key}`;
}

/**
 * @param {KeyboardEvent} event
 * @param {Shortcut[]} shortcuts
 */
export function handleKey(event, shortcuts) {
  // An input method owns every key while it composes. Safari tells of the last one only by its code.
  const isComposing = event.isComposing || event.keyCode === 229;
  if (isComposing || event.defaultPrevented || document.querySelector("dialog[open]")) return;
  const key = nameOf(event);
  const shortcut = shortcuts.find(({ keys }) => keys.includes(key));
  if (shortcut && shortcut.run(key) !== false) event.preventDefault();
}

/** @param {[title: string, shortcuts: Shortcut[]][]} groups */
export function showShortcuts(groups) {
  /** @param {Shortcut} shortcut */
  const row = ({ keys, does }) => {
    const shown = keys.length > 3 ? [`${keys[0]} … ${keys.at(-1)}`] : keys;
    return [h("dt", {}, ...shown.map((key) => h("kbd", {}, key))), h("dd", {}, does)];
  };
  const sections = groups.map(([title, shortcuts]) =>
    h("section", {}, h("h3", {}, title), h("dl", "pairs", ...shortcuts.flatMap(row))),
  );
  showDialog("Keyboard shortcuts", h("div", "shortcuts", ...sections));
}
