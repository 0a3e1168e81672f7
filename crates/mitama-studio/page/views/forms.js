// Starting a translation, saying who you are, and the settings.

import { curesFor, needsTable } from "../state/jobs.js";
import { button, failure, field, h, labelled, memo, menu, options } from "./tree.js";

/** @import { Problem, Term } from "../types.js" */
/** @import { State } from "../state/state.js" */
/** @import { Act } from "../state/acts.js" */
/** @import { Child } from "./tree.js" */

const LANGUAGES =
  "bg ca cs da de el en es fi fr hr hu id it ko ms nb nl pl pt pt-BR ro ru sk sr sv sw th tl tr uk vi zh-Hans zh-Hant";

/** The labels of the settings that are typed. The server's messages name them by their keys. */
const LABELS = {
  wrap: "Cells in a line",
  lines: "Lines on a page",
  map: "Table of replacements",
  assets: "Folder of edited pictures and sounds",
  dictionary: "Spelling dictionary",
  readme: "Note for players",
};

/** @param {string | undefined} message */
export function withLabels(message) {
  const relabel = (/** @type {string} */ text, /** @type {string[]} */ [key, label]) =>
    text.replace(new RegExp(`^\`${key}\``), `“${label}”`);
  return message && Object.entries(LABELS).reduce(relabel, message);
}

export const ROLES = { tl: "Translator", tlc: "Checker", edit: "Editor" };

const languageOptions = memo((/** @type {string} */ stored) => {
  const names = new Intl.DisplayNames("en", { type: "language" });
  const listed = LANGUAGES.split(" ");
  /** @type {[string, string][]} */
  const pairs = listed.map((tag) => [tag, names.of(tag) ?? tag]);
  if (stored && !listed.includes(stored)) pairs.push([stored, stored]);
  return options([
    ["", "Another, or not sure yet"],
    ...pairs.sort((a, b) => a[1].localeCompare(b[1])),
  ]);
});

/**
 * @param {string} name
 * @param {Act} act
 * @param {(Child | Child[])[]} content
 */
export function form(name, act, ...content) {
  const submit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    return act;
  };
  return h("form", { key: name, class: `form ${name}`, on: { submit } }, ...content);
}

/**
 * The controls of a form. Each shows what was typed into it, or else what is stored.
 * @param {State} state
 * @param {Record<string, string | undefined>} stored
 */
export function controls(state, stored) {
  const value = (/** @type {string} */ key) => state.form[key] ?? stored[key] ?? "";
  return {
    value,
    /** @type {(label: string, key: string, placeholder?: string, id?: string) => Child} */
    text: (label, key, placeholder, id) =>
      labelled(
        label,
        field("input", value(key), (typed) => ["fillIn", key, typed], { placeholder, id }),
      ),
    /** @type {(label: string, key: string, pairs: [string, string][]) => Child} */
    choice: (label, key, pairs) =>
      labelled(
        label,
        menu(value(key), options(pairs), (one) => ["fillIn", key, one]),
      ),
    language: () =>
      labelled(
        "Language",
        menu(value("language"), languageOptions(stored.language ?? ""), (tag) => [
          "fillIn",
          "language",
          tag,
        ]),
      ),
  };
}

/** @param {string} label */
export function submit(label) {
  return h("button", { class: "primary" }, label);
}

/** @param {State} state */
function personFields(state) {
  const { text, choice } = controls(state, { role: "tl", ...state.person });
  return [
    text("Your name", "name"),
    choice("Your role", "role", [
      ["tl", "Translator (TL)"],
      ["tlc", "Checker (TLC)"],
      ["edit", "Editor (Edit)"],
    ]),
  ];
}

/** @param {State} state */
export function personForm(state) {
  const purpose =
    "You type in your role's column, and the history names you. This browser remembers both.";
  return form(
    "person",
    ["introduce"],
    h("p", {}, purpose),
    h("div", "toolbar", personFields(state), submit("Save")),
  );
}

/**
 * @param {State} state
 * @param {string} language
 */
function alphabetAdvice({ overview }, language) {
  if (!needsTable(overview, language)) return "The game can draw this language by itself.";
  const who = language
    ? "This language has letters that the game cannot draw, so"
    : "If you use letters that the game cannot draw,";
  return `${who} players will need a small DLL from another project. Your release tells them which.`;
}

