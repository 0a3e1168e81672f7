// Every line of the game, by script, as the server last told of it.

/** @import { EntryKind, Known, NewSheets, Outdated, Reviewed, SheetOfLines, Standing, Work } from "../types.js" */

/**
 * @typedef {object} Line
 * @property {string} key It names this line even after its script has changed.
 * @property {string} id
 * @property {string | null} stamp
 * @property {string} sheet
 * @property {string} script for a name, where it first speaks
 * @property {number} line
 * @property {EntryKind} kind
 * @property {string | null} speaker
 * @property {string | null} fullName
 * @property {string} source
 * @property {Standing} standing
 * @property {Work} work
 * @property {Outdated | null} outdated
 * @property {Reviewed} reviewed
 * @property {boolean} isDisputed A merge has left two texts for it.
 */

/**
 * @typedef {object} Book
 * @property {number} revision every sheet is at least this new
 * @property {number} saved the revision of the latest save that it has
 * @property {Map<string, Line[]>} sheets in story order
 */

/** The sheet of the speakers' names. */
export const NAMES = "";

/** @type {Book} */
export const EMPTY_BOOK = { revision: 0, saved: 0, sheets: new Map() };

/**
 * @param {SheetOfLines} sheet
 * @returns {Line[]}
 */
function unpack({ name: sheet, lines }) {
  return lines.map((cells) => {
    const [key, id, stamp, script, line, kind, speaker, fullName, source, standing] = cells;
    const [tl, tlc, edit, name, notes] = cells[10];
    const [checked, edited, isDisputed] = cells[13];
    return {
      key: String(key),
      id,
      stamp,
      sheet,
      script: script ?? sheet,
      line,
      kind,
      speaker,
      fullName,
      source,
      standing,
      work: { tl, tlc, edit, name, notes, fuzzy: cells[11], machine: cells[14] },
      outdated: cells[12],
      reviewed: { checked, edited },
      isDisputed,
    };
  });
}

/**
 * News that set out before a save would bring the old text back, so it is passed over.
 * @param {Book} book
 * @param {NewSheets} news
 * @returns {Book}
 */
export function takeInSheets(book, { revision, names, changed }) {
  if (revision <= book.revision || revision < book.saved) return book;
  const fresh = new Map(changed.map((sheet) => [sheet.name, unpack(sheet)]));
  const sheets = new Map(names.map((name) => [name, fresh.get(name) ?? linesOf(book, name)]));
  return { ...book, revision, sheets };
}

/**
 * @param {Book} book
 * @param {{ sheet: string, key: string }} line
 * @param {Partial<Line>} fields
 * @returns {Book}
 */
export function withLine(book, { sheet, key }, fields) {
  if (!book.sheets.has(sheet)) return book;
  const lines = linesOf(book, sheet).map((one) => (one.key === key ? { ...one, ...fields } : one));
  return { ...book, sheets: new Map(book.sheets).set(sheet, lines) };
}

/**
 * @param {Book} book
 * @param {string | null} scope a sheet's name, or null for every script
 * @returns {Line[]}
 */
export function linesOf(book, scope) {
  if (scope !== null) return book.sheets.get(scope) ?? [];
  return /** @type {Line[]} */ ([]).concat(...scriptsOf(book).map((name) => linesOf(book, name)));
}

/** @param {Book} book */
export function scriptsOf(book) {
  return [...book.sheets.keys()].filter((name) => name !== NAMES);
}

/**
 * A line as it is now, unless it has gone.
 * @param {Book} book
 * @param {{ sheet: string, key: string }} line
 */
export function current(book, { sheet, key }) {
  return linesOf(book, sheet).find((line) => line.key === key);
}

/**
 * @param {Book} book
 * @param {string} id
 */
export function byId(book, id) {
  for (const lines of book.sheets.values()) {
    const found = lines.find((line) => line.id === id);
    if (found) return found;
  }
}

/**
 * The line that is closest to a position, and rather after it than before.
 * @param {Book} book
 * @param {string} script
 * @param {number} number
 */
export function nearest(book, script, number) {
  const lines = linesOf(book, script);
  const [before, after] = [
    lines.findLast(({ line }) => line < number),
    lines.find(({ line }) => line >= number),
  ];
  return before && (!after || number - before.line < after.line - number) ? before : after;
}

/**
 * The entry for the name of whoever speaks a line.
 * @param {Book} book
 * @param {Line} line
 */
export function speakerOf(book, { speaker }) {
  return speaker === null
    ? undefined
    : linesOf(book, NAMES).find((name) => name.source === speaker);
}

/**
 * What the server knows a line by.
 * @param {Known} line
 * @returns {Known}
 */
export function known({ id, stamp }) {
  return { id, stamp };
}

/** @type {WeakMap<Line[], number>} */
const counted = new WeakMap();

/**
 * @param {Book} book
 * @param {string | null} scope
 */
export function progressOf(book, scope) {
  let [done, all] = [0, 0];
  for (const name of scope === null ? scriptsOf(book) : [scope]) {
    const lines = linesOf(book, name);
    const count = counted.get(lines) ?? lines.filter((one) => one.standing === "translated").length;
    counted.set(lines, count);
    done += count;
    all += lines.length;
  }
  return { done, all, percent: Math.floor((100 * done) / (all || 1)) };
}
