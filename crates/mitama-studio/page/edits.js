// Typed text, from the keystroke until the server has it on disk. The browser stores it meanwhile,
// so it outlives the tab and the server.

import { messageOf } from "./dom.js";
import { call, poll, studio } from "./server.js";

/** @import { Draft, Line } from "./types.js" */

/**
 * @typedef {object} Edit
 * @property {string} id
 * @property {string} source
 * @property {Draft} base what the files held when typing began
 * @property {Draft} mine
 * @property {Draft} [theirs] what somebody else has saved instead
 * @property {string} [failure]
 */

const PAUSE_MILLISECONDS = 300;
const LONGEST_WAIT_MILLISECONDS = 2000;
const PARTS = /** @type {const} */ (["text", "fuzzy", "notes"]);

const shelf = `unsaved ${studio.overview.translation} `;
const tab = crypto.randomUUID();

/** @type {Map<string, Edit>} */
export const unsaved = new Map();

export const listeners = {
  /** @type {(() => void)[]} */
  changed: [],
  /** @type {((id: string, draft: Draft) => void)[]} */
  stored: [],
};

let timer = 0;
let waitingSince = 0;
let saving = Promise.resolve();
/** @type {(() => void) | undefined} */
let releaseLock;

/** @param {Line} line */
export function draftOf(line) {
  const edit = unsaved.get(line.id);
  return edit ? rebased(edit.mine, edit.base, line.draft) : line.draft;
}

/**
 * `onto`, with the parts in which `draft` differs from `base`.
 * @param {Draft} draft
 * @param {Draft} base
 * @param {Draft} onto
 * @returns {Draft}
 */
function rebased(draft, base, onto) {
  const changed = PARTS.filter((part) => draft[part] !== base[part]);
  return { ...onto, ...Object.fromEntries(changed.map((part) => [part, draft[part]])) };
}

/**
 * @param {Line} line
 * @param {Partial<Draft>} parts
 */
export function change({ id, source, draft }, parts) {
  const edit = unsaved.get(id) ?? { id, source, base: draft, mine: draft };
  keep({ ...edit, mine: { ...edit.mine, ...parts } });
  clearTimeout(timer);
  waitingSince ||= performance.now();
  const isOverdue = performance.now() - waitingSince > LONGEST_WAIT_MILLISECONDS;
  timer = setTimeout(save, isOverdue ? 0 : PAUSE_MILLISECONDS);
}

/** Resolves once all that has been typed is saved, or has failed to be. */
export function save() {
  clearTimeout(timer);
  waitingSince = 0;
  saving = saving.then(async () => {
    const due = [...unsaved.values()].filter((edit) => !edit.theirs);
    let hasSaved = false;
    for (const { id } of due) hasSaved = (await send(id)) || hasSaved;
    if (hasSaved) poll();
  });
  return saving;
}

/** @param {string} id */
async function send(id) {
  const sent = unsaved.get(id);
  if (!sent) return false;
  const outcome = await call("save", { id, base: sent.base, mine: sent.mine }).catch(messageOf);
  const now = unsaved.get(id);
  if (!now) return false;
  if (typeof outcome === "string") keep({ ...now, failure: outcome });
  else if (outcome.is_conflict) keep({ ...now, failure: undefined, theirs: outcome.draft });
  else {
    // Typing may have gone on. A part that it has only now touched keeps its old base.
    const typedSince = rebased(now.mine, sent.mine, outcome.draft);
    const untouched = PARTS.filter((part) => sent.mine[part] === sent.base[part]);
    const fresh = untouched.filter((part) => now.mine[part] !== sent.mine[part]);
    const base = { ...outcome.draft, ...Object.fromEntries(fresh.map((p) => [p, sent.base[p]])) };
    for (const listener of listeners.stored) listener(id, outcome.draft);
    if (PARTS.every((part) => typedSince[part] === base[part])) forget(id);
    else keep({ ...now, base, mine: typedSince, failure: undefined });
    return true;
  }
  return false;
}

/** @param {Edit} edit */
export function overrule({ theirs, ...edit }) {
  if (!theirs) return;
  keep({ ...edit, base: theirs, mine: rebased(edit.mine, edit.base, theirs) });
  save();
}

/** @param {Edit} edit */
function keep(edit) {
  unsaved.set(edit.id, edit);
  announce(() => localStorage.setItem(`${shelf}${tab} ${edit.id}`, JSON.stringify(edit)));
}

/** @param {string} id */
export function forget(id) {
  unsaved.delete(id);
  announce(() => localStorage.removeItem(`${shelf}${tab} ${id}`));
}

/** @param {() => void} store */
function announce(store) {
  try {
    store();
  } catch {
    // With storage full or forbidden, the tab still has the text, and warns before it closes.
  }
  for (const listener of listeners.changed) listener();
}

/** A tab that can still save holds a lock with its name. */
function holdLock() {
  if (studio.isGone) {
    releaseLock?.();
    releaseLock = undefined;
  } else if (!releaseLock) {
    const released = new Promise((resolve) => {
      releaseLock = () => resolve(null);
    });
    navigator.locks.request(tab, () => released);
  }
}

/** Takes over the text of tabs that were closed, or whose program has stopped. */
export async function adoptOrphans() {
  holdLock();
  if (studio.isGone) return;
  const alive = [tab, ...((await navigator.locks.query()).held ?? []).map((lock) => lock.name)];
  for (const [key, stored] of Object.entries(localStorage)) {
    if (!key.startsWith(shelf) || alive.includes(key.slice(shelf.length).split(" ")[0])) continue;
    /** @type {Edit} */
    const edit = JSON.parse(stored);
    if (unsaved.has(edit.id)) continue;
    keep({ ...edit, theirs: undefined, failure: undefined });
    localStorage.removeItem(key);
    save();
  }
}

// Another tab has taken over some text of this one.
addEventListener("storage", ({ key, newValue }) => {
  const edit = [...unsaved.values()].find(({ id }) => key === `${shelf}${tab} ${id}`);
  if (!edit || newValue !== null || localStorage.getItem(key ?? "") !== null) return;
  for (const listener of listeners.stored) listener(edit.id, edit.mine);
  forget(edit.id);
});
studio.listeners.push(adoptOrphans, () => {
  if ([...unsaved.values()].some((edit) => edit.failure)) save();
});
addEventListener("beforeunload", (event) => unsaved.size > 0 && event.preventDefault());
