// What the browser keeps for one translation: unsaved text, and where the user left off.

import { shelved } from "../state/edits.js";
import { listen } from "./dom.js";

/** @import { Work } from "../types.js" */
/** @import { Edit, Shelved } from "../state/edits.js" */
/** @import { Memory } from "../state/memory.js" */
/** @import { Act } from "../state/acts.js" */

/**
 * A tab that is reloading has no lock for a moment. So a page takes over text at once only in its first
 * looks, and later waits for as many looks as it takes that tab to come back.
 */
const [FIRST_LOOKS, PATIENT_LOOKS] = [3, 5];

/**
 * With storage full or forbidden, the tab still has the text, and warns before it closes.
 * @template Result
 * @param {() => Result} job
 */
function attempt(job) {
  try {
    return job();
  } catch {
    return undefined;
  }
}

/**
 * Release 0.1 stored a text without its column. As TL, it is saved or shown as a conflict.
 * @param {Shelved} edit
 * @returns {Shelved}
 */
function migrated(edit) {
  /** @param {Work & { text?: string | null }} work */
  const inColumns = ({ text = null, fuzzy, notes }) => ({
    tl: text,
    tlc: null,
    edit: null,
    name: null,
    notes: notes || null,
    fuzzy,
    machine: null,
  });
  if ("stamp" in /** @type {object} */ (edit)) return edit;
  return { ...edit, stamp: null, base: inColumns(edit.base), mine: inColumns(edit.mine) };
}

/**
 * @param {string} translation
 * @param {(act: Act) => void} dispatch
 */
export function storage(translation, dispatch) {
  const [shelf, tab] = [`unsaved ${translation} `, crypto.randomUUID()];
  const [ownShelf, place] = [`${shelf}${tab} `, `place ${translation}`];
  /** @type {Record<string, Edit>} */
  let onShelf = {};
  /** @type {((value: unknown) => void) | undefined} A tab that can still save holds a lock with its name. */
  let releaseLock;
  let looks = 0;
  /** @type {Map<string, number>} the look at which each orphan was first seen */
  const seenAt = new Map();

  listen(window, "storage", (/** @type {StorageEvent} */ { key, newValue }) => {
    if (key?.startsWith(ownShelf) && newValue === null && localStorage.getItem(key) === null) {
      dispatch(["handOver", key.slice(ownShelf.length)]);
    }
  });

  return {
    /** @param {Record<string, Edit>} edits */
    shelve(edits) {
      for (const key of Object.keys({ ...onShelf, ...edits })) {
        const edit = edits[key];
        if (!edit) attempt(() => localStorage.removeItem(ownShelf + key));
        else if (edit !== onShelf[key])
          attempt(() => localStorage.setItem(ownShelf + key, JSON.stringify(shelved(edit))));
      }
      onShelf = edits;
    },

    /**
     * Takes over the text of tabs that were closed, or whose program has stopped.
     * @param {boolean} isGone
     */
    async adoptOrphans(isGone) {
      if (isGone) {
        releaseLock?.(null);
        releaseLock = undefined;
        return;
      }
      if (!releaseLock) {
        const released = new Promise((resolve) => {
          releaseLock = resolve;
        });
        navigator.locks.request(tab, () => released);
      }
      const alive = [tab, ...((await navigator.locks.query()).held ?? []).map((lock) => lock.name)];
      looks += 1;
      for (const [key, json] of attempt(() => Object.entries(localStorage)) ?? []) {
        const isOrphan =
          key.startsWith(shelf) && !alive.includes(key.slice(shelf.length).split(" ")[0]);
        const orphan = isOrphan && attempt(() => migrated(JSON.parse(json)));
        if (!orphan) continue;
        seenAt.set(key, seenAt.get(key) ?? looks);
        if (looks > FIRST_LOOKS && looks < (seenAt.get(key) ?? 0) + PATIENT_LOOKS) continue;
        dispatch(["adopt", orphan]);
        localStorage.removeItem(key);
      }
    },

    /** @param {Memory} memory */
    remember(memory) {
      attempt(() => localStorage.setItem(place, JSON.stringify(memory)));
    },

    /** @returns {Partial<Memory>} */
    recall() {
      const memory = attempt(() => JSON.parse(localStorage.getItem(place) ?? ""));
      return memory?.version === 1 ? memory : { theme: attempt(() => localStorage.theme) };
    },
  };
}
