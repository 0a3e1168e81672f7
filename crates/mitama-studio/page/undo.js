// Undo and redo, across lines.

import { COLUMNS, change, keyOf, workOf } from "./edits.js";

/** @import { Column, Known, Line, Work } from "./types.js" */

/**
 * @typedef {object} Act
 * @property {Known} line the entry or the name that changed
 * @property {Known} shownWith the line that was selected
 * @property {Partial<Work>} before
 * @property {Partial<Work>} after
 */

/** Keystrokes closer together than this are undone as one. */
const BURST_MILLISECONDS = 800;

/** @type {Act[]} */
const done = [];
/** @type {Act[]} */
const undone = [];
let lastKeystroke = 0;

/**
 * Changes one part of a line.
 * @template {keyof Work} Part
 * @param {Line} line
 * @param {Part} part
 * @param {Work[Part]} value
 * @param {{ shownWith?: Known, isTyped?: boolean }} how
 */
export function edit(line, part, value, { shownWith = line, isTyped = false } = {}) {
  const last = done.at(-1);
  const isBurst = isTyped && performance.now() - lastKeystroke < BURST_MILLISECONDS;
  const after = { [part]: value };
  if (isBurst && last && keyOf(last.line) === keyOf(line) && part in last.after) last.after = after;
  else done.push({ line, shownWith, before: { [part]: workOf(line)[part] }, after });
  lastKeystroke = isTyped ? performance.now() : 0;
  undone.length = 0;
  change(line, after);
}

/**
 * Lets undo bring back work that was given up.
 * @param {Known} line
 * @param {Work} before
 * @param {Work} after
 */
export function remember(line, before, after) {
  done.push({ line, shownWith: line, before, after });
  lastKeystroke = 0;
}

/**
 * Gives what to change, and what that should replace. The caller shows it and calls `applyAct`.
 * @param {"undo" | "redo"} direction
 */
export function takeAct(direction) {
  const [from, to] = direction === "undo" ? [done, undone] : [undone, done];
  const act = from.pop();
  if (!act) return null;
  to.push(act);
  lastKeystroke = 0;
  return direction === "undo" ? { ...act, before: act.after, after: act.before } : act;
}

/**
 * If somebody else has changed the line since, saving this is a conflict like any other.
 * @param {Line} line
 * @param {Act} act
 */
export function applyAct(line, { before, after }) {
  const isSame = (/** @type {Column} */ part) =>
    !(part in before) || (before[part] ?? "").trim() === (line.work[part] ?? "").trim();
  const base = COLUMNS.every(isSame) ? line.work : { ...line.work, ...before };
  change({ ...line, work: base }, after);
}
