// Typed text, from the keystroke until the server has it on disk.

import { byId, current, known, withLine } from "./book.js";

/** @import { Known, Revision, Saved, Standing, Work } from "../types.js" */
/** @import { Line } from "./book.js" */
/** @import { Stage, State } from "./state.js" */

/**
 * @typedef {object} Edit
 * @property {string} key its line's
 * @property {string} sheet
 * @property {Known} line
 * @property {string} source
 * @property {Partial<Work>} mine the parts that were changed
 * @property {Partial<Work>} base what the user saw there before
 * @property {Partial<Work>[]} tried what was sent and never answered, and so may be on disk
 * @property {number} since when it was first typed
 * @property {number} dueAt
 * @property {Work} [theirs] what somebody else has saved instead
 * @property {string} [failure]
 */

/** @typedef {{ ticket: number, edit: Edit, since: number }} Sending */

/**
 * An edit as the browser stores it, so that it outlives the tab and the server.
 * @typedef {Known & { source: string, base: Work, mine: Work, tried?: Partial<Work>[] }} Shelved
 */

export const STAGES = /** @type {const} */ (["tl", "tlc", "edit"]);
export const COLUMNS = /** @type {const} */ ([...STAGES, "name", "notes"]);
export const PARTS = /** @type {const} */ ([...COLUMNS, "fuzzy", "machine"]);
export const COLUMN_NAMES = { tl: "TL", tlc: "TLC", edit: "Edit", name: "Name", notes: "Note" };

export const PAUSE_MILLISECONDS = 300;
const LONGEST_WAIT_MILLISECONDS = 2000;
const RETRY_MILLISECONDS = 1000;
const PATIENCE_MILLISECONDS = 10_000;

/** @type {Work} */
const NO_WORK = {
  tl: null,
  tlc: null,
  edit: null,
  name: null,
  notes: null,
  fuzzy: false,
  machine: null,
};

/** @param {Partial<Work>} work */
export const partsOf = (work) => PARTS.filter((part) => part in work);

/**
 * @param {Partial<Work>} work
 * @param {readonly (keyof Work)[]} parts
 * @returns {Partial<Work>}
 */
export const pick = (work, parts) => Object.fromEntries(parts.map((part) => [part, work[part]]));

/**
 * Saving drops blanks at the edges.
 * @param {unknown} one
 * @param {unknown} other
 */
export const isSame = (one, other) => String(one ?? "").trim() === String(other ?? "").trim();

/**
 * @param {State} state
 * @param {Line} line
 * @returns {Work}
 */
export function workOf({ edits }, { key, work }) {
  return edits[key] ? { ...work, ...edits[key].mine } : work;
}

/**
 * The stage that counts: the last that holds more than an approval.
 * @param {Work} work
 * @returns {Stage}
 */
export function countingStage(work) {
  return STAGES.findLast((stage) => (work[stage]?.trim() ?? ".") !== ".") ?? "tl";
}

/**
 * @param {State} state
 * @param {Line} line
 * @returns {Standing}
 */
export function standingOf(state, line) {
  if (!state.edits[line.key]) return line.standing;
  const work = workOf(state, line);
  if (!work[countingStage(work)]?.trim()) return "untranslated";
  return work.fuzzy ? "fuzzy" : "translated";
}

/**
 * The column that somebody approves in. A translator who reviews is a checker.
 * @param {State} state
 * @returns {"tlc" | "edit"}
 */
export function reviewStage({ person }) {
  return person?.role === "edit" ? "edit" : "tlc";
}

/**
 * Whether nothing is left for this person to review on a line. An edit covers a check.
 * @param {State} state
 * @param {Line} line
 * @param {"tlc" | "edit"} stage
 */
export function isReviewed(state, line, stage = reviewStage(state)) {
  const { checked, edited } = line.reviewed;
  const typed = state.edits[line.key]?.mine[stage];
  return typed === undefined ? edited || (checked && stage === "tlc") : typed !== null;
}

/**
 * @param {State} state
 * @param {Edit} edit
 * @returns {State}
 */
function keep(state, edit) {
  return { ...state, edits: { ...state.edits, [edit.key]: edit } };
}

/**
 * @param {State} state
 * @param {string} key
 * @returns {State}
 */
export function forget(state, key) {
  const { [key]: _, ...edits } = state.edits;
  return { ...state, edits };
}

/**
 * @param {State} state
 * @param {Line} line
 * @param {Partial<Work>} parts
 * @param {Partial<Work>} seen what they replace, if that is not what the files hold
 */
export function change(state, line, parts, seen = {}) {
  const { key, sheet, source } = line;
  const old = state.edits[key];
  const since = old?.since ?? state.now;
  return keep(state, {
    ...(old ?? { key, sheet, line: known(line), source, tried: [], since }),
    base: { ...pick(line.work, partsOf(parts)), ...seen, ...old?.base },
    mine: { ...old?.mine, ...parts },
    dueAt: Math.min(state.now + PAUSE_MILLISECONDS, since + LONGEST_WAIT_MILLISECONDS),
  });
}

/**
 * @param {State} state
 * @param {(edit: Edit) => Edit} changed
 * @returns {State}
 */
function eachEdit(state, changed) {
  const edits = Object.values(state.edits).map((edit) => [edit.key, changed(edit)]);
  return edits.length > 0 ? { ...state, edits: Object.fromEntries(edits) } : state;
}

/** @param {State} state */
export function saveNow(state) {
  return eachEdit(state, (edit) => (edit.dueAt > state.now ? { ...edit, dueAt: state.now } : edit));
}

/**
 * After a script has changed, its edits go by their lines' new ids.
 * @param {State} state
 */
