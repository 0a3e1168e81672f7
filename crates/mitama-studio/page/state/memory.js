// What the browser remembers of a translation between two runs of the studio.

import { STAGES } from "./edits.js";
import { addressOf, navigationActs } from "./navigation.js";

/** @import { State } from "./state.js" */

/** @param {State} state */
export function memoryOf(state) {
  const addresses = [addressOf(state, "play"), addressOf(state, "translate"), addressOf(state)];
  const { person, theme, machine } = state;
  return { version: 1, addresses, person, theme, machine };
}

/** @typedef {ReturnType<typeof memoryOf>} Memory */

/**
 * Goes back to where the user left off, and then to the address that the page was opened at.
 * @param {State} state
 * @param {Partial<Memory>} memory
 * @param {string} address
 * @returns {State}
 */
export function recall(state, { addresses = [], person, theme = null, machine = null }, address) {
  const next = {
    ...state,
    theme,
    machine,
    person: person && STAGES.includes(person.role) ? person : null,
  };
  const visited = addresses.length > 0 ? addresses : ["#/translate"];
  return [...visited, address].filter(Boolean).reduce(navigationActs.restore, next);
}
