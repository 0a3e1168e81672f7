// Undo and redo, across lines.

import { current } from "./book.js";
import { change, isSame, partsOf, pick, STAGES, workOf } from "./edits.js";
import { jobActs } from "./jobs.js";

/** @import { Approval, Change, Work } from "../types.js" */
/** @import { Line } from "./book.js" */
/** @import { State } from "./state.js" */

/**
 * @typedef {object} Undoable
 * @property {Line} line the entry or the name that changed
 * @property {Line} shownWith the line that was selected
 * @property {Partial<Work>} before
 * @property {Partial<Work>} after
 * @property {number | null} typedAt
 * @property {Partial<Work>} reviewed the stages before the step, whose save takes their approvals away
 * @property {Approval} [approval] what the step has told the history, if it let a filled column stand
 */

/** @typedef {{ changes: Change[] }} Batch the saves that take back a change to many lines */
/** @typedef {Undoable | Batch} Step */

/** Keystrokes closer together than this are undone as one. */
const BURST_MILLISECONDS = 800;
const MOST_STEPS = 1000;

/**
 * A machine's draft becomes the text of whoever changes it, and is a draft again if they change it back.
 * @param {State} state
 * @param {Line} line
 * @param {Partial<Work>} parts
 * @returns {Partial<Work>}
 */
function marksAfter(state, line, parts) {
  const work = { ...workOf(state, line), ...parts };
  if (!["fuzzy", ...STAGES].some((part) => part in parts)) return {};
  const befores = state.done.flatMap((step) =>
    "line" in step && step.line.key === line.key ? [step.before] : [],
  );
  const draft = befores.findLast(({ machine, tl }) => machine && tl && isSame(tl, parts.tl));
  if (draft && work.tlc === null && work.edit === null) return pick(draft, ["fuzzy", "machine"]);
  return work.machine ? { fuzzy: false, machine: null } : {};
}

/**
 * The saved stages of a line whose text is about to change, without any `.` that no longer stands.
 * @param {State} state
 * @param {Line} line
 * @param {Partial<Work>} parts
 * @returns {Partial<Work>}
 */
function approvedStages(state, line, parts) {
  const { work, reviewed } = current(state.book, line) ?? line;
  if (state.edits[line.key] || !STAGES.some((stage) => stage in parts)) return {};
  const standing = (/** @type {string | null} */ text, /** @type {boolean} */ stands) =>
    isSame(text, ".") && !stands ? null : text;
  return {
    tl: work.tl,
    tlc: standing(work.tlc, reviewed.checked),
    edit: standing(work.edit, reviewed.edited),
  };
}

/**
 * The approvals that hold again for a line with this work, since it has the texts that they were of.
 * @param {Partial<Work>} reviewed
 * @param {Work} work
 */
function approvalsBack(reviewed, work) {
  const gone = STAGES.filter((stage) => isSame(reviewed[stage], ".") && work[stage] === null);
  const isAsThen = STAGES.every(
    (stage) => gone.includes(stage) || isSame(reviewed[stage], work[stage]),
  );
  return pick(reviewed, isAsThen ? gone : []);
}

/**
 * Changes parts of a line in a way that can be undone.
 * @param {State} state
 * @param {Line} line
 * @param {Partial<Work>} parts
 * @param {boolean} isTyped
 * @returns {State}
 */
export function edit(state, line, parts, isTyped = false) {
  const after = { ...marksAfter(state, line, parts), ...parts };
  const latest = state.done.at(-1);
  const last = latest && "line" in latest ? latest : undefined;
  const goesOn =
    isTyped &&
    last?.line.key === line.key &&
    partsOf(after).every((part) => part in last.after) &&
    state.now - (last.typedAt ?? -Infinity) < BURST_MILLISECONDS;
  const before = goesOn ? last.before : pick(workOf(state, line), partsOf(after));
  const shownWith = state.translate.line ?? line;
  const step = {
    line,
    shownWith,
    before,
    after: { ...(goesOn && last.after), ...after },
    typedAt: isTyped ? state.now : null,
    reviewed: goesOn ? last.reviewed : approvedStages(state, line, parts),
  };
  const earlier = state.done.slice(-MOST_STEPS, goesOn ? -1 : undefined);
  return { ...change(state, line, after), done: [...earlier, step], undone: [], outcome: null };
}

/**
 * Makes an approval, or its withdrawal, a part of the last step.
 * @param {State} state
 * @param {Approval} approval
 * @param {"done" | "undone"} list
 * @returns {State}
 */
export function withApproval(state, approval, list = "done") {
  const steps = state[list].map((step, at, all) =>
    at + 1 < all.length ? step : { ...step, approval },
  );
  return jobActs.run({ ...state, [list]: steps }, { call: "approve", request: approval });
}

/**
 * Takes the last step back, or makes it again. Also gives that step.
 * @param {State} state
 * @param {"undo" | "redo"} direction
 * @returns {[State, Undoable | undefined]}
 */
export function revert(state, direction) {
  const [from, to] = /** @type {("done" | "undone")[]} */ (
    direction === "undo" ? ["done", "undone"] : ["undone", "done"]
  );
  const step = from && state[from].at(-1);
  if (!step || !from || !to || "changes" in step) return [state, undefined];
  const line = current(state.book, step.line) ?? step.line;
  // If somebody else has changed the line since, saving this is a conflict like any other.
  const changedSince = partsOf(step.after).filter(
    (part) => !isSame(step.after[part], line.work[part]),
  );
  const approvals = approvalsBack(step.reviewed, { ...workOf(state, line), ...step.before });
  const reverted = change(
    state,
    line,
    { ...step.before, ...approvals },
    pick(step.after, changedSince),
  );
  const inverse = { ...step, before: step.after, after: step.before, typedAt: null };
  const next = { ...reverted, [from]: state[from].slice(0, -1), [to]: [...state[to], inverse] };
  const { approval } = step;
  return [
    approval ? withApproval(next, { ...approval, stands: !approval.stands }, to) : next,
    step,
  ];
}
