// The glossary, the team's words, and what other lines suggest for the selected one.

import { known, speakerOf } from "./book.js";
import { applyChanges } from "./changes.js";
import { countingStage, workOf } from "./edits.js";
import { jobActs } from "./jobs.js";
import { focusOn, within } from "./state.js";
import { editable, set, textOf } from "./typing.js";
import { reveal, scrolled } from "./viewports.js";

/** @import { Column, Term, UnknownWord } from "../types.js" */
/** @import { Line } from "./book.js" */
/** @import { State } from "./state.js" */

export const TERM_FIELDS = /** @type {const} */ ([
  "source",
  "translation",
  "avoid",
  "speaker",
  "note",
]);

/** @type {Term} */
const NO_TERM = { source: "", translation: "", avoid: "", speaker: "", note: "", is_name: false };

/** @param {Term} term */
export const translationOf = (term) => term.translation.split(/[|;\n]/)[0]?.trim() ?? "";

/**
 * @param {State} state
 * @returns {UnknownWord[]}
 */
export function unknownWords({ answers, team }) {
  return (answers.spelling?.value ?? []).filter(({ word }) => !team.added.includes(word));
}

/**
 * The terms of the selected line, each with what its text does wrong with it.
 * @param {State} state
 */
export function termsOf({ answers: { preview }, translate: { line } }) {
  return (preview?.request.line.id === line?.id && preview?.value?.terms) || [];
}

/**
 * What other lines have to say about the selected one.
 * @param {State} state
 */
export function adviceOf({ answers: { advice }, translate: { line } }) {
  return advice?.request.id === line?.id ? advice?.value : undefined;
}

/**
 * The entry and the column that hold what a line shows in one of its columns.
 * @param {State} state
 * @param {Line} line
 * @param {Column} column
 * @returns {{ line: Line, column: Column }}
 */
export function ownerOf(state, line, column) {
  const isShared = column === "name" && workOf(state, line).name === null;
  const speaker = isShared && speakerOf(state.book, line);
  return speaker
    ? { line: speaker, column: countingStage(workOf(state, speaker)) }
    : { line, column };
}

export const teamActs = {
  /**
   * @param {State} state
   * @param {Partial<State["team"]>} fields
   * @returns {State}
   */
  lookAtTeam: (state, fields) =>
    scrolled(within(state, "team", { selected: 0, ...fields }), "terms", { top: 0 }),

  /**
   * @param {State} state
   * @param {"terms" | "words" | "changes"} list
   * @param {number} selected
   * @returns {State}
   */
  selectInTeam: (state, list, selected) =>
    reveal(within(state, "team", { selected }), list, selected),

  /**
   * @param {State} state
   * @param {Term | null} old
   * @param {Partial<Term>} typed what was selected in the line
   * @returns {State}
   */
  editTerm(state, old, typed = {}) {
    const term = { ...NO_TERM, ...old, ...typed };
    const form = Object.fromEntries(TERM_FIELDS.map((key) => [key, term[key].trim()]));
    const next = { ...jobActs.showDialog(state, { kind: "term", old }), form };
    return focusOn(next, form.source ? "term-translation" : "term-source");
  },

  /**
   * @param {State} state
   * @param {boolean} isKept
   * @returns {State}
   */
  saveTerm(state, isKept) {
    const { dialog, form, jobs } = state;
    if (dialog?.kind !== "term" || jobs.some((job) => job.call === "save_term")) return state;
    const term = {
      ...NO_TERM,
      ...Object.fromEntries(TERM_FIELDS.map((key) => [key, form[key] ?? ""])),
    };
    return jobActs.run(state, { call: "save_term", request: [dialog.old, isKept ? term : null] });
  },

  /**
   * Without a term, it is the first that the text lacks.
   * @param {State} state
   * @param {Term} [term]
   * @returns {State}
   */
  insertTerm(state, term) {
    const line = editable(state);
    if (!line) return state;
    const text = textOf(state, line, state.translate.column);
    const all = termsOf(state).filter(([one]) => one.translation);
    const lacking = all.find(
      ([one, fault]) => (fault || !text) && !text.includes(translationOf(one)),
    );
    const chosen =
      term ?? (lacking ?? all.find(([one]) => !text.includes(translationOf(one))) ?? all[0])?.[0];
    return chosen
      ? { ...focusOn(state, "text"), insertion: { text: translationOf(chosen) } }
      : state;
  },

  /**
   * @param {State} state
   * @param {string} source
   * @returns {State}
   */
  waive(state, source) {
    const [line, who] = [editable(state), state.person?.name || null];
    return line
      ? jobActs.run(state, { call: "waive", request: { line: known(line), source, who } })
      : state;
  },

  /**
   * Pressed again, it takes the next one.
   * @param {State} state
   * @returns {State}
   */
  takeSuggestion(state) {
    const [line, { column }] = [editable(state), state.translate];
    const texts = [...new Set(adviceOf(state)?.suggestions.map(({ text }) => text))];
    const text = line && texts[(texts.indexOf(textOf(state, line, column)) + 1) % texts.length];
    if (text) return set(state, { [column]: text });
    const why = adviceOf(state) ? "there is none" : "the key came too soon";
    return line
      ? { ...state, outcome: `${line.script}:${line.line} took no similar line's text: ${why}.` }
      : state;
  },

  /**
   * @param {State} state
   * @param {number} index
   * @returns {State}
   */
  addWord(state, index) {
    const words = unknownWords(state);
    const word = words[index]?.word;
    if (!word) return state;
    const fields = {
      added: [...state.team.added, word],
      selected: Math.min(index, words.length - 2),
    };
    const next = within({ ...state, outcome: null }, "team", fields);
    return jobActs.run(next, { call: "add_word", request: word });
  },

  /**
   * @param {State} state
   * @returns {State}
   */
  takeBackWord(state) {
    const [word, added] = [state.team.added.at(-1), state.team.added.slice(0, -1)];
    if (!word) return state;
    return jobActs.run(within(state, "team", { added }), { call: "remove_word", request: word });
  },

  /**
   * Ends the first conflict of the selected line. A name that is not the line's own is its speaker's.
   * @param {State} state
   * @param {boolean} takesRival
   * @returns {State}
   */
  settle(state, takesRival) {
    const [line, rival] = [editable(state), adviceOf(state)?.rivals[0]];
    if (!line || !rival) return state;
    if (rival.everywhere) return applyChanges(state, rival.everywhere[takesRival ? 1 : 0], "do");
    const { notes, fuzzy } = rival.settled;
    return set(state, { ...(takesRival && { [rival.column]: rival.text }), notes, fuzzy });
  },
};
