// Drafts by a language model.

import { known } from "./book.js";
import { STAGES, workOf } from "./edits.js";
import { jobActs } from "./jobs.js";
import { focusOn } from "./state.js";
import { editable } from "./typing.js";

/** @import { DraftScope, Work } from "../types.js" */
/** @import { State } from "./state.js" */

/** @param {Work} work */
export const mayBeDrafted = (work) =>
  work.machine !== null || STAGES.every((stage) => work[stage] === null);

/**
 * @param {State} state
 * @param {DraftScope} scope
 * @returns {State}
 */
function offerDraft(state, scope) {
  const next = jobActs.showDialog(state, { kind: "draft", scope, opening: state.now });
  return focusOn({ ...next, form: { ...state.machine } }, "draft-server");
}

/**
 * @param {State} state
 * @param {DraftScope} scope
 * @param {{ server: string, model: string }} machine
 */
function order(state, scope, machine) {
  if (state.jobs.some((job) => job.call === "draft")) return state;
  return jobActs.run(state, { call: "draft", request: { scope, ...machine } });
}

export const draftActs = {
  offerDraft,

  /**
   * Once a server is known to work, one line needs no dialog.
   * @param {State} state
   * @returns {State}
   */
  draftLine(state) {
    const line = editable(state);
    if (!line) return state;
    if (!mayBeDrafted(workOf(state, line)))
      return { ...state, outcome: "This line has a person's text, which a draft never replaces." };
    const scope = { line: known(line) };
    return state.machine && !state.overview.draft?.error && !state.answers.job?.error
      ? order(focusOn(state, "text"), scope, state.machine)
      : offerDraft(state, scope);
  },

  /**
   * @param {State} state
   * @returns {State}
   */
  startDraft(state) {
    const { dialog, form } = state;
    if (dialog?.kind !== "draft") return state;
    const { server = "", model = "" } = form;
    return order(state, dialog.scope, { server: server.trim(), model: model.trim() });
  },

  /** @type {(state: State) => State} */
  closeDraft: (state) => jobActs.run(state, { call: "close_draft", request: null }),
};
