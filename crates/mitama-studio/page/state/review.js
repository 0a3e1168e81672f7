// Approving a line, and proofreading along the routes of play.

import { byId, current, known } from "./book.js";
import { isReviewed, reviewStage, standingOf, workOf } from "./edits.js";
import { columnFor, lineActs, select } from "./lines.js";
import { focusOn, within } from "./state.js";
import { editable } from "./typing.js";
import { edit, withApproval } from "./undo.js";

/** @import { Proof } from "../types.js" */
/** @import { Step } from "./undo.js" */
/** @import { State } from "./state.js" */

/**
 * A conflict has to be settled first.
 * @param {State} state
 * @param {"tlc" | "edit"} stage
 * @returns {State}
 */
function approve(state, stage = reviewStage(state)) {
  const selected = editable(state);
  const line = selected && current(state.book, selected);
  if (!line || line.isDisputed || standingOf(state, line) === "untranslated") return state;
  const [work, wasReviewed] = [workOf(state, line), isReviewed(state, line, stage)];
  const needsDot = work[stage] === null && !wasReviewed;
  const parts = { ...(needsDot && { [stage]: "." }), ...(work.fuzzy && { fuzzy: false }) };
  if (needsDot || wasReviewed) return needsDot || work.fuzzy ? edit(state, line, parts) : state;
  const approval = {
    line: known(line),
    seen: { ...work, fuzzy: false, machine: null },
    stage,
    stands: true,
    who: state.person?.name || null,
  };
  return withApproval(edit(state, line, parts), approval);
}

/**
 * The line of the proofreading that is selected.
 * @param {State} state
 */
export function proofOf({ view, proofread: { proofs, at }, translate: { line } }) {
  return view === "proofread" && proofs?.[at]?.id === line?.id ? proofs?.[at] : undefined;
}

/**
 * Passes over the lines that the game has lost meanwhile.
 * @param {State} state
 * @param {number} from
 * @param {1 | -1} direction
 * @returns {State}
 */
function show(state, from, direction) {
  const proofs = state.proofread.proofs ?? [];
  for (let at = from; proofs[at]; at += direction) {
    const line = byId(state.book, proofs[at]?.id ?? "");
    if (!line) continue;
    const there = select(within(state, "proofread", { at }), line);
    return focusOn(within(there, "translate", { column: reviewStage(state), page: null }), "text");
  }
  if (direction < 0) return state;
  const over = within(state, "proofread", { at: proofs.length });
  return focusOn(within(over, "translate", { isPastEnd: true }), "past-end");
}

/**
 * @param {State} state
 * @returns {State}
 */
export function beginProofreading(state) {
  const { proofs: _, ...answers } = state.answers;
  const proofread = { round: state.proofread.round + 1, proofs: null, at: 0 };
  return within({ ...state, answers, proofread }, "translate", { isPastEnd: true });
}

/**
 * @param {State} state
 * @param {Proof[]} proofs
 */
export function takeInProofs(state, proofs) {
  if (state.view !== "proofread" || state.proofread.proofs) return state;
  return show(within(state, "proofread", { proofs }), 0, 1);
}

/**
 * Undo, or a click on an option, may have selected another line. Proofreading goes on from there.
 * @param {State} state
 */
export function followSelection(state) {
  const [{ proofs, at }, { line, isPastEnd }] = [state.proofread, state.translate];
  if (state.view !== "proofread" || !proofs || isPastEnd || proofOf(state)) return state;
  const earlier = proofs.findLastIndex((proof, index) => index <= at && proof.id === line?.id);
  return earlier < 0 ? state : within(state, "proofread", { at: earlier });
}

/**
 * Whether this reviewer has marked the selected line as needing work.
 * @param {State} state
 */
export function isRejected(state) {
  const { line } = state.translate;
  const marks = (/** @type {Step} */ step) =>
    "line" in step && step.line.key === line?.key && step.after.fuzzy && !step.after.machine;
  return line !== null && workOf(state, line).fuzzy && state.done.some(marks);
}

/**
 * A translator has no column to approve in, and can only vouch for a text that needed work.
 * @param {State} state
 */
function accept(state) {
  const line = editable(state);
  const isDue = line && !line.isDisputed && workOf(state, line).fuzzy;
  return isDue ? edit(state, line, { fuzzy: false }) : state;
}

/**
 * Turning a line's last page approves it.
 * @param {State} state
 * @param {number | null} page the next page of the same line, if it has one
 * @returns {State}
 */
function turn(state, page) {
  if (state.translate.isPastEnd) return state;
  if (page !== null) return within(state, "translate", { page });
  const proof = proofOf(state);
  const next = state.proofread.at + Number(Boolean(proof));
  return show(proof?.is_lead_in || isRejected(state) ? state : approve(state), next, 1);
}

export const reviewActs = {
  turn,

  /** @type {(state: State) => State} */
  approveAndGoOn(state) {
    if (state.view === "proofread") return turn(state, null);
    const { line, column } = state.translate;
    const isPicked = line !== null && column !== "tl" && column !== columnFor(state, line);
    if (isPicked) return lineActs.next(approve(state, column));
    return lineActs.next(state.person?.role === "tl" ? accept(state) : approve(state));
  },

  /**
   * @param {State} state
   * @param {1 | -1} direction
   * @returns {State}
   */
  pass: (state, direction) =>
    state.proofread.proofs ? show(state, state.proofread.at + direction, direction) : state,
};
