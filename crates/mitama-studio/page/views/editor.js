// The fields for one line.

import { current, nearest, speakerOf } from "../state/book.js";
import { COLUMN_NAMES, countingStage, STAGES, standingOf, workOf } from "../state/edits.js";
import { textBefore, textOf } from "../state/typing.js";
import { rivals, sourceWithTerms, terms } from "./advice.js";
import { withDifferences } from "./marks.js";
import { button, field, h, japanese, labelled } from "./tree.js";

/** @import { Line } from "../state/book.js" */
/** @import { Stage, State } from "../state/state.js" */

/** @type {Record<string, string>} */
const KINDS = { option: "Option", title: "Title", battle: "Battle text", name: "Speaker's name" };

/**
 * @param {State} state
 * @param {Line} line
 */
function heading(state, line) {
  const speaks = line.fullName ?? line.speaker;
  const filled = (/** @type {Stage} */ stage) => workOf(state, line)[stage] !== null;
  const columns = STAGES.map((stage) =>
    button(COLUMN_NAMES[stage], ["typeIn", stage], {
      class: filled(stage) ? "filled" : null,
      title: "Type in this column",
      "aria-pressed": String(stage === state.translate.column),
    }),
  );
  return h(
    "div",
    "editor-heading",
    h("strong", {}, KINDS[line.kind] ?? (speaks ? japanese(speaks) : "Narration")),
    h(
      "span",
      "muted",
      `${line.script}:${line.line}`,
      line.fullName && ` · written as ${line.speaker}`,
    ),
    workOf(state, line).machine && h("span", "badge warning", "machine draft"),
    h("div", { class: "segments", role: "group", "aria-label": "Column" }, columns),
  );
}

/**
 * Whether an earlier column has changed since a reviewer filled theirs.
 * @param {State} state
 * @param {Line} line
 * @param {Stage} stage
 */
function isOvertaken({ edits }, { key, standing, reviewed }, stage) {
  const stands = { tl: true, tlc: reviewed.checked || reviewed.edited, edit: reviewed.edited }[
    stage
  ];
  return !stands && standing === "translated" && !edits[key];
}

/**
 * Each filled column, with how it differs from the one before. The column that is typed in is shown only
 * if it has one before it.
 * @param {State} state
 * @param {Line} line
 */
function stages(state, line) {
  const work = workOf(state, line);
  const rows = STAGES.map((stage) => {
    const [text, before] = [work[stage], textBefore(work, stage)];
    if (text === null || (stage === state.translate.column && !before)) return null;
    const shown =
      text.trim() === "."
        ? [isOvertaken(state, line, stage) ? "(approved an earlier text)" : "(approved)"]
        : before && text
          ? withDifferences(before, text)
          : [text || "(empty)"];
    const counts =
      stage === countingStage(work) && !work.fuzzy && h("span", "badge", "in the game");
    const again = isOvertaken(state, line, stage) && h("span", "badge warning", "review again");
    return h(
      "p",
      {},
      h("b", {}, COLUMN_NAMES[stage]),
      h("span", { lang: "" }, shown),
      counts,
      again,
    );
  });
  return rows.some(Boolean) && h("div", "stages", rows);
}

/**
 * @param {State} state
 * @param {Line} line
 */
function changedSource(state, line) {
  if (!current(state.book, line)) {
    const [successor, hasText] = [
      nearest(state.book, line.sheet, line.line),
      line.key in state.edits,
    ];
    const taken = successor && workOf(state, successor)[state.translate.column];
    return h(
      "div",
      { class: "outdated", role: "alert" },
      h("p", {}, "This line has changed or gone, so what you type here cannot be saved."),
      successor && h("p", {}, "The nearest line is now: ", japanese(successor.source)),
      taken &&
        h("p", {}, "It has this text, which yours would replace: ", h("q", { lang: "" }, taken)),
      successor && button("Go to that line", ["goToSuccessor", false]),
      successor && hasText && button("Move my text there", ["goToSuccessor", true]),
    );
  }
  const [{ outdated }, { column }] = [line, state.translate];
  if (!outdated) return null;
  return h(
    "div",
    "outdated",
    h("p", {}, "The source has changed. It was: ", japanese(outdated.source ?? "(unknown)")),
    !workOf(state, line)[column] &&
      h(
        "p",
        {},
        outdated.text,
        " ",
        button("Use this translation", ["set", { [column]: outdated.text }]),
      ),
  );
}

/**
 * @param {State} state
 * @param {Line} line
 */
function extras(state, line) {
  const [work, speaker, { nameColumn }] = [
    workOf(state, line),
    speakerOf(state.book, line),
    state.translate,
  ];
  const whose = work.name ? `, but “${work.name}” here` : ", on every line";
  const name =
    speaker &&
    labelled(
      `Speaker's name${workOf(state, speaker).fuzzy ? " (needs work)" : whose}`,
      field(
        "input",
        textOf(state, speaker, nameColumn),
        (...typed) => ["type", speaker, nameColumn, ...typed],
        {
          placeholder: line.fullName ?? line.speaker,
        },
      ),
    );
  const note = field(
    "textarea",
    textOf(state, line, "notes"),
    (...typed) => ["type", line, "notes", ...typed],
    { rows: 1 },
  );
  const fuzzy = h("input", {
    type: "checkbox",
    checked: work.fuzzy,
    on: { change: () => ["toggleFuzzy"] },
  });
  return h(
    "div",
    "toolbar",
    name,
    labelled("Note", note),
    h("label", "check", fuzzy, "Needs work"),
    state.view === "translate" &&
      (state.person?.role !== "tl" || work.machine) &&
      button("Approve", ["approveAndGoOn"], {
        title: "F7",
        disabled: standingOf(state, line) === "untranslated",
      }),
  );
}

/**
 * @param {State} state
 * @param {Line} line
 */
export function editor(state, line) {
  const { column, isPastEnd } = state.translate;
  if (isPastEnd) {
    return h(
      "section",
      { key: "past-end", id: "past-end", class: "editor", tabindex: -1, role: "status" },
      h("strong", {}, "There is no further line to go to."),
      h(
        "p",
        "muted",
        "Nothing that you type now is kept. Pick a line, another script, or other lines to show.",
      ),
      h(
        "div",
        {},
        button(`Back to ${line.script}:${line.line}`, ["move", -1], { title: "Alt+Up" }),
      ),
    );
  }
  const text = field(
    "textarea",
    textOf(state, line, column),
    (...typed) => ["type", line, column, ...typed],
    {
      id: "text",
      rows: 2,
      dir: "auto",
      lang: state.overview.settings.language ?? "",
      spellcheck: "true",
    },
  );
  return h(
    "section",
    { key: "editor", class: "editor", "aria-label": "The selected line" },
    heading(state, line),
    h("div", { class: "source", lang: "ja" }, sourceWithTerms(state, line)),
    terms(state, line),
    rivals(state, line),
    changedSource(state, line),
    stages(state, line),
    labelled(column === "tl" ? "Translation" : `Translation (${COLUMN_NAMES[column]})`, text),
    extras(state, line),
  );
}
