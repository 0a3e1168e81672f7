// The list of lines, with the selected one's fields and scene.

import { linesOf, NAMES, progressOf, scriptsOf, speakerOf } from "../state/book.js";
import { countingStage, standingOf, workOf } from "../state/edits.js";
import { FILTERS, flagsOf, rowOf } from "../state/lines.js";
import { editor } from "./editor.js";
import { welcome } from "./forms.js";
import { list } from "./list.js";
import { preview } from "./preview.js";
import {
  button,
  count,
  emptiness,
  h,
  icon,
  japanese,
  labelled,
  memo,
  menu,
  options,
  repeater,
} from "./tree.js";

/** @import { Book, Line } from "../state/book.js" */
/** @import { Filter, State } from "../state/state.js" */
/** @import { Props } from "./tree.js" */

/** @type {Record<Filter, [label: string, meaningOfNone: string]>} */
const FILTER_WORDS = {
  all: ["All lines", "There is no text here."],
  untranslated: ["Untranslated", "Every line here has a translation."],
  fuzzy: ["Needs work (fuzzy)", "No line here is marked as needing work."],
  stale: ["Stale", "No line here has changed since it was translated."],
  flagged: ["Flagged", "No line here has a problem or needs work."],
  unreviewed: ["To review", "Every translated line here is approved."],
  disputed: ["In conflict", "No merge has left two texts on a line here."],
  machine: ["Machine drafts", "No line here has a draft that awaits review."],
};

const scopeOptions = memo((/** @type {Book} */ book) => {
  const scripts = scriptsOf(book).filter((name) => linesOf(book, name).length > 0);
  /** @type {[string, string][]} */
  const named = scripts.map((name) => [`:${name}`, `${name} · ${progressOf(book, name).percent}%`]);
  return options([["game", "Whole game"], [`:${NAMES}`, "Speakers' names"], ...named]);
});

const selectedRow = memo(rowOf);

/** @param {State} state */
function toolbar({ book, overview, translate: { scope, filter }, done, undone }) {
  const progress = progressOf(book, scope);
  /** @type {Props} */
  const tellsKeysFromClicks = {
    on: {
      keydown: () => ["arrowing", true],
      pointerdown: () => ["arrowing", false],
      blur: () => ["arrowing", false],
    },
  };
  const scopes = menu(
    scope === null ? "game" : `:${scope}`,
    scopeOptions(book),
    (value) => ["list", value === "game" ? null : value.slice(1), filter],
    tellsKeysFromClicks,
  );
  const filters = menu(
    filter,
    options(FILTERS.map((one) => [one, FILTER_WORDS[one][0]])),
    (value) => ["list", scope, /** @type {Filter} */ (value)],
    tellsKeysFromClicks,
  );
  return h(
    "div",
    "toolbar",
    labelled("Script", scopes),
    labelled("Show", filters),
    h(
      "div",
      "meter",
      h("span", "muted", `${progress.done.toLocaleString("en")} of ${count(progress.all, "line")}`),
      h("div", "track", h("div", { style: { width: `${progress.percent}%` } })),
    ),
    scope !== NAMES &&
      button(
        scope === null ? "Draft the game" : "Draft this script",
        ["offerDraft", scope === null ? "game" : { script: scope }],
        { title: "By a machine", disabled: !overview.has_translation },
      ),
    repeater("↶", ["revert", "undo"], { ...icon("Undo", "Ctrl+Z"), disabled: done.length === 0 }),
    repeater("↷", ["revert", "redo"], { ...icon("Redo", "Ctrl+Y"), disabled: undone.length === 0 }),
  );
}

/**
 * @param {State} state
 * @param {Line} line
 */
function row(state, line) {
  const [work, speaker, flag] = [
    workOf(state, line),
    speakerOf(state.book, line),
    flagsOf(state).get(line.key),
  ];
  const [text, names] = [work[countingStage(work)], speaker && workOf(state, speaker)];
  const name = work.name ?? (names && !names.fuzzy && names[countingStage(names)]);
  const review = line.reviewed.edited ? "edited" : line.reviewed.checked && "checked";
  const label =
    line.fullName ?? line.speaker ?? (!["message", "name"].includes(line.kind) && line.kind);
  return h(
    "div",
    { key: line.key, class: `row line ${work.fuzzy ? "fuzzy" : standingOf(state, line)}` },
    h(
      "span",
      "number",
      state.translate.scope === null && h("span", {}, line.script),
      String(line.line),
    ),
    h(
      "span",
      "cell",
      label && h("b", line.speaker ? {} : "kind", japanese(label)),
      japanese(line.source),
    ),
    h("span", { class: "cell", lang: "" }, text && name && h("b", {}, name), text),
    h(
      "span",
      "marks",
      flag && h("span", { class: `badge ${flag.severity}`, title: flag.message }, flag.severity),
      (work.fuzzy || line.outdated) &&
        h("span", "badge warning", work.machine ? "machine" : work.fuzzy ? "needs work" : "stale"),
      work.notes
        ? h("span", { class: "badge", title: work.notes }, "note")
        : review && h("span", "badge good", review),
    ),
  );
}

/** @param {State} state */
export function translateView(state) {
  const { list: items, line, filter, isPastEnd } = state.translate;
  const isChecking = filter === "flagged" && !state.answers.flags;
  const lines = list(state, {
    name: "lines",
    label: "Lines",
    items,
    selected: isPastEnd ? -1 : selectedRow(items, line),
    row: (one) => row(state, one),
    select: (one) => ["select", one, false],
    open: (one) => ["select", one, true],
    empty: isChecking
      ? emptiness("Checking the lines…")
      : emptiness("Nothing to list", FILTER_WORDS[filter][1]),
  });
  const desk = state.overview.has_translation ? line && editor(state, line) : welcome(state);
  return h(
    "div",
    "translate",
    h("div", "workbench", toolbar(state), lines, desk),
    line && preview(state, line),
  );
}
