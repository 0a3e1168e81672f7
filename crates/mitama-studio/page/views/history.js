// Gets back texts that the files once had.

import { answerTo } from "../state/asking.js";
import { COLUMN_NAMES } from "../state/edits.js";
import { button, count, failure, h, japanese } from "./tree.js";

/** @import { Act, Choice, HistoryEvent } from "../types.js" */
/** @import { Line } from "../state/book.js" */
/** @import { State } from "../state/state.js" */
/** @import { Child } from "./tree.js" */

const MOST_LISTED = 200;

/** @type {Record<Act, string>} */
const ACTS = {
  saved: "saved by",
  replaced: "replaced by",
  vanished: "seen to vanish by",
  accepted: "left in place by",
  marked: "marked as needing work by",
  unmarked: "marked as done by",
  approved: "approved again by",
  unapproved: "sent back for review by",
  seen: "typed elsewhere, and first seen by",
};

/** @param {HistoryEvent} event */
function quote({ what, who, when, id, column, text, machine }) {
  const place = id.startsWith("v1-speaker:") ? "Speaker's name" : COLUMN_NAMES[column];
  const how = `${place}, ${ACTS[what]} ${who}, ${new Date(when).toLocaleString()}`;
  const badge = machine && h("span", "badge warning", "machine draft");
  return h("blockquote", {}, text ?? "(emptied)", h("small", {}, badge, badge && " ", how));
}

/**
 * @param {string} key
 * @param {HistoryEvent[]} events
 * @param {Child} about
 * @param {Child[]} buttons
 */
function eventRow(key, events, about, ...buttons) {
  const quotes = h("div", {}, events.map(quote));
  return h("li", { key, class: "event" }, about, quotes, h("div", "toolbar", buttons));
}

/**
 * A machine's draft comes back as one.
 * @param {HistoryEvent} event
 */
const restored = ({ column, text, machine }) => ({
  [column]: text,
  ...(machine && { machine, fuzzy: true }),
});

/**
 * @param {State} state
 * @param {Line} line
 */
export function lineHistory(state, line) {
  const { value: events, error } = answerTo(state, "history") ?? {};
  if (!events?.length) {
    return (
      failure(error) ||
      h("p", "muted", events ? "Nothing has been saved or replaced here yet." : "Loading…")
    );
  }
  // Each pause in typing is a save, and only the end of a run of them is worth a row.
  const isTypedOn = (/** @type {HistoryEvent} */ event, /** @type {number} */ at) => {
    const next = events[at + 1];
    const goesOn = next?.what === "saved" && next.column === event.column && next.who === event.who;
    return event.what === "saved" && goesOn && next.text?.startsWith(event.text ?? "");
  };
  const rows = [...events.entries()]
    .filter(([at, event]) => !isTypedOn(event, at))
    .slice(-MOST_LISTED)
    .map(([at, event]) =>
      eventRow(
        String(at),
        [event],
        event.source !== line.source && japanese(event.source),
        // An approval was of the text of its day.
        event.text !== null &&
          event.text.trim() !== "." &&
          button("Restore", ["set", restored(event)]),
      ),
    );
  return h("ul", { class: "plain", "aria-label": "History" }, rows.toReversed());
}

/**
 * The texts that the files have lost, to be restored or left out.
 * @param {State} state
 */
export function missingTexts({ answers, person }) {
  const missing = answers.missing?.value;
  if (!missing?.length) return h("p", {}, missing ? "No text is missing now." : "Loading…");
  /**
   * @param {string} label
   * @param {"restore" | "dismiss"} call
   * @param {Choice["one"]} one
   */
  const action = (label, call, one) =>
    button(label, ["run", { call, request: { one, who: person?.name || null } }]);
  const rows = missing.slice(0, MOST_LISTED).map(({ id, event, rivals, present }) => {
    /** @type {Choice["one"]} */
    const choice = [event.id, event.column];
    const where = id ? event.position : `${event.position}, which has changed since: copy the text`;
    const isOnlyAMark = present !== null && event.text === present;
    const hints = [
      where,
      isOnlyAMark
        ? `In the file, it ${event.what === "marked" ? "no longer needs work" : "needs work again"}.`
        : present !== null && `The file has “${present}” now.`,
      event.column === "name" &&
        event.text === null &&
        rivals.length === 0 &&
        "Restore shows the speaker's usual name.",
      rivals.length > 0 && "Two people changed this, so it comes back as a conflict.",
    ];
    const about = h(
      "div",
      {},
      japanese(event.source),
      hints.map((hint) => hint && h("small", {}, hint)),
    );
    const restore = id !== null && action("Restore", "restore", choice);
    return eventRow(
      `${event.id} ${event.column} ${event.text}`,
      [event, ...rivals],
      about,
      restore,
      action("Leave out", "dismiss", choice),
    );
  });
  const rest = missing.length - rows.length;
  return h(
    "div",
    "report",
    failure(answers.job?.error),
    h(
      "div",
      "toolbar",
      action("Restore all", "restore", null),
      action("Leave all out", "dismiss", null),
    ),
    h("ul", "plain", rows),
    rest > 0 && h("p", {}, `And ${count(rest, "more text")}.`),
  );
}
