// What the glossary, other lines and other people have to say about the selected line.

import { known } from "../state/book.js";
import { mayBeDrafted } from "../state/draft.js";
import { COLUMN_NAMES, countingStage, STAGES, workOf } from "../state/edits.js";
import { adviceOf, ownerOf, termsOf, translationOf } from "../state/team.js";
import { withDifferences } from "./marks.js";
import { button, h, japanese } from "./tree.js";

/** @import { Suggestion, Term } from "../types.js" */
/** @import { Act } from "../state/acts.js" */
/** @import { Line } from "../state/book.js" */
/** @import { State } from "../state/state.js" */
/** @import { Child } from "./tree.js" */

/**
 * @param {State} state
 * @param {Line} line
 */
export function sourceWithTerms(state, { source }) {
  const terms = termsOf(state)
    .map(([term]) => term)
    .sort((a, b) => b.source.length - a.source.length);
  if (terms.length === 0) return [source];
  const letters = (/** @type {Term} */ term) =>
    [...term.source].map((one) => `\\u{${one.codePointAt(0)?.toString(16)}}`);
  const pattern = new RegExp(`(${terms.map((term) => letters(term).join("\\n?")).join("|")})`, "u");
  return source.split(pattern).map((part, index) => (index % 2 ? h("mark", "term", part) : part));
}

/**
 * A term starts as what is selected in the Japanese and in the translation.
 * @returns {Act}
 */
export function addTermAct() {
  const [selection, field] = [getSelection(), document.getElementById("text")];
  const isInSource = selection?.anchorNode?.parentElement?.closest(".source");
  const translation =
    field instanceof HTMLTextAreaElement
      ? field.value.slice(field.selectionStart, field.selectionEnd)
      : "";
  return [
    "editTerm",
    null,
    { source: isInSource ? String(selection).replaceAll("\n", "") : "", translation },
  ];
}

/**
 * @param {State} state
 * @param {Line} line
 */
export function terms(state, line) {
  const chips = termsOf(state).map(([term, fault]) =>
    h(
      "span",
      fault ? "chip faulty" : "chip",
      button(
        [japanese(term.source), term.translation && ` → ${term.translation}`],
        ["insertTerm", term],
        {
          title: "Insert it (Ctrl+I)",
          disabled: !translationOf(term),
        },
      ),
      term.avoid && h("del", { title: "To be avoided" }, term.avoid),
      term.note && h("span", "muted", term.note),
      fault &&
        button("Not here", ["waive", term.source], { title: "Dismiss the warning for this line" }),
    ),
  );
  const add = button("Add term", ["wake"], {
    class: "link",
    title: "From the selection (Ctrl+G)",
    on: { click: addTermAct },
  });
  const draft =
    mayBeDrafted(workOf(state, line)) &&
    button("Draft this line", ["draftLine"], { class: "link", title: "By a machine (Ctrl+D)" });
  return h("div", "chips", chips, h("span", "links", draft, add));
}

/**
 * @param {State} state
 * @param {Line} line
 */
export function rivals(state, line) {
  const isOpen = line.isDisputed && !("notes" in (state.edits[line.key]?.mine ?? {}));
  const [first] = (isOpen && adviceOf(state)?.rivals) || [];
  if (!first) return null;
  const [{ column, text }, work] = [first, workOf(state, line)];
  const [owner, counts] = [ownerOf(state, line, column), countingStage(work)];
  const isHidden = STAGES.some((stage) => stage === column) && counts !== column;
  /** @type {(shown: string | null, label: string, takesRival: boolean) => Child} */
  const version = (shown, label, takesRival) =>
    h(
      "div",
      "version",
      h("blockquote", { lang: "" }, shown ?? "(nothing)"),
      button(label, ["settle", takesRival]),
    );
  return h(
    "div",
    { class: "outdated rivals", role: "group", "aria-label": "Conflict" },
    h(
      "p",
      {},
      `Two people changed ${column === "name" ? "the speaker's name" : COLUMN_NAMES[column]}. `,
      isHidden
        ? `Whichever you pick, the game gets the text in ${COLUMN_NAMES[counts]}.`
        : "Pick one. You can correct it afterwards.",
    ),
    version(workOf(state, owner.line)[owner.column], "Keep this", false),
    version(text, "Take this", true),
  );
}

/**
 * @param {State} state
 * @param {Line} line
 * @param {Suggestion} suggestion
 */
function suggestion(
  state,
  line,
  { id, position, speaker, source, text, percent, is_same_passage, lines },
) {
  const about = [
    is_same_passage ? "same passage" : `${percent}%`,
    speaker,
    position,
    lines > 1 && `${lines} lines`,
  ];
  return h(
    "li",
    { key: id, class: "suggestion" },
    h(
      "div",
      {},
      source !== line.source && h("p", {}, japanese(withDifferences(source, line.source))),
      h("p", { lang: "" }, text),
      h("small", {}, about.filter(Boolean).join(" · ")),
    ),
    button("Take", ["set", { [state.translate.column]: text }], { title: "Ctrl+M" }),
  );
}

/**
 * @param {State} state
 * @param {Line} line
 */
export function memory(state, line) {
  const { suggestions = [], uncorrected = 0 } = adviceOf(state) ?? {};
  const copies =
    uncorrected === 1
      ? "1 other copy has"
      : `${uncorrected.toLocaleString("en")} other copies have`;
  return (
    suggestions.length + uncorrected > 0 &&
    h(
      "div",
      "memory",
      uncorrected > 0 &&
        h(
          "p",
          "outdated",
          `${copies} this line's earlier text. `,
          button("Correct the copies", ["propose", { corrections: known(line) }]),
        ),
      h(
        "ul",
        { class: "plain", "aria-label": "Similar lines" },
        suggestions.map((one) => suggestion(state, line, one)),
      ),
    )
  );
}
