// The findings of `mitama check`.

import { link } from "../state/address.js";
import { errorsFirst } from "./build.js";
import { scrolling } from "./list.js";
import { anchor, button, count, emptiness, h, japanese, memo, prose } from "./tree.js";

/** @import { Checked, Finding, Lost } from "../types.js" */
/** @import { State } from "../state/state.js" */

/** @param {Finding & { finding: number, quote: string | undefined }} numbered */
function card({ severity, code, script, line, message, because, finding, quote }) {
  return h(
    "li",
    "finding",
    h("span", `badge ${severity}`, severity),
    h(
      "div",
      {},
      h("strong", {}, `${script}:${line}`),
      h("span", "muted", ` ${code}`),
      h("p", {}, prose(message)),
      quote && h("p", "quote", japanese(quote)),
      because && h("p", "muted", "Why: ", prose(because)),
    ),
    anchor("Show it", link("script", { script, line, finding }), { class: "button" }),
  );
}

/** @param {Lost} lost */
function lostCard({ script, line, kind, text, line_now, because }) {
  return h(
    "li",
    "finding",
    h("span", "badge warning", "lost"),
    h(
      "div",
      {},
      h("strong", {}, `${script}:${line}`),
      h("span", "muted", " of the original"),
      h("p", {}, `A player could reach this ${kind}, and now cannot.`),
      text && h("p", "quote", japanese(text)),
      h("p", "muted", "Why: ", prose(because)),
    ),
    line_now !== null &&
      anchor("Show it", link("script", { script, line: line_now }), { class: "button" }),
  );
}

/** @param {string} doubt */
function doubtCard(doubt) {
  return h("li", "finding", h("span", "badge warning", "warning"), h("p", {}, prose(doubt)));
}

const described = memo(
  (
    /** @type {Checked} */ { report: { findings, notes, summary }, quotes, lost, all_lost },
    /** @type {number} */ shown,
    /** @type {boolean} */ isMod,
    /** @type {boolean} */ isInDoubt,
  ) => {
    /** @type {[number, string][]} */
    const figures = [
      [summary.scripts, "scripts"],
      [summary.reached, "messages reached"],
      [summary.unreachable, "unreachable"],
      [summary.undecided, "undecided"],
      [summary.endings, "endings"],
    ];
    const numbered = findings.map((one, finding) => ({ ...one, finding, quote: quotes[finding] }));
    const [listed, rest] = [errorsFirst(numbered).slice(0, shown), findings.length - shown];
    return [
      h(
        "div",
        "figures",
        figures.map(([number, what]) =>
          h("div", {}, h("strong", {}, number.toLocaleString("en")), what),
        ),
      ),
      isMod && h("p", "muted", "This lists only what your scripts have changed."),
      findings.length + all_lost === 0 &&
        !isInDoubt &&
        (isMod
          ? emptiness("The mod breaks nothing", "All that could be reached still can.")
          : emptiness(
              "Nothing is wrong",
              "No reference is broken, and every line can be reached.",
            )),
      h("ul", "plain", [
        ...listed.filter(({ severity }) => severity === "error").map(card),
        ...lost.map(lostCard),
        ...listed.filter(({ severity }) => severity !== "error").map(card),
      ]),
      all_lost > lost.length &&
        h("p", {}, `${count(all_lost - lost.length, "more line")} are lost.`),
      rest > 0 && button(`Show more of ${count(rest, "other finding")}`, ["showMoreFindings"]),
      ...notes.map((note) => h("p", "muted note", "Note: ", prose(note))),
    ];
  },
);

/** @param {State} state */
export function checksView(state) {
  const { value, error } = state.answers.check ?? {};
  if (error) return emptiness("The game could not be checked", prose(error));
  if (!value) return emptiness("Checking the game…", "You can work in the other views meanwhile.");
  const props = { ...scrolling(state, "checks"), key: "findings", class: "column scrolls checks" };
  const { doubts, is_mod } = state.overview;
  return h(
    "div",
    props,
    doubts.length > 0 && h("ul", "plain", doubts.map(doubtCard)),
    described(value, state.checks.shown, is_mod, doubts.length > 0),
  );
}
