// Undo and redo, across lines.

import { change, draftOf } from "./edits.js";

/** @import { Draft, Line } from "./types.js" */

/**
 * @typedef {object} Act
 * @property {string} id the entry or the name that changed
 * @property {string} shownWith the line that was selected
 * @property {Partial<Draft>} before
 * @property {Partial<Draft>} after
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
 * @template {keyof Draft} Part
 * @param {Line} line
 * @param {Part} part
 * @param {Draft[Part]} value
 * @param {{ shownWith?: string, isTyped?: boolean }} how
 */
export function edit(line, part, value, { shownWith = line.id, isTyped = false } = {}) {
  const last = done.at(-1);
  const isBurst = isTyped && performance.now() - lastKeystroke < BURST_MILLISECONDS;
  const after = { [part]: value };
  if (isBurst && last?.id === line.id && part in last.after) last.after = after;
  else done.push({ id: line.id, shownWith, before: { [part]: draftOf(line)[part] }, after });
  lastKeystroke = isTyped ? performance.now() : 0;
  undone.length = 0;
  change(line, after);
}

/**
 * Lets undo bring back a draft that was given up.
 * @param {string} id
 * @param {Draft} before
 * @param {Draft} after
 */
export function remember(id, before, after) {
  done.push({ id, shownWith: id, before, after });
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
  const isSame = (/** @type {"text" | "notes"} */ part) =>
    !(part in before) || (before[part] ?? "").trim() === (line.draft[part] ?? "").trim();
  const base = isSame("text") && isSame("notes") ? line.draft : { ...line.draft, ...before };
  change({ ...line, draft: base }, after);
}
