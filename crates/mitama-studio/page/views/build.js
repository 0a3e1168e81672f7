// What came of building the game or a release.

import { link } from "../state/address.js";
import { progressOf } from "../state/book.js";
import { stuckEdits } from "../state/edits.js";
import { cures, withLabels } from "./forms.js";
import { unsavedTexts } from "./notices.js";
import { anchor, button, count, failure, h, prose, remark } from "./tree.js";

/** @import { Problem } from "../types.js" */
/** @import { State } from "../state/state.js" */

const MOST_PROBLEMS = 200;

const ADVICE = {
  patch: "Copy them over a copy of the game to play it.",
  release: "Hand it to players: it has none of the game's own text.",
};

/**
 * @template {{ severity: string }} Item
 * @param {Item[]} items
 */
export function errorsFirst(items) {
  const isError = (/** @type {Item} */ item) => Number(item.severity === "error");
  return items.toSorted((a, b) => isError(b) - isError(a));
}

/** @param {Problem} problem */
function item({ severity, place, message, id }) {
  return remark(
    severity,
    prose(message),
    " ",
    id && anchor("Go to the line", link("translate", { id })),
    h("small", {}, place),
  );
}

/**
 * @param {State} state
 * @param {{ call: "patch" | "release", isStarted: boolean }} build
 */
export function buildReport(state, { call, isStarted }) {
  const report = (/** @type {import("./tree.js").Child[]} */ ...content) =>
    h("div", { class: "report", role: "status" }, content);
  const stuck = stuckEdits(state).length;
  if (!isStarted) {
    return report(
      stuck > 0 &&
        failure(`The text of ${count(stuck, "line")} is not saved, so it would be left out.`),
      unsavedTexts(state),
      h(
        "div",
        {},
        button(stuck > 0 ? "Go on without it" : "Go on", ["build", call, true], {
          class: "primary",
        }),
      ),
    );
  }
  const { value, error } = state.answers.job ?? {};
  if (state.jobs.length > 0 || !value) return report(failure(error) || h("p", {}, "Working…"));
  const [{ written, problems, notes }, { done, all }] = [value, progressOf(state.book, null)];
  const rest = problems.length - MOST_PROBLEMS;
  return report(
    written.length > 0
      ? h(
          "p",
          "verdict good",
          `Wrote ${count(written.length, "file")}.`,
          !state.overview.is_mod && " Every choice still leads where it did.",
        )
      : failure("Nothing was written. Mend these errors first."),
    stuck > 0 && failure(`The unsaved text of ${count(stuck, "line")} is left out.`),
    h(
      "ul",
      "plain paths",
      written.map((path) => h("li", {}, h("code", {}, path))),
    ),
    written.length > 0 &&
      h(
        "p",
        {},
        ADVICE[call],
        (done > 0 || !state.overview.is_mod) &&
          ` Translated: ${done.toLocaleString("en")} of ${count(all, "line")}.`,
      ),
    cures(state, problems),
    h("ul", "plain", errorsFirst(problems).slice(0, MOST_PROBLEMS).map(item)),
    rest > 0 && h("p", {}, `And ${rest} more, which the filter “Flagged” lists.`),
    ...notes.map((note) => h("p", "muted", prose(withLabels(note) ?? note))),
  );
}
