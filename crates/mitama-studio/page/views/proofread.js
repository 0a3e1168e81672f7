// The mode of Play that takes a reviewer through the lines that await them.

import { link } from "../state/address.js";
import { COLUMN_NAMES, reviewStage } from "../state/edits.js";
import { isRejected, proofOf } from "../state/review.js";
import { editor } from "./editor.js";
import { nextPage, preview } from "./preview.js";
import { anchor, button, count, emptiness, h, memo, prose, repeater } from "./tree.js";

/** @import { Proof } from "../types.js" */
/** @import { State } from "../state/state.js" */
/** @import { Line } from "../state/book.js" */

/** For each place in a proofreading, how many lines to review are still to come. */
const countdown = memo((/** @type {Proof[]} */ proofs) => {
  let left = proofs.filter((proof) => !proof.is_lead_in).length;
  return proofs.map((proof) => (proof.is_lead_in ? left : left--));
});

/**
 * @param {State} state
 * @param {Proof | undefined} proof
 * @param {Line} line
 */
function advice(state, proof, line) {
  const gap = proof?.follows_gap ? "A new passage. " : "";
  if (proof?.is_lead_in) return `${gap}This line only leads in, and is not approved now.`;
  if (isRejected(state)) return `${gap}It needs work, so turning the page does not approve it.`;
  return (
    gap +
    (line.isDisputed
      ? "Settle the conflict before you approve."
      : "Correct the line, or turn the page to approve it.")
  );
}

/** @param {State} state */
export function proofreadView(state) {
  const [{ proofs, at }, { line, isPastEnd }] = [state.proofread, state.translate];
  const { error } = state.answers.proofs ?? {};
  const leave = anchor("Stop proofreading", link("play"), { class: "button" });
  if (!proofs) {
    return h(
      "div",
      "column",
      emptiness(
        error ? "The game could not be played through" : "Finding a way through every line…",
        error && prose(error),
      ),
      h("div", {}, leave),
    );
  }
  const back = repeater("Back", ["pass", -1], { title: "Alt+Up", disabled: at === 0 });
  if (isPastEnd || !line) {
    const again = button("Look for more", ["go", link("proofread")]);
    const [title, rest] =
      proofs.length > 0
        ? ["That was the last line", "Any that you passed over are still to be reviewed."]
        : ["Nothing is left to proofread", "Every translated line that play comes to is approved."];
    return h(
      "div",
      { id: "past-end", class: "column", tabindex: -1 },
      emptiness(title, rest),
      h("div", "toolbar", back, again, leave),
    );
  }
  const controls = h(
    "div",
    "toolbar",
    back,
    repeater("Pass over", ["pass", 1], { title: "Alt+Down" }),
    button("Turn the page", ["turn", nextPage(state, line)], { class: "primary", title: "Enter" }),
    h(
      "span",
      { class: "meter", role: "status" },
      `${count(countdown(proofs)[at] ?? 0, "line")} left for ${COLUMN_NAMES[reviewStage(state)]}`,
    ),
    leave,
  );
  const proof = proofOf(state);
  const hint = h("p", proof?.follows_gap ? "doubt" : "muted", advice(state, proof, line));
  return h(
    "div",
    "translate proofread",
    preview(state, line),
    h("div", "workbench", controls, hint, editor(state, line)),
  );
}
