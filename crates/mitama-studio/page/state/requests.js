// Turns what a page wants into requests. An answer names the request that it is for.

/** @import { Calls } from "../types.js" */

/** @typedef {{ ticket: number, key: string, request: unknown, since: number, isOver: boolean }} Ask */
/** @typedef {{ slot: string, ticket: number, call: keyof Calls, request: unknown }} Request */
/** @typedef {{ value: unknown } | { error: string, isGone: boolean }} Result */
/** @typedef {false | null | undefined | "" | [request: unknown, ...unknown[]]} Want */

/**
 * @typedef {object} Asker
 * @property {number} now
 * @property {number} tickets
 * @property {number} returns how often the other side has come back, after which all is asked again
 * @property {Partial<Record<string, Ask>>} asks the latest for each slot
 */

/** A request that takes longer no longer holds up the next for the same thing. */
const PATIENCE_MILLISECONDS = 1500;
/** One that takes this long is taken for lost, unless it waits for the solver. */
const LOST_MILLISECONDS = 10_000;
const SOLVED = ["check", "graph", "reach", "trail", "endings", "proofs"];

/**
 * @template {Asker} State
 * @param {State} state
 * @param {string} slot
 * @param {keyof Calls} call
 * @param {unknown} request
 * @param {string} key
 * @returns {[State, Request]}
 */
export function send(state, slot, call, request, key) {
  const ticket = state.tickets + 1;
  const asks = { ...state.asks, [slot]: { ticket, key, request, since: state.now, isOver: false } };
  return [
    { ...state, tickets: ticket, asks },
    { slot, ticket, call, request },
  ];
}

/**
 * The requests that are due. Each thing has one under way at a time, so that a key that is held down
 * does not pile them up.
 * @template {Asker} State
 * @template {string} Slot
 * @param {State} before
 * @param {Partial<Record<Slot, Want>>} wants
 * @param {Record<Slot, keyof Calls>} calls
 * @returns {[State, Request[]]}
 */
export function sendDue(before, wants, calls) {
  /** @type {Request[]} */
  const requests = [];
  let state = before;
  for (const [slot, want] of /** @type {[Slot, Want][]} */ (Object.entries(wants))) {
    if (!want) continue;
    const [key, last] = [JSON.stringify([want, state.returns]), state.asks[slot]];
    const waited = last && !last.isOver ? state.now - last.since : null;
    if ((waited === null || waited > PATIENCE_MILLISECONDS) && key !== last?.key) {
      const [sent, request] = send(state, slot, calls[slot], want[0], key);
      state = sent;
      requests.push(request);
    } else if (last && (waited ?? 0) > LOST_MILLISECONDS && !SOLVED.includes(slot)) {
      state = { ...state, asks: { ...state.asks, [slot]: { ...last, since: state.now } } };
      requests.push({ slot, ticket: last.ticket, call: calls[slot], request: last.request });
    }
  }
  return [state, requests];
}

/**
 * Notes that a request has been answered, and says whether the answer is still wanted. One that is not
 * will be asked for again if it is ever wanted again.
 * @template {Asker} State
 * @param {State} state
 * @param {Request} request
 * @param {Want} want
 * @returns {[State, isWanted: boolean]}
 */
export function receive(state, { slot, ticket }, want) {
  const ask = state.asks[slot];
  if (ask?.ticket !== ticket || ask.isOver) return [state, false];
  const isWanted = ask.key === JSON.stringify([want, state.returns]);
  return [
    {
      ...state,
      asks: { ...state.asks, [slot]: { ...ask, key: isWanted ? ask.key : "", isOver: true } },
    },
    isWanted,
  ];
}
