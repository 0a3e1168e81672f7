// Takes in what the server says.

import { takeInSheets } from "./book.js";
import { takeInApplied } from "./changes.js";
import { answered, failed, followLines } from "./edits.js";
import { revealAsset } from "./explore.js";
import { jobDone } from "./jobs.js";
import { relist } from "./lines.js";
import { backstage, takeInPlay, wantsOfPlay } from "./play.js";
import { receive } from "./requests.js";
import { takeInProofs } from "./review.js";
import { focusOn, within } from "./state.js";
import { isMoving, preferencesOf } from "./theatre/theatre.js";
import { THEATRE_CALLS } from "./theatre/update.js";

/** @import { Applied, News, Proof, Saved } from "../types.js" */
/** @import { Slot } from "./asking.js" */
/** @import { Request, Result } from "./requests.js" */
/** @import { TheatreSlot } from "./theatre/update.js" */
/** @import { State } from "./state.js" */

/**
 * @param {State} state
 * @param {News} news
 * @returns {State}
 */
function takeInNews(state, { overview, book: sheets }) {
  const book = sheets ? takeInSheets(state.book, sheets) : state.book;
  const returns = state.returns + Number(state.isGone);
  let next = { ...state, overview, book, isGone: false, returns };
  if (book !== state.book) next = followLines(next);
  const isAnalysed = overview.is_analysed && !state.overview.is_analysed;
  if (book !== state.book || (isAnalysed && state.play.visit?.scene.bookmark.sketch)) {
    const serial = state.play.serial + Number(!isMoving(state.play));
    next = backstage(within(next, "play", { serial }), { isStale: true });
  }
  const hasStarted = overview.has_translation && !state.overview.has_translation;
  return hasStarted && state.view === "translate" && !state.dialog ? focusOn(next, "text") : next;
}

/**
 * @param {State} state
 * @param {Request} request
 * @param {Result} result
 * @returns {State}
 */
function takeInSave(state, { ticket }, result) {
  const { sending } = state;
  if (sending?.ticket !== ticket) return state;
  if ("error" in result) return failed(state, sending, result.error, result.isGone);
  return answered(state, sending, /** @type {Saved} */ (result.value));
}

/**
 * Plays the voice of a scene that has just come.
 * @param {State} state
 * @param {State} before
 * @returns {State}
 */
function speak(state, before) {
  const [beat, old] = [state, before].map(({ answers }) => answers.scene?.value?.scene.beat);
  const isNew = beat?.kind === "page" && !(old?.kind === "page" && old.text.id === beat.text.id);
  return isNew && preferencesOf(state.play).hasSound
    ? { ...state, audio: { kind: "voices", cues: beat.voices } }
    : state;
}

/**
 * @param {State} state
 * @param {Request} request
 * @param {Result} result
 * @returns {State}
 */
function takeIn(state, { slot: name, ticket, call, request }, result) {
  const slot = /** @type {Slot | "job"} */ (name);
  if (ticket < (state.answers[slot]?.ticket ?? 0)) return state;
  const ask = state.asks[slot];
  const isLatest = ask?.ticket === ticket;
  const over = isLatest
    ? { ...state, asks: { ...state.asks, [slot]: { ...ask, isOver: true } } }
    : state;
  // What is shown stays for as long as nothing better can be had.
  if (slot !== "job" && "error" in result && result.isGone) return over;

  const value = slot === "news" ? {} : result;
  const next = {
    ...over,
    answers: { ...state.answers, [slot]: { ticket, call, request, ...value } },
  };
  if (slot === "job") {
    const [job] = state.jobs;
    if (job?.call === "copy_picture" && "value" in result) {
      const outcome = `Edit ${result.value} in any paint program. It goes into the game once it differs.`;
      return jobDone({ ...next, outcome });
    }
    if (!("value" in result) || !(job?.call === "apply" || job?.call === "restore"))
      return jobDone(next);
    const how = job.call === "apply" ? job : { direction: /** @type {const} */ ("do") };
    return jobDone(takeInApplied(next, how, /** @type {Applied} */ (result.value)));
  }
  if (slot === "proofs" && isLatest && "value" in result)
    return takeInProofs(next, /** @type {Proof[]} */ (result.value));
  if (slot === "scene" && state.view === "proofread") return speak(next, state);
  if (slot === "news" && "value" in result)
    return takeInNews(next, /** @type {News} */ (result.value));
  if (slot === "flags") return relist(next);
  return slot === "assets" && !state.answers.assets ? revealAsset(next) : next;
}

/**
 * @param {State} before
 * @param {Request} request
 * @param {Result} result
 * @returns {State}
 */
function takeInTheatres(before, request, result) {
  const slot = /** @type {TheatreSlot} */ (request.slot);
  const [state, isWanted] = receive(before, request, wantsOfPlay(before)[slot]);
  return isWanted ? takeInPlay(state, slot, request.request, result) : state;
}

export const answerActs = {
  /**
   * @param {State} state
   * @param {Request} request
   * @param {Result} result
   * @returns {State}
   */
  answer(state, request, result) {
    const isGone = state.isGone || ("error" in result && result.isGone);
    const { slot } = request;
    const taker = slot === "save" ? takeInSave : slot in THEATRE_CALLS ? takeInTheatres : takeIn;
    return taker({ ...state, isGone }, request, result);
  },

  /**
   * @param {State} state
   * @returns {State}
   */
  tick: (state) => ({ ...state, polls: state.polls + 1 }),

  /**
   * Time has passed, so something may be due.
   * @param {State} state
   * @returns {State}
   */
  wake: (state) => state,
};
