// Says whether work is saved, and what stands in the way.

import { current } from "../state/book.js";
import { COLUMN_NAMES, COLUMNS, stuckEdits, theirsOf, workOf } from "../state/edits.js";
import { editable } from "../state/typing.js";
import { draftNotice } from "./draft.js";
import { button, count, h, japanese, prose } from "./tree.js";

/** @import { Work } from "../types.js" */
/** @import { Line } from "../state/book.js" */
/** @import { Edit } from "../state/edits.js" */
/** @import { State } from "../state/state.js" */
/** @import { Child } from "./tree.js" */

const MOST_CONFLICTS = 3;
const WITHOUT_DIALOG = [
  "apply",
  "approve",
  "waive",
  "add_word",
  "remove_word",
  "draft",
  "mark_picture",
  "copy_picture",
];

/** @param {State} state */
export function saveStatus(state) {
  const { has_translation, translation } = state.overview;
  /** @type {[boolean, string, string][]} */
  const moods = [
    [stuckEdits(state).length > 0, "error", "Not saved"],
    [Object.keys(state.edits).length > 0, "busy", "Saving…"],
    [state.jobs.some((job) => job.call === "approve"), "busy", "Saving…"],
    [has_translation, "good", "Saved"],
  ];
  const [, mood = "idle", words = "No translation"] = moods.find(([applies]) => applies) ?? [];
  return h(
    "span",
    { class: `save-status ${mood}`, role: "status", title: has_translation && translation },
    words,
  );
}

/**
 * @param {string} title
 * @param {Child} explanation
 * @param {Child[]} controls
 */
function notice(title, explanation, ...controls) {
  return h("div", "notice", h("p", {}, h("strong", {}, title), " ", explanation), controls);
}

/**
 * The columns of some work that an edit has changed.
 * @param {Partial<Work>} work
 * @param {Edit} edit
 */
function version(work, { mine }) {
  const columns = COLUMNS.filter((column) => column in mine);
  const texts = columns.flatMap((column) => [
    work[column] || "(nothing)",
    h("small", {}, COLUMN_NAMES[column]),
  ]);
  return h(
    "blockquote",
    {},
    texts.length > 0 ? texts : work.fuzzy ? "Needs work" : "Needs no work",
  );
}

/**
 * @param {State} state
 * @param {Edit} edit
 */
function conflict(state, edit) {
  const [line, source] = [current(state.book, edit), japanese(edit.source)];
  const tree = notice(
    "A line was also changed elsewhere:",
    line ? button(source, ["select", line, true], { class: "link" }) : source,
    h("div", "version", version(edit.mine, edit), button("Keep mine", ["keepMine", edit.key])),
    h(
      "div",
      "version",
      version(theirsOf(state, edit), edit),
      button("Take theirs", ["giveUp", edit.key]),
    ),
  );
  return { ...tree, props: { ...tree.props, key: edit.key } };
}

/**
 * @param {State} state
 * @param {Edit} edit
 */
function hasLostItsLine({ book }, edit) {
  return Boolean(edit.failure) && !current(book, edit);
}

/**
 * @param {State} state
 * @param {Line} line
 * @param {Edit} edit
 */
function moveTo(state, line, edit) {
  const work = workOf(state, line);
  const taken = COLUMNS.flatMap((column) => (column in edit.mine && work[column]) || []).join(", ");
  return h(
    "div",
    {},
    button(`Move to ${line.script}:${line.line}`, ["moveHere", edit.key]),
    taken && h("small", {}, "It would replace: ", h("q", { lang: "" }, taken)),
  );
}

/** @param {State} state */
export function unsavedTexts(state) {
  const selected = editable(state);
  const refuge = selected && current(state.book, selected);
  const rows = Object.values(state.edits).map((edit) =>
    h(
      "li",
      { key: edit.key, class: "unsaved" },
      h("div", {}, japanese(edit.source), edit.failure && h("small", {}, prose(edit.failure))),
      version(edit.mine, edit),
      refuge && hasLostItsLine(state, edit) && moveTo(state, refuge, edit),
      button("Discard", ["giveUp", edit.key]),
    ),
  );
  return rows.length > 0 ? h("ul", "plain", rows) : h("p", {}, "All text is saved.");
}

/** @param {State} state */
export function troublesOf({ overview }) {
  return [...overview.troubles, ...overview.damaged_archives];
}

/** @param {State} state */
function unsaved(state) {
  const failed = stuckEdits(state).filter((edit) => !edit.theirs);
  const show =
    failed.length > 0 && button("Show unsaved text", ["showDialog", { kind: "unsaved" }]);
  if (state.isGone) {
    const kept =
      "Your unsaved text is kept in this browser, and is saved by the tab that opens when you start it again.";
    return notice(
      "The studio's program has stopped.",
      show ? kept : "Start it again, and use the tab that it opens.",
      show,
    );
  }
  const reasons = [...new Set(failed.map((edit) => edit.failure))].join("; ");
  const promise = failed.some((edit) => hasLostItsLine(state, edit))
    ? "To keep the text, select the line that it belongs on, and move it there from the unsaved text."
    : "The text is kept in this browser, and is saved as soon as it can be.";
  return (
    show &&
    notice(`${count(failed.length, "line")} not saved:`, prose(`${reasons}. ${promise}`), show)
  );
}

/**
 * What came of a job that has no dialog to say so.
 * @param {State} state
 */
function outcome({ outcome, answers: { job }, dialog, done, undone }) {
  const close = button("Close", ["dismissOutcome"]);
  if (job?.error && !dialog && WITHOUT_DIALOG.includes(job.call)) {
    return notice("That was not done:", prose(job.error), close);
  }
  const [direction, step] =
    undone.length > 0
      ? /** @type {const} */ (["redo", undone.at(-1)])
      : /** @type {const} */ (["undo", done.at(-1)]);
  const back =
    step &&
    "changes" in step &&
    button(direction === "undo" ? "Undo" : "Redo", ["revert", direction]);
  return outcome && h("div", "notice good", h("p", {}, outcome), back, close);
}

/** @param {State} state */
export function notices(state) {
  const [{ missing }, troubles] = [state.overview, troublesOf(state)];
  const conflicts = Object.values(state.edits).filter((edit) => edit.theirs);
  return h(
    "div",
    { class: "notices", role: "alert" },
    unsaved(state),
    outcome(state),
    draftNotice(state),
    missing > 0 &&
      notice(
        `The files have lost ${count(missing, "text")}.`,
        "Another program may have saved an older copy. The history still has every one.",
        button("Get them back", ["showDialog", { kind: "missing" }]),
      ),
    troubles[0] &&
      notice(
        "Not everything could be read.",
        prose(troubles[0]),
        troubles.length > 1 &&
          button(`Show all ${troubles.length}`, ["showDialog", { kind: "troubles" }]),
      ),
    conflicts.slice(0, MOST_CONFLICTS).map((edit) => conflict(state, edit)),
  );
}
