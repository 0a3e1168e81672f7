// What the page wants from the server follows from the state. An answer only fills in.

import { known } from "./book.js";
import { proposalOf } from "./changes.js";
import { countingStage, reviewStage, stuckEdits, workOf } from "./edits.js";
import { queryOf, shownAsset } from "./explore.js";
import { wantsOfPlay } from "./play.js";
import { send, sendDue } from "./requests.js";
import { proofOf } from "./review.js";
import { THEATRE_CALLS } from "./theatre/update.js";

/** @import { Calls } from "../types.js" */
/** @import { Request } from "./requests.js" */
/** @import { Batch } from "./undo.js" */
/** @import { State } from "./state.js" */

/** The call behind each thing that the page may want. */
const CALLS = /** @type {const} */ ({
  news: "news",
  flags: "flags",
  preview: "preview",
  scene: "visit",
  history: "history",
  missing: "missing",
  hits: "find",
  uses: "find",
  script: "script",
  graph: "graph",
  check: "check",
  assets: "assets",
  advice: "advice",
  changes: "propose",
  glossary: "glossary",
  spelling: "spelling",
  stages: "stages",
  endings: "endings",
  proofs: "proofreading",
  estimate: "estimate",
});

/** @typedef {keyof typeof CALLS} Slot */
/**
 * @typedef {"start" | "configure" | "restore" | "dismiss" | "patch" | "release" | "save_term" | "waive"
 *   | "add_word" | "remove_word" | "approve" | "draft" | "close_draft" | "mark_picture"
 *   | "copy_picture"} JobName
 */
/**
 * @typedef {{ [Name in JobName]: { call: Name, request: Calls[Name][0] } }[JobName]
 *   | { call: "apply", request: Calls["apply"][0], direction: "do" | "undo" | "redo", step?: Batch }} Job
 */

/**
 * @template {keyof Calls} Name
 * @typedef {{ ticket: number, request: Calls[Name][0], value?: Calls[Name][1], error?: string }} Answer
 */

/**
 * @typedef {{ [Name in Slot]?: Answer<(typeof CALLS)[Name]> }
 *   & { job?: Answer<"patch"> & { call: Job["call"] } }} Answers
 */

/**
 * Each is a request, and what must change for the same request to be made again.
 * @typedef {{ [Name in Slot]?: false | null | "" | [Calls[(typeof CALLS)[Name]][0], ...unknown[]] }} Wants
 */

/**
 * @param {State} state
 * @returns {Wants}
 */
function wantsOfLine(state) {
  const { loads, is_analysed, has_translation } = state.overview;
  const [{ revision, saved }, { line, column, pane }] = [state.book, state.translate];
  if (!line) return {};
  const [work, proof] = [workOf(state, line), proofOf(state)];
  const text =
    work[column]?.trim() && work[column] !== "." ? work[column] : work[countingStage(work)];
  const place = { target: `${line.script}:${line.line}`, line: known(line), along: null };
  return {
    preview: [{ line: known(line), text: text ?? "" }, revision, saved],
    scene: [proof ? { proof } : { place }, loads, is_analysed, line.kind !== "message" && revision],
    script: pane === "script" && [line.script, loads],
    history: pane === "history" && [known(line), revision, saved],
    advice: has_translation && [known(line), revision, saved],
  };
}

/**
 * @param {State} state
 * @returns {Wants}
 */
function wantsOfView(state) {
  const { loads, is_analysed, has_translation } = state.overview;
  const { revision } = state.book;
  switch (state.view) {
    case "translate": {
      // It takes the server a while, so the first scene goes first.
      const isDue = has_translation && Boolean(state.answers.scene) && is_analysed;
      return { ...wantsOfLine(state), flags: isDue && [null, revision] };
    }
    case "proofread": {
      const { round, proofs } = state.proofread;
      return proofs ? wantsOfLine(state) : { proofs: [reviewStage(state), round] };
    }
    case "team": {
      /** @type {Record<State["team"]["pane"], Wants>} */
      const byPane = {
        progress: { stages: [null, revision], endings: [null, revision] },
        glossary: { glossary: [null, revision] },
        spelling: { spelling: state.jobs.length === 0 && [null, revision] },
      };
      return byPane[state.team.pane];
    }
    case "play":
      return {};
    case "search": {
      const query = queryOf(state);
      return { hits: query && [query, revision] };
    }
    case "script": {
      const { name, line, finding } = state.script;
      const place = { target: `${name}:${line}`, line: null, along: null };
      return {
        script: [name, loads],
        scene: [finding === null ? { place } : { finding }, revision, is_analysed],
        check: [null, loads],
      };
    }
    case "graph":
      return { graph: [state.graph.script || null, loads] };
    case "checks":
      return { check: [null, loads] };
    case "assets": {
      const path = shownAsset(state)?.path;
      return { assets: [null, loads], uses: path ? [{ asset: path }, loads] : null };
    }
  }
}

/**
 * @param {State} state
 * @returns {Wants}
 */
function wantsOf(state) {
  const proposal = proposalOf(state);
  return {
    changes: proposal &&
      state.jobs.length === 0 && [proposal, state.book.revision, state.book.saved],
    news: [state.book.revision, state.polls],
    missing: state.dialog?.kind === "missing" && [null, state.book.revision],
    estimate: state.dialog?.kind === "draft" && [state.dialog.scope, state.dialog.opening],
    ...wantsOfView(state),
  };
}

/**
 * The requests that are due.
 * @param {State} before
 * @returns {[State, Request[]]}
 */
export function ask(before) {
  const wants = { ...wantsOf(before), ...(before.view === "play" ? wantsOfPlay(before) : {}) };
  const [state, requests] = sendDue(before, wants, { ...CALLS, ...THEATRE_CALLS });
  // A job works on the files, so all that can be saved goes there first.
  const [job] = state.jobs;
  const isSaved = Object.keys(state.edits).length === stuckEdits(state).length;
  if (!job || !isSaved || state.asks.job?.isOver === false) return [state, requests];
  const [working, request] = send(state, "job", job.call, job.request, "");
  return [working, [...requests, request]];
}

/**
 * The answer to what is wanted now. It may be from before the files last changed.
 * @template {Slot} Name
 * @param {State} state
 * @param {Name} slot
 * @returns {Answers[Name] | undefined}
 */
export function answerTo(state, slot) {
  const [answer, want] = [state.answers[slot], wantsOf(state)[slot]];
  const fits = want && JSON.stringify(want[0]) === JSON.stringify(answer?.request);
  return fits ? state.answers[slot] : undefined;
}