export function followLines(state) {
  return eachEdit(state, (edit) => {
    const line = current(state.book, edit);
    return line && line.stamp !== edit.line.stamp ? { ...edit, line: known(line) } : edit;
  });
}

/**
 * Those that will not be saved unless something happens first.
 * @param {State} state
 */
export function stuckEdits({ edits, isGone }) {
  return Object.values(edits).filter((edit) => isGone || edit.failure || edit.theirs);
}

/**
 * Starts the next save. They go one at a time, so that none overtakes another.
 * @param {State} state
 * @returns {[State, Revision | null]}
 */
export function nextSave(state) {
  if (state.sending && state.now - state.sending.since > PATIENCE_MILLISECONDS) {
    return nextSave(failed(state, state.sending, "the studio's program does not answer", true));
  }
  const due = Object.values(state.edits).filter((one) => one.dueAt <= state.now && !one.theirs);
  const [edit] = due.sort((a, b) => a.dueAt - b.dueAt);
  if (!edit || state.sending || state.isGone) return [state, null];
  const [tickets, work] = [state.tickets + 1, current(state.book, edit)?.work ?? NO_WORK];
  const sent = keep(state, { ...edit, since: state.now, tried: [...edit.tried, edit.mine] });
  return [
    { ...sent, tickets, sending: { ticket: tickets, edit, since: state.now } },
    {
      line: edit.line,
      base: { ...work, ...edit.base },
      mine: { ...work, ...edit.mine },
      who: state.person?.name || null,
    },
  ];
}

/**
 * @param {State} state
 * @param {Sending} sending
 * @param {string} failure
 * @param {boolean} mayHaveSaved
 */
export function failed(state, { edit: sent }, failure, mayHaveSaved) {
  const [edit, idle] = [state.edits[sent.key], { ...state, sending: null }];
  if (!edit) return idle;
  const tried = mayHaveSaved ? edit.tried : sent.tried;
  return keep(idle, { ...edit, failure, tried, dueAt: state.now + RETRY_MILLISECONDS });
}

/**
 * @param {State} state
 * @param {Sending} sending
 * @param {Saved} saved
 * @returns {State}
 */
export function answered(
  state,
  { edit: sent },
  { work, standing, reviewed, revision, is_conflict },
) {
  const isNewer = revision > state.book.revision;
  const book = isNewer
    ? { ...withLine(state.book, sent, { work, standing, reviewed }), saved: revision }
    : state.book;
  const [edit, next] = [state.edits[sent.key], { ...state, book, sending: null }];
  if (!edit) return next;

  const written = partsOf(sent.mine).filter((part) => sent.mine[part] !== sent.base[part]);
  const rebased = { ...edit, base: { ...edit.base, ...pick(work, written) }, failure: undefined };
  if (is_conflict) {
    /** @param {keyof Work} part */
    const isOurs = (part) =>
      [sent.base, ...sent.tried].some((own) => part in own && isSame(own[part], work[part]));
    const isEcho = sent.tried.length > 0 && written.every(isOurs);
    if (isEcho) return keep(next, { ...rebased, tried: [] });
    return keep(next, { ...edit, failure: undefined, theirs: work });
  }
  // Typing may have gone on meanwhile.
  const left = partsOf(edit.mine).filter((part) => edit.mine[part] !== sent.mine[part]);
  if (left.length === 0) return forget(next, edit.key);
  return keep(next, {
    ...edit,
    base: pick(rebased.base, left),
    mine: pick(edit.mine, left),
    failure: undefined,
    tried: [],
  });
}

/**
 * The other side of a conflict, as it is now.
 * @param {State} state
 * @param {Edit} edit
 */
export function theirsOf({ book }, edit) {
  return current(book, edit)?.work ?? edit.theirs ?? NO_WORK;
}

/**
 * @param {Edit} edit
 * @returns {Shelved}
 */
export function shelved({ line, source, base, mine, tried }) {
  return { ...line, source, base: { ...NO_WORK, ...base }, mine: { ...NO_WORK, ...mine }, tried };
}

export const editActs = {
  saveNow,

  /**
   * @param {State} state
   * @param {string} key
   * @returns {State}
   */
  keepMine(state, key) {
    const edit = state.edits[key];
    if (!edit) return state;
    const base = pick(theirsOf(state, edit), partsOf(edit.mine));
    return keep(state, { ...edit, base, theirs: undefined, tried: [], dueAt: state.now });
  },

  /**
   * Takes over the text of a tab that was closed, or whose program has stopped.
   * @param {State} state
   * @param {Shelved} orphan
   * @returns {State}
   */
  adopt(state, { id, stamp, source, base, mine, tried = [] }) {
    const line = byId(state.book, id);
    const isFree = line && [null, line.stamp].includes(stamp) && !state.edits[line.key];
    const parts = PARTS.filter(
      (part) => base[part] !== mine[part] || tried.some((own) => part in own),
    );
    return keep(state, {
      key: isFree ? line.key : `${id} ${stamp} ${state.now} ${Object.keys(state.edits).length}`,
      sheet: line?.sheet ?? "",
      line: { id, stamp },
      source,
      base: pick(base, parts),
      mine: pick(mine, parts),
      tried,
      since: state.now,
      dueAt: state.now,
    });
  },

  /**
   * Another tab has adopted one of our edits, and will save it.
   * @param {State} state
   * @param {string} key
   * @returns {State}
   */
  handOver(state, key) {
    const edit = state.edits[key];
    const line = edit && current(state.book, edit);
    if (!line) return forget(state, key);
    const fields = { work: workOf(state, line), standing: standingOf(state, line) };
    return { ...forget(state, key), book: withLine(state.book, line, fields) };
  },
};
