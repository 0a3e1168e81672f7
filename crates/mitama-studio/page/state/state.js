// The one value that the page is drawn from. Nothing in this folder touches the browser.

import { EMPTY_BOOK, takeInSheets } from "./book.js";
import { AT_ONCE, PREFERENCES } from "./theatre/shelf.js";
import { newTheatre } from "./theatre/theatre.js";

/** @import { Cue, DraftScope, News, Overview, Proof, Proposal, Replace, Term, Work } from "../types.js" */
/** @import { Answers, Job } from "./asking.js" */
/** @import { Ask } from "./requests.js" */
/** @import { Theatre } from "./theatre/theatre.js" */
/** @import { Book, Line } from "./book.js" */
/** @import { Edit, Sending } from "./edits.js" */
/** @import { Step } from "./undo.js" */

export const VIEWS = /** @type {const} */ ([
  "translate",
  "play",
  "search",
  "graph",
  "checks",
  "assets",
  "script",
  "team",
]);

export const TEAM_PANES = /** @type {const} */ (["progress", "glossary", "spelling"]);

/** @typedef {(typeof VIEWS)[number] | "proofread"} View Proofreading is a mode of Play. */
/** @typedef {"tl" | "tlc" | "edit"} Stage */
/** @typedef {"all" | "untranslated" | "fuzzy" | "stale" | "flagged" | "unreviewed" | "disputed" | "machine"} Filter */
/** @typedef {{ name: string, role: Stage }} Person */
/** @typedef {{ top: number, left: number, width: number, height: number }} Viewport */

/**
 * @typedef {object} Translating
 * @property {string | null} scope a sheet's name, or null for the whole game
 * @property {Filter} filter
 * @property {Line[]} list It never loses a line while the user works through it.
 * @property {Line | null} line It stays selected even if the game no longer has it.
 * @property {boolean} isPastEnd No line came next, so nothing is typed in.
 * @property {Stage} column It is chosen on coming to a line, and never by what is typed.
 * @property {Stage} nameColumn the same for the speaker's name
 * @property {{ key: string, part: keyof Work, text: string, caret: number } | null} typed
 * @property {number | null} page of the preview, or null to follow the caret
 * @property {"script" | "history"} pane
 * @property {boolean} isArrowing The user is going through a menu with the keyboard.
 */

/**
 * What the studio adds to the theatre.
 * @typedef {object} Backstage
 * @property {boolean} isStale the files have changed since the visit
 * @property {"backlog" | "variables" | "route"} pane
 * @property {string | null} corrected the key of the line that the reader left the stage for
 */

/**
 * @typedef {{ kind: "voices", cues: Cue[] }
 *   | { kind: "asset", path: string, isOriginal: boolean }
 *   | { kind: "silence" }} Audio
 */

/**
 * @typedef {{ kind: "shortcuts" | "unsaved" | "troubles" | "missing" | "person" | "settings" }
 *   | { kind: "term", old: Term | null }
 *   | { kind: "draft", scope: DraftScope, opening: number }
 *   | { kind: "changes", proposal: Proposal, leftOut: string[] }
 *   | { kind: "build", call: "patch" | "release", isStarted: boolean }} Dialog
 */

/** A translator wants each press to turn a page, and every outcome within reach. */
const FOR_TRANSLATORS = {
  textSpeed: AT_ONCE,
  waitsForEffects: false,
  skipsUnread: true,
  asksBattles: true,
  asksDice: true,
};

