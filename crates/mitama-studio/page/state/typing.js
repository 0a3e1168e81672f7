// What the user does to the selected line.

import { current, nearest } from "./book.js";
import { applyChanges } from "./changes.js";
import { forget, isSame, partsOf, pick, STAGES, theirsOf, workOf } from "./edits.js";
import { select } from "./lines.js";
import { focusOn, within } from "./state.js";
import { edit, revert } from "./undo.js";

/** @import { Column, Work } from "../types.js" */
/** @import { Line } from "./book.js" */
/** @import { Stage, State, Translating } from "./state.js" */

/**
 * The line that can be typed in.
 * @param {State} state
 */
export function editable({ translate, overview }) {
  return overview.has_translation && !translate.isPastEnd ? translate.line : null;
}

/**
 * What a field shows. Saving drops blanks at the edges, but a user who is still typing needs them.
 * @param {State} state
 * @param {Line} line
 * @param {Column} column
 */
export function textOf(state, line, column) {
  const [text, { typed }] = [workOf(state, line)[column] ?? "", state.translate];
  if (typed?.key === line.key && typed.part === column && isSame(typed.text, text))
    return typed.text;
  // A proofreader corrects the text where it stands, and that fills their own column.
  const stage = STAGES.find((one) => one === column && ["", "."].includes(text));
  const isCorrected = stage && state.view === "proofread" && line.key === state.translate.line?.key;
  return isCorrected ? (textBefore(workOf(state, line), stage) ?? text) : text;
}

/**
 * The last filled column before one.
 * @param {Work} work
 * @param {Stage} stage
 */
export function textBefore(work, stage) {
  const earlier = STAGES.slice(0, STAGES.indexOf(stage)).map((other) => work[other]);
  return earlier.findLast((text) => text && text.trim() !== ".") ?? null;
}

/**
 * @param {State} state
 * @param {Partial<Work>} parts
 */
export function set(state, parts) {
  const line = editable(state);
  if (!line) return state;
  const column = STAGES.find((stage) => stage in parts);
  const next = edit(state, line, parts);
  return column ? focusOn(within(next, "translate", { column, typed: null }), "text") : next;
}

/**
 * Gives up an edit, in a way that undo takes back.
 * @param {State} state
 * @param {string} key
 * @returns {State}
 */
function giveUp(state, key) {
  const unsaved = state.edits[key];
  if (!unsaved) return state;
  const line = current(state.book, unsaved);
  const after = pick(theirsOf(state, unsaved), partsOf(unsaved.mine));
  const steps = line
    ? [{ line, shownWith: line, before: unsaved.mine, after, typedAt: null, reviewed: {} }]
    : [];
  return { ...forget(state, key), done: [...state.done, ...steps] };
}

/**
 * Puts an edit whose line has gone on the selected line.
 * @param {State} state
 * @param {string} key
 * @returns {State}
 */
function moveHere(state, key) {
  const mine = state.edits[key]?.mine;
  if (!mine || !editable(state)) return state;
  return set({ ...forget(state, key), view: "translate", dialog: null }, mine);
}

export const typingActs = {
  set,
  moveHere,
  giveUp,

  /**
   * A keystroke names the line and the column that its field was drawn for.
   * @param {State} state
   * @param {Line} line
   * @param {Column} column
   * @param {string} text
   * @param {number} caret
   * @returns {State}
   */
  type(state, line, column, text, caret) {
    const next = edit(state, current(state.book, line) ?? line, { [column]: text || null }, true);
    return within(next, "translate", {
      typed: { key: line.key, part: column, text, caret },
      page: null,
    });
  },

  /**
   * @param {State} state
   * @param {Stage} column
   * @returns {State}
   */
  typeIn: (state, column) => focusOn(within(state, "translate", { column }), "text"),

  /**
   * @param {State} state
   * @returns {State}
   */
  copyEarlier(state) {
    const [line, { column }] = [editable(state), state.translate];
    if (!line) return state;
    return set(state, { [column]: textBefore(workOf(state, line), column) ?? line.source });
  },

  /**
   * @param {State} state
   * @returns {State}
   */
  toggleFuzzy(state) {
    const line = editable(state);
    if (line && workOf(state, line).machine)
      return { ...state, outcome: "A draft needs work until you edit it, or approve it with F7." };
    return line ? focusOn(set(state, { fuzzy: !workOf(state, line).fuzzy }), "text") : state;
  },

  /**
   * @param {State} state
   * @param {"undo" | "redo"} direction
   * @returns {State}
   */
  revert(state, direction) {
    const latest = state[direction === "undo" ? "done" : "undone"].at(-1);
    // The steps before a change to many lines wait until the server has taken that back.
    if (state.jobs.some((job) => job.call === "apply")) return state;
    if (latest && "changes" in latest)
      return applyChanges(state, latest.changes, direction, latest);
    const [next, step] = revert(state, direction);
    if (!step) return state;
    const shown = select(next, current(next.book, step.shownWith) ?? step.shownWith);
    const isOwn = step.line.key === step.shownWith.key;
    const column = STAGES.find((stage) => isOwn && stage in step.before) ?? shown.translate.column;
    return focusOn(within(shown, "translate", { column, typed: null }), "text");
  },

  /**
   * Leaves a line that has gone for the one that now stands in its place.
   * @param {State} state
   * @param {boolean} takesText
   * @returns {State}
   */
  goToSuccessor(state, takesText) {
    const { line } = state.translate;
    const successor = line && nearest(state.book, line.sheet, line.line);
    if (!successor) return state;
    const there = focusOn(select(state, successor), "text");
    return takesText ? moveHere(there, line.key) : there;
  },

  /**
   * @param {State} state
   * @param {Partial<Pick<Translating, "page" | "pane">>} fields
   * @returns {State}
   */
  look: (state, fields) => within(state, "translate", fields),
};
