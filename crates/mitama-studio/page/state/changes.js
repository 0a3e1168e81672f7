// Changes to many lines: a replacement, the repeats, or a correction to a line's copies. Each is shown
// first, and is one step of undo.

import { jobActs } from "./jobs.js";
import { focusOn } from "./state.js";

/** @import { Applied, Change, Proposal, Replace } from "../types.js" */
/** @import { State } from "./state.js" */
/** @import { Batch } from "./undo.js" */

/**
 * What the open dialog asks the server for.
 * @param {State} state
 * @returns {Proposal | null}
 */
export function proposalOf({ dialog }) {
  if (dialog?.kind !== "changes") return null;
  return replaceIn(dialog.proposal)?.find === "" ? null : dialog.proposal;
}

/** @param {Proposal} proposal */
export function replaceIn(proposal) {
  return typeof proposal === "object" && "replace" in proposal ? proposal.replace : null;
}

/**
 * @param {State} state
 * @param {Change[]} changes
 * @param {"do" | "undo" | "redo"} direction
 * @param {Batch} [step] the step that this takes back, or makes again
 * @returns {State}
 */
export function applyChanges(state, changes, direction, step) {
  if (changes.length === 0 || state.jobs.some((job) => job.call === "apply")) return state;
  const request = { changes, who: state.person?.name || null };
  return jobActs.run({ ...state, outcome: null }, { call: "apply", request, direction, step });
}

/**
 * @param {State} state
 * @param {{ direction: "do" | "undo" | "redo", step?: Batch }} how
 * @param {Applied} applied
 * @returns {State}
 */
export function takeInApplied(state, { direction, step }, { undo, passed_over }) {
  const done = state.done.filter((one) => one !== step);
  const undone = direction === "do" ? [] : state.undone.filter((one) => one !== step);
  if (undo.length > 0) (direction === "undo" ? undone : done).push({ changes: undo });
  const lines = (/** @type {number} */ count) =>
    `${count.toLocaleString("en")} ${count === 1 ? "line" : "lines"}`;
  const rest =
    passed_over > 0 ? ` Left alone, since changed meanwhile: ${lines(passed_over)}.` : "";
  return {
    ...state,
    done,
    undone,
    dialog: state.dialog?.kind === "changes" ? null : state.dialog,
    outcome: `${direction === "undo" ? "Put back" : "Changed"} ${lines(undo.length)}.${rest}`,
  };
}

/**
 * @param {State} state
 * @param {Proposal} proposal
 * @returns {State}
 */
function propose(state, proposal) {
  const { changes: _, ...viewports } = state.viewports;
  const next = jobActs.showDialog(state, { kind: "changes", proposal, leftOut: [] });
  return { ...next, viewports };
}

export const changeActs = {
  propose,

  /**
   * @param {State} state
   * @param {Partial<Replace>} fields
   * @returns {State}
   */
  replace(state, fields) {
    const replace = { ...state.replace, ...fields };
    const next = propose({ ...state, replace }, { replace });
    return state.dialog?.kind === "changes" ? next : focusOn(next, "find");
  },

  /**
   * @param {State} state
   * @param {string} id
   * @returns {State}
   */
  toggleChange(state, id) {
    const { dialog } = state;
    if (dialog?.kind !== "changes") return state;
    const others = dialog.leftOut.filter((one) => one !== id);
    const leftOut = others.length < dialog.leftOut.length ? others : [...others, id];
    return { ...state, dialog: { ...dialog, leftOut } };
  },

  /** @type {(state: State, changes: Change[]) => State} */
  applyChanges: (state, changes) => applyChanges(state, changes, "do"),

  /** @type {(state: State) => State} */
  dismissOutcome(state) {
    const { job: _, ...answers } = state.answers;
    return { ...state, answers, outcome: null };
  },
};
