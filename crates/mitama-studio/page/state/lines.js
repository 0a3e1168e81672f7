// Which lines are listed, and which one is selected.

import { current, linesOf, NAMES, nearest, speakerOf } from "./book.js";
import { countingStage, isReviewed, reviewStage, saveNow, standingOf, workOf } from "./edits.js";
import { focusOn, showsEditor, stepped, within } from "./state.js";
import { ROW_HEIGHTS, reveal, scrolled, viewportOf } from "./viewports.js";

/** @import { Problem } from "../types.js" */
/** @import { Line } from "./book.js" */
/** @import { Filter, State } from "./state.js" */

/** @type {Filter[]} */
export const FILTERS = [
  "all",
  "untranslated",
  "fuzzy",
  "stale",
  "flagged",
  "unreviewed",
  "disputed",
  "machine",
];

/** @type {WeakMap<object, Map<string, Problem>>} */
const flagsByAnswer = new WeakMap();

/**
 * The worst problem of each line that has one, by key.
 * @param {State} state
 */
export function flagsOf({ answers }) {
  const pairs = answers.flags?.value ?? [];
  const flags = flagsByAnswer.get(pairs) ?? new Map(pairs.map(([key, one]) => [String(key), one]));
  flagsByAnswer.set(pairs, flags);
  return flags;
}

/**
 * @param {State} state
 * @param {Filter} filter
 * @returns {(line: Line) => boolean}
 */
function testOf(state, filter) {
  const flags = flagsOf(state);
  return {
    all: () => true,
    untranslated: (/** @type {Line} */ line) => standingOf(state, line) === "untranslated",
    fuzzy: (/** @type {Line} */ line) => workOf(state, line).fuzzy,
    stale: (/** @type {Line} */ line) => line.outdated !== null,
    flagged: (/** @type {Line} */ line) => workOf(state, line).fuzzy || flags.has(line.key),
    unreviewed: (/** @type {Line} */ line) =>
      standingOf(state, line) !== "untranslated" && !isReviewed(state, line),
    disputed: (/** @type {Line} */ line) => line.isDisputed,
    machine: (/** @type {Line} */ line) => workOf(state, line).machine !== null,
  }[filter];
}

/**
 * @param {State} state
 * @param {Line[]} kept are listed even if they do not pass the filter
 */
function listed(state, kept) {
  const { scope, filter } = state.translate;
  const lines = linesOf(state.book, scope);
  if (filter === "all") return lines;
  const [keys, passes] = [new Set(kept.map((line) => line.key)), testOf(state, filter)];
  const names = scope === null && filter === "disputed" ? linesOf(state.book, NAMES) : [];
  return [...names, ...lines].filter((line) => keys.has(line.key) || passes(line));
}

/**
 * @param {Line[]} list
 * @param {Line | null | undefined} line
 */
export function rowOf(list, line) {
  return line ? list.findIndex((other) => other.key === line.key) : -1;
}

/**
 * Takes a changed book into the list. The selected line, and the rows in sight, stay where they are.
 * @param {State} state
 */
export function relist(state) {
  const { list: old, line } = state.translate;
  const list = listed(state, old);
  const next = within(state, "translate", {
    list,
    line: line && (current(state.book, line) ?? line),
  });
  const { top, height } = viewportOf(state, "lines");
  const [first, selected] = [Math.floor(top / ROW_HEIGHTS.lines), rowOf(old, line)];
  const inSight = old.slice(first, first + Math.ceil(height / ROW_HEIGHTS.lines));
  const candidates = rowOf(inSight, line) >= 0 ? [old[selected], ...inSight] : inSight;
  const anchor = candidates.find((one) => rowOf(list, one) >= 0);
  const shift = anchor && top > 0 ? rowOf(list, anchor) - rowOf(old, anchor) : 0;
  return shift
    ? scrolled(next, "lines", { top: Math.max(0, top + shift * ROW_HEIGHTS.lines) })
    : next;
}

/**
 * @param {State} state
 * @param {string | null} scope
 * @param {Filter} filter
 */
export function listAnew(state, scope, filter) {
  const next = within(state, "translate", { scope, filter });
  return scrolled(within(next, "translate", { list: listed(next, []) }), "lines", { top: 0 });
}

/**
 * The column that somebody types in on coming to a line.
 * @param {State} state
 * @param {Line} line
 */
export function columnFor(state, line) {
  if (state.view === "proofread") return reviewStage(state);
  return state.person?.role ?? countingStage(workOf(state, line));
}

/**
 * Only what the user does may call this.
 * @param {State} state
 * @param {Line} line
 */
export function select(state, line) {
  const { scope, filter } = state.translate;
  const isInScope =
    scope === null ? line.sheet !== NAMES || filter === "disputed" : scope === line.sheet;
  let next = saveNow(isInScope ? state : listAnew(state, line.sheet, filter));
  let { list } = next.translate;
  if (rowOf(list, line) < 0) list = listed(next, [...list, line]);
  next = within(next, "translate", { list, line, isPastEnd: false });
  if (line.key !== state.translate.line?.key) {
    const speaker = speakerOf(state.book, line);
    const nameColumn = speaker ? countingStage(workOf(state, speaker)) : "tl";
    const fields = { column: columnFor(state, line), nameColumn, typed: null, page: null };
    next = { ...stepped(within(next, "translate", fields)), unheard: [] };
  }
  return rowOf(list, line) < 0 ? next : reveal(next, "lines", rowOf(list, line));
}

