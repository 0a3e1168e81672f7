// Typed text, from the keystroke until the server has it on disk. The browser stores it meanwhile,
// so it outlives the tab and the server.

import { messageOf } from "./dom.js";
import { call, poll, studio } from "./server.js";

/** @import { Column, Known, Line, Work } from "./types.js" */

/**
 * @typedef {object} Edit
 * @property {string} id
 * @property {string | null} stamp the version of the script that the id holds for
 * @property {string} source
 * @property {Work} base what the files held when typing began
 * @property {Work} mine
 * @property {Work} [theirs] what somebody else has saved instead
 * @property {string} [failure]
 */

/**
 * A line that has been followed through a change of its script goes on under the name that it was
 * `known` by, so that what is being typed stays one edit.
 * @typedef {{ known?: Known }} Pin
 */

const PAUSE_MILLISECONDS = 300;
const LONGEST_WAIT_MILLISECONDS = 2000;
export const STAGES = /** @type {const} */ (["tl", "tlc", "edit"]);
export const COLUMNS = /** @type {const} */ ([...STAGES, "name", "notes"]);
const PARTS = /** @type {const} */ ([...COLUMNS, "fuzzy"]);

/** @type {Record<Column, string>} */
export const COLUMN_NAMES = { tl: "TL", tlc: "TLC", edit: "Edit", name: "Name", notes: "Note" };

const shelf = `unsaved ${studio.overview.translation} `;
const tab = crypto.randomUUID();

/** @type {Map<string, Edit>} by `keyOf` */
export const unsaved = new Map();

export const listeners = {
  /** @type {(() => void)[]} */
  changed: [],
  /** @type {((line: Known, work: Work) => void)[]} */
  stored: [],
};

let timer = 0;
let waitingSince = 0;
let saving = Promise.resolve();
/** @type {(() => void) | undefined} */
let releaseLock;

/**
 * When a script changes, an id may pass to an equal line. With its stamp, it names one line for good.
 * @param {Known & Pin} line
 */
export function keyOf(line) {
  const { id, stamp } = line.known ?? line;
  return `${id} ${stamp}`;
}

/** @param {Line} line */
export function workOf(line) {
  const edit = unsaved.get(keyOf(line));
  return edit ? rebased(edit.mine, edit.base, line.work) : line.work;
}

/**
 * The stage that counts: the last that holds more than an approval.
 * @param {Line} line
 */
export function columnOf(line) {
  const work = workOf(line);
  return STAGES.findLast((stage) => (work[stage]?.trim() ?? ".") !== ".") ?? "tl";
}

/**
 * `onto`, with the parts in which `work` differs from `base`.
 * @param {Work} work
 * @param {Work} base
 * @param {Work} onto
 * @returns {Work}
 */
function rebased(work, base, onto) {
  const changed = PARTS.filter((part) => work[part] !== base[part]);
  return { ...onto, ...Object.fromEntries(changed.map((part) => [part, work[part]])) };
}

/**
 * @param {Line & Pin} line
 * @param {Partial<Work>} parts
 */
export function change(line, parts) {
  const [{ id, stamp }, { source, work }] = [line.known ?? line, line];
  const edit = unsaved.get(keyOf(line)) ?? { id, stamp, source, base: work, mine: work };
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
    // One in conflict is refused again, with the other side's latest text.
    const due = [...unsaved.values()];
    let hasSaved = false;
    for (const edit of due) hasSaved = (await send(keyOf(edit))) || hasSaved;
    if (hasSaved) poll();
  });
  return saving;
}

/**
 * A line as it is now, or null if it is gone. No save runs meanwhile, so the answer is never older
 * than one.
 * @param {Known & Pin} line
 * @returns {Promise<(Line & Pin) | null>}
 */
export function follow(line) {
  const { id, stamp } = line.known ?? line;
  const known = { id, stamp };
  const followed = saving.then(() => call("follow", known)).then((now) => now && { ...now, known });
  saving = followed.then(
    () => {},
    () => {},
  );
  return followed;
}

/** @param {string} key */
async function send(key) {
  const sent = unsaved.get(key);
  if (!sent) return false;
  const line = { id: sent.id, stamp: sent.stamp };
  const outcome = await call("save", { line, base: sent.base, mine: sent.mine }).catch(messageOf);
  const now = unsaved.get(key);
  if (!now) return false;
  if (typeof outcome === "string") keep({ ...now, failure: outcome });
  else if (outcome.is_conflict) keep({ ...now, failure: undefined, theirs: outcome.work });
  else {
    // Typing may have gone on. A part that it has only now touched keeps its old base.
    const typedSince = rebased(now.mine, sent.mine, outcome.work);
    const untouched = PARTS.filter((part) => sent.mine[part] === sent.base[part]);
    const fresh = untouched.filter((part) => now.mine[part] !== sent.mine[part]);
    const base = { ...outcome.work, ...Object.fromEntries(fresh.map((p) => [p, sent.base[p]])) };
    for (const listener of listeners.stored) listener(line, outcome.work);
    if (PARTS.every((part) => typedSince[part] === base[part])) forget(line);
    else keep({ ...now, base, mine: typedSince, failure: undefined, theirs: undefined });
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
  unsaved.set(keyOf(edit), edit);
  announce(() => localStorage.setItem(`${shelf}${tab} ${keyOf(edit)}`, JSON.stringify(edit)));
}

/** @param {Known} line */
export function forget(line) {
  unsaved.delete(keyOf(line));
  announce(() => localStorage.removeItem(`${shelf}${tab} ${keyOf(line)}`));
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

/**
 * Release 0.1 stored a text without its column. As TL, it is saved or shown as a conflict.
 * @param {Edit} edit
 * @returns {Edit}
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
  });
  if ("stamp" in /** @type {object} */ (edit)) return edit;
  return { ...edit, stamp: null, base: inColumns(edit.base), mine: inColumns(edit.mine) };
}

/** Takes over the text of tabs that were closed, or whose program has stopped. */
export async function adoptOrphans() {
  holdLock();
  if (studio.isGone) return;
  const alive = [tab, ...((await navigator.locks.query()).held ?? []).map((lock) => lock.name)];
  for (const [key, stored] of Object.entries(localStorage)) {
    if (!key.startsWith(shelf) || alive.includes(key.slice(shelf.length).split(" ")[0])) continue;
    const edit = migrated(JSON.parse(stored));
    if (unsaved.has(keyOf(edit))) continue;
    keep({ ...edit, theirs: undefined, failure: undefined });
    localStorage.removeItem(key);
    save();
  }
}

// Another tab has taken over some text of this one.
addEventListener("storage", ({ key, newValue }) => {
  const edit = [...unsaved.values()].find((one) => key === `${shelf}${tab} ${keyOf(one)}`);
  if (!edit || newValue !== null || localStorage.getItem(key ?? "") !== null) return;
  for (const listener of listeners.stored) listener(edit, edit.mine);
  forget(edit);
});
studio.listeners.push(adoptOrphans, ({ loaded, saved }) => {
  const mayDiffer = (/** @type {Edit} */ edit) =>
    edit.failure || (edit.theirs && (loaded || saved));
  if ([...unsaved.values()].some(mayDiffer)) save();
});
addEventListener("beforeunload", (event) => unsaved.size > 0 && event.preventDefault());
