// Shows each change to many lines before it is made.

import { answerTo } from "../state/asking.js";
import { linesOf, NAMES, scriptsOf } from "../state/book.js";
import { proposalOf, replaceIn } from "../state/changes.js";
import { COLUMNS, countingStage } from "../state/edits.js";
import { list } from "./list.js";
import { withDifferences } from "./marks.js";
import {
  button,
  count,
  emptiness,
  failure,
  field,
  h,
  japanese,
  labelled,
  memo,
  menu,
  options,
} from "./tree.js";

/** @import { Change, Replace } from "../types.js" */
/** @import { Book } from "../state/book.js" */
/** @import { Dialog, State } from "../state/state.js" */
/** @import { Child } from "./tree.js" */

const limits = memo((/** @type {Book} */ book) => ({
  speakers: options([
    ["", "Anybody"],
    ...linesOf(book, NAMES).map(({ source, fullName, work }) => {
      const label = [fullName ?? source, work[countingStage(work)]].filter(Boolean).join(" · ");
      return /** @type {[string, string]} */ ([source, label]);
    }),
  ]),
  scripts: options([
    ["", "Whole game"],
    ...scriptsOf(book).map((name) => /** @type {[string, string]} */ ([name, name])),
  ]),
}));

/**
 * @param {State} state
 * @param {Replace} replace
 */
function replaceFields({ book }, replace) {
  /** @type {(label: string, key: "whole_words" | "keeps_case") => Child} */
  const check = (label, key) => {
    const on = {
      change: () =>
        /** @type {import("../state/acts.js").Act} */ (["replace", { [key]: !replace[key] }]),
    };
    return h("label", "check", h("input", { type: "checkbox", checked: replace[key], on }), label);
  };
  const { speakers, scripts } = limits(book);
  return [
    h(
      "div",
      "toolbar",
      labelled(
        "Find",
        field("input", replace.find, (find) => ["replace", { find }], { id: "find" }),
      ),
      labelled(
        "Replace with",
        field("input", replace.with, (text) => ["replace", { with: text }]),
      ),
    ),
    h(
      "div",
      "toolbar",
      labelled(
        "Said by",
        menu(replace.speaker ?? "", speakers, (one) => ["replace", { speaker: one || null }]),
      ),
      labelled(
        "In",
        menu(replace.script ?? "", scripts, (one) => ["replace", { script: one || null }]),
      ),
      check("Whole words", "whole_words"),
      check("Find any case, and keep it", "keeps_case"),
    ),
  ];
}

/**
 * @param {Change} change
 * @param {boolean} isLeftOut
 */
function row({ line, position, source, base, mine }, isLeftOut) {
  const texts = COLUMNS.filter((column) => base[column] !== mine[column]).flatMap((column) => [
    ...withDifferences(
      base[column] ?? (column === "name" ? "" : (base[countingStage(base)] ?? "")),
      mine[column] ?? "",
    ),
    " ",
  ]);
  return h(
    "div",
    { key: line.id, class: isLeftOut ? "row change left-out" : "row change" },
    h("input", {
      type: "checkbox",
      checked: !isLeftOut,
      tabindex: -1,
      "aria-label": "Change this line",
    }),
    h("span", "place", line.stamp ? position : "name"),
    h("span", "cell muted", japanese(source)),
    h("span", { class: "cell", lang: "" }, texts),
    h("span", "marks", mine.fuzzy && h("span", "badge warning", "needs work")),
  );
}

/**
 * @param {State} state
 * @param {Dialog & { kind: "changes" }} dialog
 * @returns {[title: string, content: Child]}
 */
export function changesDialog(state, { proposal, leftOut }) {
  const [answer, replace, isWorking] = [
    answerTo(state, "changes"),
    replaceIn(proposal),
    state.jobs.length > 0,
  ];
  const changes = answer?.value ?? [];
  const chosen =
    leftOut.length > 0 ? changes.filter(({ line }) => !leftOut.includes(line.id)) : changes;
  const empty = !proposalOf(state)
    ? emptiness("Type what to find", "Each change is shown here before it is made.")
    : emptiness(
        isWorking ? "Saving…" : answer ? "Nothing would change" : "Looking…",
        answer?.error,
      );
  const content = h(
    "div",
    "changes",
    replace && replaceFields(state, replace),
    proposal === "repeats" &&
      h(
        "p",
        {},
        "A line without text gets that of an equal line. It needs work unless the speaker and the lines around it match too.",
      ),
    list(state, {
      name: "changes",
      label: "Changes",
      items: changes,
      selected: Math.min(state.team.selected, changes.length - 1),
      row: (change) => row(change, leftOut.includes(change.line.id)),
      select: (_, index) => ["selectInTeam", "changes", index],
      open: ({ line }) => ["toggleChange", line.id],
      empty,
    }),
    h(
      "div",
      "toolbar",
      button(`Change ${count(chosen.length, "line")}`, ["applyChanges", chosen], {
        class: "primary",
        disabled: chosen.length === 0,
      }),
      failure(state.answers.job?.error) ||
        h("span", "muted", "Click a line to leave it out. One undo takes it all back."),
    ),
  );
  const other = proposal === "repeats" ? "Fill in the repeats" : "Correct the other copies";
  return [replace ? "Replace everywhere" : other, content];
}
