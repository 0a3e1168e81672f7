// All that `mitama find` can do.

import { link } from "../state/address.js";
import { answerTo } from "../state/asking.js";
import { queryOf } from "../state/explore.js";
import { list } from "./list.js";
import { withMatches } from "./marks.js";
import {
  anchor,
  count,
  emptiness,
  field,
  h,
  japanese,
  labelled,
  menu,
  options,
  prose,
} from "./tree.js";

/** @import { Hit } from "../types.js" */
/** @import { State } from "../state/state.js" */
/** @import { Act } from "../state/acts.js" */

/** How much text stays before a match that would otherwise be out of sight. */
const LEAD_IN = 20;

/** What *Report this line* copies, wherever it stands in a message. */
const REPORT_CODE = /mitama1-[0-9a-f]+-[a-z2-7]{16,}/i;

/**
 * A code is opened when it is pasted. One that is typed is only whole at Enter.
 * @param {string} words
 * @returns {Act | undefined}
 */
function openReport(words) {
  const [report] = words.match(REPORT_CODE) ?? [];
  return report ? ["go", link("play", { report })] : undefined;
}

/** @param {Hit} hit */
function addressOf({ id, file, script, line }) {
  if (id) return link("translate", { script, line, id });
  return file ? link("assets", { file }) : link("script", { script, line });
}

/**
 * @param {string} text
 * @param {string} words
 */
function marked(text, words) {
  const [before, ...rest] = withMatches(text, words);
  const isFar = typeof before === "string" && rest.length > 0 && before.length > 2 * LEAD_IN;
  return [isFar ? `…${[...before].slice(-LEAD_IN).join("")}` : before, ...rest];
}

/**
 * @param {Hit} hit
 * @param {number} index
 * @param {string} words
 */
function row({ script, line, file, speaker, source, text, kind, fuzzy, machine }, index, words) {
  const hint = { class: "place", tabindex: -1, title: "Show it in the script" };
  return h(
    "div",
    { key: String(index), class: "row hit" },
    file
      ? h("span", "place", file)
      : anchor(`${script}:${line}`, link("script", { script, line }), hint),
    h(
      "span",
      "cell",
      speaker && h("b", {}, speaker),
      source ? marked(text, words) : japanese(marked(text, words)),
    ),
    h("span", "cell muted", source && japanese(marked(source, words))),
    h(
      "span",
      "marks",
      h("span", "badge", kind),
      fuzzy && h("span", "badge warning", machine ? "machine" : "needs work"),
    ),
  );
}

/** @param {State} state */
export function searchView(state) {
  const { kind, words, speaker, selected } = state.search;
  // The hits of the query before stay until these have come.
  const [isCurrent, answer] = [
    Boolean(answerTo(state, "hits")),
    queryOf(state) ? state.answers.hits : undefined,
  ];
  const { hits = [], doubts = [], damaged = [] } = answer?.value ?? {};
  /** @type {(event: KeyboardEvent) => Act | undefined} */
  const keydown = (event) => {
    if (!["Enter", "ArrowDown"].includes(event.key) || event.isComposing) return;
    event.preventDefault();
    if (event.key === "Enter" && openReport(words)) return openReport(words);
    const hit = isCurrent ? hits[Math.max(0, selected)] : undefined;
    if (!hit) return ["selectHit", 0];
    return selected >= 0 && event.key === "Enter"
      ? ["openHit", selected, addressOf(hit)]
      : ["enterHits"];
  };
  const kinds = options([
    ["text", "Text"],
    ["variable", "A variable or flag"],
    ["asset", "A picture or sound"],
    ["unused", "What is unused"],
  ]);
  /** @type {(text: string) => Act} */
  const searchFor = (text) =>
    (text.length > words.length + 1 && openReport(text)) || ["search", { words: text }];
  const box = { type: "search", on: { keydown } };
  const form = h(
    "div",
    { class: "toolbar", role: "search" },
    labelled(
      "Find",
      menu(kind, kinds, (value) => ["search", { kind: value }]),
    ),
    kind !== "unused" &&
      labelled("Search for", field("input", words, searchFor, { ...box, id: "words" })),
    kind === "text" &&
      labelled(
        "Said by",
        field("input", speaker, (text) => ["search", { speaker: text }], box),
      ),
  );
  const invitation =
    "Text is found in the original and the translation, in any letter case or width, with or without accents. Paste a reader's code to see the line that they reported.";
  const empty = !queryOf(state)
    ? emptiness("Search the whole game", invitation)
    : isCurrent
      ? emptiness(
          "Nothing was found",
          prose(answer?.error ?? (doubts.join(" ") || "Try fewer words.")),
        )
      : emptiness("Searching…");
  const summary = answer && [count(hits.length, "result"), ...damaged].join(". ");
  return h(
    "div",
    { class: "column search", "aria-busy": String(Boolean(answer) && !isCurrent) },
    form,
    h("p", { class: "muted", role: "status" }, summary || "\u00A0"),
    list(state, {
      name: "hits",
      label: "Results",
      items: hits,
      selected,
      row: (hit, index) => row(hit, index, kind === "unused" ? "" : words),
      select: (_, index) => ["selectHit", index],
      open: (hit, index) => ["openHit", index, addressOf(hit)],
      empty,
    }),
  );
}