/**
 * How many of the listed lines come before the place of one that is not listed, or has gone.
 * @param {State} state
 * @param {Line} line
 */
function rowsAbove({ translate: { list, scope }, book }, line) {
  if (scope !== null && scope !== line.sheet) return 0;
  const sheets = [...book.sheets.keys()];
  const earlier = new Set(sheets.slice(0, Math.max(0, sheets.indexOf(line.sheet))));
  const isAbove = (/** @type {Line} */ other) =>
    other.sheet === line.sheet ? other.line < line.line : earlier.has(other.sheet);
  return list.findLastIndex(isAbove) + 1;
}

/**
 * The first line after the selected one, or before it, that passes a test. Past the end of a script,
 * it is in the next one that has any.
 * @param {State} state
 * @param {1 | -1} direction
 * @param {(line: Line) => boolean} isWanted
 */
function beside(state, direction, isWanted) {
  const { list, line, scope, filter } = state.translate;
  /** @param {Line[]} lines */
  const first = (lines) => (direction > 0 ? lines.find(isWanted) : lines.findLast(isWanted));
  let [before, after] = [rowOf(list, line), rowOf(list, line) + 1];
  if (before < 0) {
    before = line ? rowsAbove(state, line) : 0;
    after = before;
  }
  const found = first(direction > 0 ? list.slice(after) : list.slice(0, before));
  if (found || !scope) return found;
  const [names, passes] = [[...state.book.sheets.keys()], testOf(state, filter)];
  for (let at = names.indexOf(scope) + direction; names[at]; at += direction) {
    const other = first(linesOf(state.book, names[at] ?? "").filter(passes));
    if (other) return other;
  }
}

/**
 * With no line to go to, the editor closes, so that the next text does not run on in the old one.
 * @param {State} state
 * @param {Line | undefined} line
 */
function goOn(state, line) {
  if (line) return focusOn(select(state, line), "text");
  return focusOn(within(saveNow(state), "translate", { isPastEnd: true }), "past-end");
}

export const lineActs = {
  /**
   * A row that was in sight stays there when its list is measured, or shrinks under the editor.
   * @param {State} state
   * @param {string} name
   * @param {number} width
   * @param {number} height
   * @returns {State}
   */
  resized(state, name, width, height) {
    const [old, next] = [viewportOf(state, name), scrolled(state, name, { width, height })];
    const row = name === "lines" ? rowOf(state.translate.list, state.translate.line) : -1;
    const middle = (row + 0.5) * ROW_HEIGHTS.lines - old.top;
    const isPushedOut =
      middle >= 0 && middle <= old.height && middle > height - ROW_HEIGHTS.lines / 2;
    return isPushedOut ? reveal(next, "lines", row) : next;
  },

  /**
   * @param {State} state
   * @param {Line} line
   * @param {boolean} startsTyping
   * @returns {State}
   */
  select(state, line, startsTyping) {
    const next = select(
      { ...state, view: showsEditor(state) ? state.view : "translate", dialog: null },
      current(state.book, line) ?? line,
    );
    return startsTyping ? focusOn(next, "text") : next;
  },

  /**
   * @param {State} state
   * @param {1 | -1} direction
   * @returns {State}
   */
  move(state, direction) {
    const { line, isPastEnd } = state.translate;
    const to = isPastEnd && direction < 0 ? line : beside(state, direction, () => true);
    return to ? goOn(state, to) : state;
  },

  /**
   * @param {State} state
   * @returns {State}
   */
  next(state) {
    return goOn(
      state,
      beside(state, 1, () => true),
    );
  },

  /**
   * It goes on from the start once the end of the game is reached.
   * @param {State} state
   * @returns {State}
   */
  nextUntranslated(state) {
    const { line, scope } = state.translate;
    const lines = linesOf(state.book, scope === NAMES ? NAMES : null);
    // The script that is listed may have had no line to select.
    const isElsewhere = scope !== null && scope !== line?.sheet;
    const here = isElsewhere
      ? linesOf(state.book, scope)[0]
      : line && (current(state.book, line) ?? nearest(state.book, line.sheet, line.line));
    const [row, isLeft] = [rowOf(lines, here), testOf(state, "untranslated")];
    const start = here?.key === line?.key ? row + 1 : row;
    const ahead = lines.slice(Math.max(0, start)).find(isLeft);
    return goOn(state, ahead ?? lines.slice(0, Math.max(0, row)).find(isLeft));
  },

  /**
   * @param {State} state
   * @param {string | null} scope
   * @param {Filter} filter
   * @returns {State}
   */
  list(state, scope, filter) {
    const next = stepped(listAnew(state, scope, filter));
    const { list, line, isArrowing } = next.translate;
    const shown = goOn(next, list[Math.max(0, rowOf(list, line))]);
    return isArrowing ? { ...shown, focus: state.focus } : shown;
  },

  /**
   * @param {State} state
   * @param {boolean} isArrowing
   * @returns {State}
   */
  arrowing: (state, isArrowing) => within(state, "translate", { isArrowing }),
};