/** @param {News} news */
export function initialState({ overview, book }) {
  return {
    now: 0,
    /** The server is asked for news whenever this rises. */
    polls: 0,
    overview: /** @type {Overview} */ (overview),
    book: /** @type {Book} */ (book ? takeInSheets(EMPTY_BOOK, book) : EMPTY_BOOK),
    isGone: false,
    /** How often the server has come back. What it failed to answer is then asked again. */
    returns: 0,

    tickets: 0,
    asks: /** @type {Partial<Record<string, Ask>>} */ ({}),
    answers: /** @type {Answers} */ ({}),
    jobs: /** @type {Job[]} */ ([]),

    edits: /** @type {Record<string, Edit>} */ ({}),
    sending: /** @type {Sending | null} */ (null),
    done: /** @type {Step[]} */ ([]),
    undone: /** @type {Step[]} */ ([]),

    view: /** @type {View} */ ("translate"),
    /** How many moves the Back button can take back. */
    steps: 0,
    /** @type {Translating} */
    translate: {
      scope: null,
      filter: "all",
      list: [],
      line: null,
      isPastEnd: false,
      column: "tl",
      nameColumn: "tl",
      typed: null,
      page: null,
      pane: "script",
      isArrowing: false,
    },
    /** @type {Theatre} */
    play: {
      ...newTheatre({ ...PREFERENCES, ...FOR_TRANSLATORS }),
      isShown: false,
      screen: "stage",
      leap: { to: "opening", address: "#/play", part: 0 },
    },
    /** @type {Backstage} */
    backstage: { isStale: false, pane: "backlog", corrected: null },
    search: { kind: "text", words: "", speaker: "", selected: -1 },
    script: { name: "", line: 1, finding: /** @type {number | null} */ (null) },
    graph: { script: "", marked: "", zoom: 1, isPlaced: false },
    checks: { shown: 200 },
    team: {
      pane: /** @type {(typeof TEAM_PANES)[number]} */ ("progress"),
      words: "",
      selected: 0,
      /** The words that are on their way into the team's list. */
      added: /** @type {string[]} */ ([]),
    },
    /** `round` rises when the lines are to be listed anew. */
    proofread: { round: 0, proofs: /** @type {Proof[] | null} */ (null), at: 0 },
    /** @type {Replace} */
    replace: {
      find: "",
      with: "",
      whole_words: true,
      keeps_case: true,
      speaker: null,
      script: null,
    },
    /** What came of the latest change to many lines. */
    outcome: /** @type {string | null} */ (null),
    assets: { kind: "", words: "", path: "" },

    viewports: /** @type {Partial<Record<string, Viewport>>} */ ({}),
    dialog: /** @type {Dialog | null} */ (null),
    /** What is typed in a form, until it is sent. */
    form: /** @type {Record<string, string>} */ ({}),
    person: /** @type {Person | null} */ (null),
    /** The server that this user has named. It is never stored in the team's folder. */
    machine: /** @type {{ server: string, model: string } | null} */ (null),
    theme: /** @type {"light" | "dark" | null} */ (null),

    // A new value in any of these is an order to the browser.
    insertion: { text: "" },
    focus: { id: "" },
    audio: /** @type {Audio} */ ({ kind: "silence" }),
    /** What the browser found on decoding pictures and sounds: a size, a length or a fault. */
    media: /** @type {Record<string, string>} */ ({}),
    /** The sounds of this scene that could not be played. */
    unheard: /** @type {string[]} */ ([]),
  };
}

/** @typedef {ReturnType<typeof initialState>} State */

/**
 * Whether the selected line's fields are shown.
 * @param {State} state
 */
export function showsEditor({ view }) {
  return view === "translate" || view === "proofread";
}

/**
 * Changes some fields of one view's part of the state.
 * @template {View} Part
 * @param {State} state
 * @param {Part} part
 * @param {Partial<State[Part]>} fields
 * @returns {State}
 */
export function within(state, part, fields) {
  return { ...state, [part]: { ...state[part], ...fields } };
}

/**
 * @param {State} state
 * @param {string} id
 * @returns {State}
 */
export function focusOn(state, id) {
  return { ...state, focus: { id } };
}

/**
 * Marks a move as one that the Back button takes back.
 * @param {State} state
 * @returns {State}
 */
export function stepped(state) {
  return { ...state, steps: state.steps + 1 };
}