/** @param {State} state */
export function welcome(state) {
  const { value, choice, language } = controls(state, { extension: "po" });
  const formats = choice("File format", "extension", [
    ["po", "PO (Poedit)"],
    ["xlsx", "Excel workbook"],
    ["json", "JSON"],
  ]);
  return form(
    "welcome",
    ["start"],
    h("h2", {}, "Start a translation"),
    h(
      "p",
      {},
      "The game is never changed. Your work goes into ",
      h("code", {}, state.overview.translation),
      ".",
    ),
    h("div", "toolbar", language(), formats, personFields(state)),
    h("p", "muted", alphabetAdvice(state, value("language"))),
    h("div", {}, submit(state.jobs.length > 0 ? "Starting…" : "Start translating")),
    failure(state.answers.job?.error),
  );
}

/** @param {State} state */
export function settingsForm(state) {
  const { value, text, choice, language } = controls(state, state.overview.settings);
  /** @type {[Child, string][]} */
  const rows = [
    [text("Title", "name", "none"), "Players are told this, the version and the authors."],
    [text("Version", "release", "1.0"), "Raise it for each release."],
    [text("Authors", "authors", "none"), "With commas between them."],
    [text(LABELS.readme, "readme", "none"), "A text file in the translation's folder."],
    [language(), alphabetAdvice(state, value("language"))],
    [
      choice("Letters that the game lacks", "characters", [
        ["", "Refuse them"],
        ["substitute", "Substitute (needs a DLL)"],
        ["tunnel", "Tunnel (needs a DLL)"],
      ]),
      "Substitution is the safer way, and has more room.",
    ],
    [
      text(LABELS.wrap, "wrap", "auto"),
      "A number, auto to measure the game's own pages, or none to leave lines as you type them.",
    ],
    [text(LABELS.lines, "lines", "auto"), "A number, auto, or none to add no pages."],
    [
      choice("Latin letters", "full-width", [
        [state.overview.settings["full-width"] === "false" ? "false" : "", "As typed"],
        ["true", "Full-width"],
      ]),
      "Full-width is for an engine that cannot draw half-width letters.",
    ],
    [
      choice("Speakers' names", "keep-speakers", [
        ["", "Translate all but codes"],
        ["false", "Translate all"],
        ["true", "Keep all in Japanese"],
      ]),
      "Mitama very likely looks up the speakers who are codes of one character.",
    ],
    [text(LABELS.map, "map", "none"), "A JSON file in the translation's folder."],
    [text(LABELS.assets, "assets", "assets"), "A folder in the translation's folder."],
    [
      text(LABELS.dictionary, "dictionary", "none"),
      "A Hunspell .dic in the translation's folder, beside its .aff.",
    ],
    [
      choice("Machine drafts", "drafts", [
        [state.overview.settings.drafts === "false" ? "false" : "", "Leave them out"],
        ["true", "Put them in the game"],
      ]),
      "A release then tells players how much of it nobody has reviewed.",
    ],
  ];
  return form(
    "settings",
    ["saveSettings"],
    rows.flatMap(([control, help]) => [control, h("p", "muted", help)]),
    h("div", {}, submit("Save settings")),
    failure(withLabels(state.answers.job?.error)) ||
      h("p", "muted", "They go into mitama.toml, for the whole team."),
  );
}

/**
 * @param {State} state
 * @param {Term | null} old
 */
export function termForm(state, old) {
  const { text } = controls(state, {});
  return form(
    "term",
    ["saveTerm", true],
    text("Japanese", "source", "", "term-source"),
    text("Translation", "translation", "one, or several with | between them", "term-translation"),
    text("Forms to avoid", "avoid", "none"),
    text("Only when this speaker says it", "speaker", "anybody"),
    text("Note", "note"),
    h("div", "toolbar", submit("Save term"), old && button("Remove term", ["saveTerm", false])),
    failure(state.answers.job?.error),
  );
}

/**
 * Buttons for the settings that would do away with some of the problems.
 * @param {State} state
 * @param {Problem[]} problems
 */
export function cures({ overview, answers, dialog }, problems) {
  const offered = overview.has_translation ? curesFor(overview, problems) : [];
  const buttons = offered.map((cure) => button(cure.label, ["cure", cure]));
  return (
    offered.length > 0 && h("div", "toolbar cures", buttons, !dialog && failure(answers.job?.error))
  );
}
