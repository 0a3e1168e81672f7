// How far each list is scrolled. The user's scrolling comes in here, and goes back out unchanged.

/** @import { State, Viewport } from "./state.js" */

export const ROW_HEIGHTS = {
  lines: 52,
  hits: 52,
  files: 32,
  statements: 24,
  terms: 52,
  words: 36,
  changes: 52,
};

/** @typedef {keyof typeof ROW_HEIGHTS} ListName */

/**
 * @param {State} state
 * @param {string} name
 * @returns {Viewport}
 */
export function viewportOf(state, name) {
  return state.viewports[name] ?? { top: 0, left: 0, width: 600, height: 300 };
}

/**
 * @param {State} state
 * @param {string} name
 * @param {Partial<Viewport>} fields
 * @returns {State}
 */
export function scrolled(state, name, fields) {
  const viewport = { ...viewportOf(state, name), ...fields };
  return { ...state, viewports: { ...state.viewports, [name]: viewport } };
}

/**
 * Brings a row into sight, with its neighbours if there is room. One that is far off goes in the middle.
 * @param {State} state
 * @param {ListName} name
 * @param {number} row
 */
export function reveal(state, name, row) {
  const [{ top, height }, size] = [viewportOf(state, name), ROW_HEIGHTS[name]];
  const margin = Math.max(0, Math.min(size, (height - size) / 2));
  const [earliest, latest] = [(row + 1) * size + margin - height, row * size - margin];
  const isFar = top > latest + 2 * size || top < earliest - 2 * size;
  const wanted = isFar ? (earliest + latest) / 2 : Math.min(latest, Math.max(earliest, top));
  return scrolled(state, name, { top: Math.max(0, Math.round(wanted)) });
}
