// The studio around the theatre: addresses, and going between a line and its scene.

import { link } from "./address.js";
import { byId, known, nearest } from "./book.js";
import { lineActs } from "./lines.js";
import { focusOn, stepped } from "./state.js";
import { focusStage, isMoving } from "./theatre/theatre.js";
import { leapTo, renew } from "./theatre/travel.js";
import { takeInAnswer, wantsOfTheatre } from "./theatre/update.js";

/** @import { Goal, Scene, Visit } from "../types.js" */
/** @import { Line } from "./book.js" */
/** @import { Result } from "./requests.js" */
/** @import { Backstage, State } from "./state.js" */
/** @import { Theatre } from "./theatre/theatre.js" */
/** @import { TheatreSlot } from "./theatre/update.js" */

/**
 * Takes in a change of the theatre. Its keys and its history count only while it is in front.
 * @param {State} state
 * @param {Theatre} play
 * @returns {State}
 */
export function withTheatre(state, play) {
  const isInFront = state.view === "play" && !state.dialog;
  const focus = isInFront && play.focus !== state.play.focus ? play.focus : state.focus;
  return { ...state, play, focus, steps: state.steps + play.steps - state.play.steps };
}

/**
 * @param {State} state
 * @param {Partial<Backstage>} fields
 * @returns {State}
 */
export function backstage(state, fields) {
  return { ...state, backstage: { ...state.backstage, ...fields } };
}

/** @param {State} state */
export function focusTheatre(state) {
  return withTheatre(state, focusStage(state.play));
}

/** @param {Scene} scene */
export function idOf({ beat }) {
  if (beat.kind === "page") return beat.text.id;
  return beat.kind === "menu" ? (beat.options.find((option) => option.id)?.id ?? null) : null;
}

/**
 * A loaded save may not fit in an address, which then names only the line.
 * @param {Theatre} play
 */
export function playAddress({ leap, visit, part }) {
  if (leap?.address || !visit) return leap?.address ?? link("play");
  const {
    script,
    line,
    bookmark: { state, loads, ...bookmark },
  } = visit.scene;
  const globals =
    Object.keys(bookmark.globals).length > 0 ? JSON.stringify(bookmark.globals) : null;
  const way = state || loads ? {} : { ...bookmark, globals, options: null, around: null };
  return link("play", {
    at: `${script}:${line}`,
    id: idOf(visit.scene),
    ...way,
    part: part || null,
  });
}

/**
 * The place that the reader has asked for, until its scene comes.
 * @param {Theatre} play
 */
export function awaitedPlace({ leap }) {
  return typeof leap?.to === "object" && "place" in leap.to ? leap.to.place : null;
}

/**
 * The entry that the stage shows or waits for, or else the nearest.
 * @param {State} state
 */
export function lineOnStage({ play, book }) {
  const [awaited, scene] = [awaitedPlace(play), play.visit?.scene];
  if (awaited) return byId(book, awaited.line?.id ?? "");
  return scene && (byId(book, idOf(scene) ?? "") ?? nearest(book, scene.script, scene.line));
}

/**
 * What the theatre wants, and also its own place anew once the files have changed.
 * @param {State} state
 * @returns {ReturnType<typeof wantsOfTheatre>}
 */
export function wantsOfPlay({ play, book, backstage, overview }) {
  const wants = wantsOfTheatre(play, [overview.loads, book.revision]);
  const scene = play.visit?.scene;
  if (!scene) return wants;
  const entry = byId(book, idOf(scene) ?? "");
  const place = {
    target: `${scene.script}:${scene.line}`,
    line: entry ? known(entry) : null,
    along: scene.bookmark,
  };
  return {
    ...wants,
    place: wants.place || (backstage.isStale && [{ place }, play.serial]),
    backlog: (backstage.pane === "backlog" || wants.backlog) && [scene.bookmark, book.revision],
  };
}

/**
 * @param {State} state
 * @param {TheatreSlot} slot
 * @param {unknown} request
 * @param {Result} result
 * @returns {State}
 */
export function takeInPlay(state, slot, request, result) {
  const { play } = state;
  if (slot !== "place") {
    return "error" in result && result.isGone
      ? state
      : withTheatre(state, takeInAnswer(play, slot, request, result));
  }
  if (isMoving(play)) {
    return backstage(withTheatre(state, takeInAnswer(play, slot, request, result)), {
      corrected: null,
    });
  }
  if ("error" in result) return backstage(state, { isStale: result.isGone });
  return backstage(
    { ...state, play: renew(play, /** @type {Visit} */ (result.value)) },
    { isStale: false },
  );
}

/**
 * @param {State} state
 * @param {Goal} to
 * @param {string} address
 * @param {number} part
 */
export function leap(state, to, address, part = 0) {
  return withTheatre(state, { ...leapTo(state.play, { to, address, part }), origin: "guided" });
}

export const playActs = {
  backstage,

  /**
   * The reader corrects what they see, so moves that are still under way are dropped.
   * @param {State} state
   * @returns {State}
   */
  translateStage(state) {
    const [line, { queue, serial, leap }] = [lineOnStage(state), state.play];
    if (!line) return state;
    const isTurning = queue.length > 0 && !leap;
    const play = { ...state.play, queue: [], serial: serial + Number(isTurning) };
    return lineActs.select(backstage({ ...state, play }, { corrected: line.key }), line, true);
  },

  /**
   * Keeps to the reader's own route if it passes the line.
   * @param {State} state
   * @param {Line | { script: string, line: number }} place
   * @returns {State}
   */
  playFrom(state, place) {
    const { visit, furthest, leap: pending, screen } = state.play;
    const [target, line] = [`${place.script}:${place.line}`, "id" in place ? known(place) : null];
    const shown = stepped({ ...state, view: "play" });
    const isThere =
      "id" in place &&
      visit &&
      (idOf(visit.scene) === place.id || state.backstage.corrected === place.key);
    if (isThere && !pending && screen === "stage") return focusTheatre(shown);
    const along = awaitedPlace(state.play)?.along ?? furthest ?? visit?.scene.bookmark ?? null;
    const address = link("play", { at: target, id: line?.id });
    return focusOn(leap(shown, { place: { target, line, along } }, address), "stage");
  },
};
