// An act and the state give the next state, and what the browser must do about it.

import { answerActs } from "./answers.js";
import { ask } from "./asking.js";
import { changeActs } from "./changes.js";
import { draftActs } from "./draft.js";
import { editActs, nextSave, PAUSE_MILLISECONDS } from "./edits.js";
import { exploreActs } from "./explore.js";
import { jobActs } from "./jobs.js";
import { lineActs, relist } from "./lines.js";
import { memoryOf, recall } from "./memory.js";
import { addressOf, navigationActs } from "./navigation.js";
import { focusTheatre, playActs, withTheatre } from "./play.js";
import { followSelection, reviewActs } from "./review.js";
import { focusOn } from "./state.js";
import { teamActs } from "./team.js";
import { conclude, theatreActs } from "./theatre/update.js";
import { typingActs } from "./typing.js";
import { scrolled } from "./viewports.js";

/** @import { Act, ActsOf } from "./acts.js" */
/** @import { Request } from "./requests.js" */
/** @import { Theatre } from "./theatre/theatre.js" */
/** @import { TheatreEffect } from "./theatre/update.js" */
/** @import { Edit } from "./edits.js" */
/** @import { Memory } from "./memory.js" */
/** @import { Audio, State } from "./state.js" */

export const acts = {
  ...answerActs,
  ...changeActs,
  ...draftActs,
  ...editActs,
  ...exploreActs,
  ...jobActs,
  ...lineActs,
  ...navigationActs,
  ...playActs,
  ...reviewActs,
  ...teamActs,
  ...typingActs,
  focusOn,
  recall,
  scrolled,

  /** @type {(state: State, theme: "light" | "dark") => State} */
  setTheme: (state, theme) => ({ ...state, theme }),

  /** @type {(state: State, audio: Audio) => State} */
  hear: (state, audio) => ({ ...state, audio: { ...audio } }),

  /** @type {(state: State, names: string[]) => State} */
  unheard: (state, names) => ({ ...state, unheard: [...new Set([...state.unheard, ...names])] }),

  /** @type {(state: State, key: string, fact: string) => State} */
  decoded: (state, key, fact) => ({ ...state, media: { ...state.media, [key]: fact } }),
};

/** @typedef {ActsOf<typeof acts, State>} StudioAct */

/**
 * @typedef {TheatreEffect
 *   | ["ask", Request]
 *   | ["shelve", Record<string, Edit>]
 *   | ["address", string, boolean]
 *   | ["remember", Memory]
 *   | ["focus" | "insert", string]
 *   | ["sound", Audio]} Effect
 */

/**
 * @param {State} state
 * @param {Act} act
 */
function apply(state, [name, ...rest]) {
  const own = /** @type {Partial<Record<string, (state: State, ...rest: unknown[]) => State>>} */ (
    acts
  )[name];
  const ofTheatre =
    /** @type {Partial<Record<string, (play: Theatre, ...rest: unknown[]) => Theatre>>} */ (
      theatreActs
    )[name];
  return own
    ? own(state, ...rest)
    : withTheatre(state, ofTheatre?.(state.play, ...rest) ?? state.play);
}

/**
 * @param {State} before
 * @param {Act} act
 * @param {number} now in milliseconds
 * @returns {[State, Effect[]]}
 */
export function update(before, act, now) {
  let acted = apply({ ...before, now, play: { ...before.play, now } }, act);
  if (acted.book !== before.book) acted = relist(acted);
  acted = followSelection(acted);
  if (acted.view !== before.view && acted.audio === before.audio) {
    acted = { ...acted, audio: { kind: "silence" } };
  }
  const isKeptInPlace = acted.focus === before.focus;
  if (before.dialog && !acted.dialog && isKeptInPlace) {
    acted = acted.view === "play" ? focusTheatre(acted) : focusOn(acted, "text");
  }
  const isShown = acted.view === "play";
  const pace = isShown && !acted.dialog ? acted.play.pace : "manual";
  const [play, staged] = conclude(before.play, { ...acted.play, isShown, pace });
  const [saving, save] = nextSave(withTheatre(acted, play));
  const [state, requests] = ask(saving);
  if (save) requests.push({ slot: "save", ticket: saving.tickets, call: "save", request: save });
  return [
    state,
    [
      ...requests.map((request) => /** @type {Effect} */ (["ask", request])),
      ...effectsOf(before, state),
      ...staged,
    ],
  ];
}

/**
 * @param {State} before
 * @param {State} state
 */
function effectsOf(before, state) {
  /** @type {Effect[]} */
  const effects = [];
  const [address, memory] = [addressOf(state), memoryOf(state)];
  if (state.edits !== before.edits) {
    effects.push(["shelve", state.edits], ["wake", PAUSE_MILLISECONDS + 1]);
  }
  if (address !== addressOf(before))
    effects.push(["address", address, state.steps !== before.steps]);
  if (JSON.stringify(memory) !== JSON.stringify(memoryOf(before)))
    effects.push(["remember", memory]);
  if (state.focus !== before.focus) effects.push(["focus", state.focus.id]);
  if (state.insertion !== before.insertion) effects.push(["insert", state.insertion.text]);
  if (state.audio !== before.audio) effects.push(["sound", state.audio]);
  return effects;
}
