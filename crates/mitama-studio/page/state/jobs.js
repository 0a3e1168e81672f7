// Dialogs, forms, and the jobs that change the translation's folder or write beside it.

import { saveNow, stuckEdits } from "./edits.js";
import { columnFor } from "./lines.js";
import { focusOn, showsEditor, within } from "./state.js";

/** @import { Overview, Problem } from "../types.js" */
/** @import { Job } from "./asking.js" */
/** @import { Dialog, Stage, State } from "./state.js" */

export const SETTINGS = [
  "language",
  "characters",
  "wrap",
  "lines",
  "full-width",
  "keep-speakers",
  "map",
  "assets",
  "dictionary",
  "drafts",
  "name",
  "release",
  "authors",
  "readme",
];

/** @type {Partial<Record<Job["call"], Dialog["kind"]>>} the dialog that each job closes */
const FORMS = { configure: "settings", save_term: "term", draft: "draft" };

/** @typedef {{ label: string, key: string, value: string | null }} Cure */

/**
 * Whether a language has letters that the game cannot draw by itself. One that is not named may.
 * @param {Overview} overview
 * @param {string} language
 */
export function needsTable({ plain_languages }, language) {
  return !plain_languages.includes(language.split("-")[0]?.toLowerCase() ?? "");
}

/**
 * The changes of a setting that would do away with some of the problems.
 * @param {Overview} overview
 * @param {Problem[]} problems
 * @returns {Cure[]}
 */
export function curesFor({ settings }, problems) {
  const has = (/** @type {string} */ code) => problems.some((problem) => problem.code === code);
  const isOff = (/** @type {string} */ key) => settings[key]?.toLowerCase() === "none";
  /** @type {[boolean, string, string, string][]} */
  const cures = [
    [
      has("missing-character") && !settings.characters,
      "Allow any letter (players then need a DLL)",
      "characters",
      "substitute",
    ],
    [
      has("no-room") && settings.characters === "tunnel",
      "Use substitution, which has more room",
      "characters",
      "substitute",
    ],
    [has("overflow") && isOff("wrap"), "Wrap long lines", "wrap", "auto"],
    [has("overflow") && isOff("lines"), "Split long pages", "lines", "auto"],
  ];
  return cures
    .filter(([applies]) => applies)
    .map(([, label, key, value]) => ({ label, key, value }));
}

/**
 * @param {State} state
 * @param {Job} job
 * @returns {State}
 */
function run(state, job) {
  const { job: _, ...answers } = state.answers;
  return { ...saveNow(state), answers, jobs: [...state.jobs, job] };
}

/**
 * @param {State} state
 * @returns {State}
 */
export function jobDone(state) {
  const { call, error } = state.answers.job ?? {};
  // A build that was to follow a setting which failed would mislead.
  const jobs = error && call === "configure" ? [] : state.jobs.slice(1);
  const added = error && call === "add_word" ? [] : state.team.added;
  // An address that was refused may have a password in it, so it is not remembered.
  const [job] = state.jobs;
  const order = !error && job?.call === "draft" && job.request;
  const machine = order ? { server: order.server, model: order.model } : state.machine;
  const next = within({ ...state, jobs, machine, polls: state.polls + 1 }, "team", { added });
  const isSent = !error && call && state.dialog && state.dialog.kind === FORMS[call];
  return isSent ? { ...next, dialog: null } : next;
}

/**
 * @param {State} state
 * @returns {State}
 */
function introduce(state) {
  const { name = state.person?.name ?? "", role = state.person?.role ?? "tl" } = state.form;
  const next = {
    ...state,
    person: { name: name.trim(), role: /** @type {Stage} */ (role) },
    dialog: null,
  };
  const { line } = state.translate;
  const typing = line ? within(next, "translate", { column: columnFor(next, line) }) : next;
  return showsEditor(state) ? focusOn(typing, "text") : typing;
}

export const jobActs = {
  run,
  introduce,

  /**
   * @param {State} state
   * @param {Dialog | null} dialog
   * @returns {State}
   */
  showDialog(state, dialog) {
    const { job: _, ...answers } = state.answers;
    return {
      ...saveNow(state),
      dialog,
      answers,
      form: dialog?.kind === "settings" || dialog?.kind === "person" ? {} : state.form,
    };
  },

  /**
   * @param {State} state
   * @param {string} key
   * @param {string} value
   * @returns {State}
   */
  fillIn(state, key, value) {
    const form = { ...state.form, [key]: value };
    if (key !== "language" || !value) return { ...state, form };
    // A table that the team has is left alone, since their text may need it.
    const derived = needsTable(state.overview, value) ? "substitute" : "";
    return {
      ...state,
      form: { ...form, characters: state.overview.settings.characters ?? derived },
    };
  },

  /**
   * @param {State} state
   * @returns {State}
   */
  start(state) {
    const { extension = "po", language = "" } = state.form;
    /** @type {[string, string | null][]} */
    const settings = [
      ["language", language || null],
      ["characters", needsTable(state.overview, language) ? "substitute" : null],
    ];
    return state.jobs.length > 0
      ? state
      : run(introduce(state), { call: "start", request: { extension, settings } });
  },

  /**
   * @param {State} state
   * @returns {State}
   */
  saveSettings(state) {
    const { form, overview } = state;
    const changed = SETTINGS.filter(
      (key) => key in form && form[key] !== (overview.settings[key] ?? ""),
    );
    // A Japanese keyboard types its digits in full width.
    const typed = (/** @type {string} */ key) =>
      ["wrap", "lines"].includes(key) ? form[key]?.normalize("NFKC") : form[key];
    return run(state, {
      call: "configure",
      request: changed.map((key) => [key, typed(key)?.trim() || null]),
    });
  },

  /**
   * @param {State} state
   * @param {Cure} cure
   * @returns {State}
   */
  cure(state, { key, value }) {
    const next = run(state, { call: "configure", request: [[key, value]] });
    return state.dialog?.kind === "build"
      ? run(next, { call: state.dialog.call, request: null })
      : next;
  },

  /**
   * @param {State} state
   * @param {"patch" | "release"} call
   * @param {boolean} leavesOutUnsaved
   * @returns {State}
   */
  build(state, call, leavesOutUnsaved) {
    const isStarted = leavesOutUnsaved || stuckEdits(state).length === 0;
    const next = jobActs.showDialog(state, { kind: "build", call, isStarted });
    return isStarted ? run(next, { call, request: null }) : next;
  },
};
