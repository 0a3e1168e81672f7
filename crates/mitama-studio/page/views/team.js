// The team's progress, glossary and spelling.

import { link } from "../state/address.js";
import { unknownWords } from "../state/team.js";
import { list } from "./list.js";
import { fold } from "./marks.js";
import {
  anchor,
  button,
  count,
  emptiness,
  field,
  h,
  japanese,
  labelled,
  memo,
  prose,
  remark,
  segments,
} from "./tree.js";

/** @import { Progress, Term, UnknownWord } from "../types.js" */
/** @import { State } from "../state/state.js" */
/** @import { Child } from "./tree.js" */

const MOST_PROBLEMS = 5;
const SHOWN_PLACES = 4;

/** @param {number} number */
const figure = (number) => number.toLocaleString("en");

/** @param {Progress} progress */
const linesIn = ({ translated, untranslated, fuzzy }) => translated + untranslated + fuzzy;

/**
 * @param {string} title
 * @param {[what: Child, stages: Pick<Progress, "translated" | "checked" | "edited">, of?: number][]} rows
 */
function table(title, rows) {
  const headings = [title, "Translated", "Checked", "Edited"].map((text) =>
    h("th", { scope: "col" }, text),
  );
  const body = rows.map(([what, { translated, checked, edited }, all]) => {
    const cell = (/** @type {number} */ done) =>
      h(
        "td",
        {},
        figure(done),
        Boolean(all) && h("span", "muted", ` · ${Math.floor((100 * done) / (all ?? 1))}%`),
      );
    return h("tr", {}, h("th", { scope: "row" }, what), [translated, checked, edited].map(cell));
  });
  return h("table", "counts", h("thead", {}, h("tr", {}, headings)), h("tbody", {}, body));
}

/** @param {State} state */
function progress({ answers: { stages, endings } }) {
  if (!stages?.value) return emptiness("Counting…", stages?.error);
  const { total, unique, people } = stages.value;
  /** @type {[number, string][]} */
  const figures = [
    [total.translated, `translated, of ${count(linesIn(total), "line")}`],
    [total.checked, "checked"],
    [total.edited, "edited"],
    [unique.lines, "left without repeats"],
  ];
  if (total.machine > 0) figures.push([total.machine, "machine drafts to review"]);
  return h(
    "div",
    "column scrolls",
    h(
      "div",
      "figures",
      figures.map(([number, what]) => h("div", {}, h("strong", {}, figure(number)), what)),
    ),
    people.length > 0 &&
      table(
        "Person",
        people.map((share) => [share.who ?? "In other programs", share]),
      ),
    endings?.value
      ? table(
          "On the way to the ending at",
          endings.value.map((one) => [
            anchor(one.ending, link("play", { at: one.ending })),
            one,
            linesIn(one),
          ]),
        )
      : h("p", "muted", endings?.error ?? "Finding a way to each ending…"),
  );
}

const matching = memo((/** @type {Term[] | undefined} */ terms, /** @type {string} */ words) => {
  const wanted = fold(words);
  return (terms ?? []).filter(
    (term) =>
      !wanted ||
      fold(`${term.source}|${term.translation}|${term.avoid}|${term.note}`).includes(wanted),
  );
});

/** @param {State} state */
function glossary(state) {
  const [{ value }, { words, selected }] = [state.answers.glossary ?? {}, state.team];
  const search = field("input", words, (text) => ["lookAtTeam", { words: text }], {
    type: "search",
    id: "term-search",
  });
  return [
    h("div", "toolbar", labelled("Find a term", search), button("Add a term", ["editTerm", null])),
    h(
      "ul",
      "plain",
      (value?.problems ?? [])
        .slice(0, MOST_PROBLEMS)
        .map(({ severity, message, place }) =>
          remark(severity, prose(message), h("small", {}, place)),
        ),
    ),
    list(state, {
      name: "terms",
      label: "Terms",
      items: matching(value?.terms, words),
      selected,
      row: ({ source, translation, avoid, speaker, note }, index) =>
        h(
          "div",
          { key: String(index), class: "row term-row" },
          h("span", "cell", speaker && h("b", {}, speaker), japanese(source)),
          h("span", { class: "cell", lang: "" }, translation, " ", avoid && h("del", {}, avoid)),
          h("span", "cell muted", note),
        ),
      select: (_, index) => ["selectInTeam", "terms", index],
      open: (term) => ["editTerm", term],
      empty: value
        ? emptiness(
            "No terms",
            "While you translate, select a word of the Japanese and press Ctrl+G. The speakers' names are terms already.",
          )
        : emptiness("Loading…"),
    }),
  ];
}

/**
 * @param {UnknownWord} unknown
 * @param {number} index
 */
function wordRow({ word, count: times, places }, index) {
  const shown = places
    .slice(0, SHOWN_PLACES)
    .map(([id, place]) => anchor(place, link("translate", { id }), { tabindex: -1 }));
  const more =
    times > shown.length &&
    anchor("all", link("search", { kind: "text", q: word }), { tabindex: -1 });
  return h(
    "div",
    { key: word, class: "row word" },
    h("strong", { class: "place", lang: "" }, word),
    h("span", "muted", count(times, "time")),
    h("span", "place places", shown, more),
    button("Add", ["addWord", index], { title: "A", tabindex: -1 }),
  );
}

/** @param {State} state */
function spelling(state) {
  const [{ value, error }, added] = [state.answers.spelling ?? {}, state.team.added.at(-1)];
  if (!state.overview.settings.dictionary) {
    return emptiness(
      "There is no dictionary yet",
      "Copy a Hunspell dictionary's .dic and .aff into the translation's folder, and name the .dic in Settings.",
    );
  }
  return [
    h(
      "p",
      "muted",
      "Click a place to correct a word. If it is right, press A to add it to the team's list. ",
      added && button(`Take back “${added}”`, ["takeBackWord"], { class: "link", title: "Ctrl+Z" }),
    ),
    list(state, {
      name: "words",
      label: "Unknown words",
      items: unknownWords(state),
      selected: state.team.selected,
      row: wordRow,
      select: (_, index) => ["selectInTeam", "words", index],
      open: (_, index) => ["selectInTeam", "words", index],
      empty: emptiness(
        error ? "The dictionary cannot be used" : value ? "Every word is known" : "Checking…",
        error && prose(error),
      ),
    }),
  ];
}

/** @param {State} state */
export function teamView(state) {
  if (!state.overview.has_translation)
    return emptiness("There is no translation yet", "Start one in Translate.");
  const { pane } = state.team;
  return h(
    "div",
    "column team",
    h(
      "div",
      "toolbar",
      segments(
        "Show",
        [
          ["progress", "Progress"],
          ["glossary", "Glossary"],
          ["spelling", "Spelling"],
        ],
        pane,
        (show) => ["go", link("team", { show })],
      ),
      button("Fill in the repeats", ["propose", "repeats"]),
      button("Replace everywhere", ["replace", {}], { title: "Ctrl+H" }),
      anchor("Proofread", link("proofread"), { class: "button" }),
    ),
    h("div", { key: pane, class: "column" }, { progress, glossary, spelling }[pane](state)),
  );
}
