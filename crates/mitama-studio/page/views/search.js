// All that `mitama find` can do.

import { go, link, record } from "../address.js";
import { count, emptiness, fill, h, japanese, labelled, messageOf, options } from "../dom.js";
import { List } from "../list.js";
import { call, turns } from "../server.js";

/** @import { View } from "../address.js" */
/** @import { Hit, Search } from "../types.js" */

const PAUSE_MILLISECONDS = 200;

/** @type {Hit[]} */
let hits = [];
let timer = 0;
const searchTurn = turns();

const kind = h(
  "select",
  {},
  ...options([
    ["text", "Text"],
    ["variable", "A variable or flag"],
    ["asset", "A picture or sound"],
    ["unused", "What is unused"],
  ]),
);
const words = h("input", { type: "search", lang: "" });
const speaker = h("input", { type: "search", lang: "" });
const [wordsField, speakerField] = [labelled("Search for", words), labelled("Said by", speaker)];
const summary = h("p", { className: "muted", role: "status" });
const nothing = h("div");
const list = new List({
  label: "Results",
  rowHeight: 52,
  makeRow: (index) => row(hits[index]),
  select: (index) => list.setSelected(index),
  activate: (index) => open(hits[index]),
});

/** @param {Hit | undefined} hit */
function row(hit) {
  if (!hit) return h("div", "row");
  return h(
    "div",
    "row hit",
    h("span", "place", hit.file ?? `${hit.script}:${hit.line}`),
    h(
      "span",
      "cell",
      hit.speaker && h("b", {}, hit.speaker),
      hit.source ? hit.text : japanese(hit.text),
    ),
    h("span", "cell muted", hit.source && japanese(hit.source)),
    h("span", "marks", h("span", "badge", hit.kind)),
  );
}

/** @param {Hit | undefined} hit */
function open(hit) {
  if (hit?.id) go("translate", { script: hit.script, line: hit.line, id: hit.id });
  else if (hit?.file) go("assets", { file: hit.file });
  else if (hit) go("play", { at: `${hit.script}:${hit.line}` });
}

/** @returns {Search | null} */
function query() {
  const [text, who] = [words.value.trim(), speaker.value.trim()];
  if (kind.value === "unused") return "unused";
  if (kind.value === "text") return text || who ? { text: { text, speaker: who || null } } : null;
  if (!text) return null;
  return kind.value === "variable" ? { variable: text } : { asset: text };
}

async function run() {
  const isLatest = searchTurn();
  if (!search.element.isConnected) return;
  wordsField.hidden = kind.value === "unused";
  speakerField.hidden = kind.value !== "text";
  record(link("search", { kind: kind.value, q: words.value, speaker: speaker.value }), false);
  const asked = query();
  const found = asked && (await call("find", asked).catch(messageOf));
  if (!isLatest()) return;
  const answer = typeof found === "string" ? { hits: [], doubts: [found], damaged: [] } : found;
  hits = answer?.hits ?? [];
  summary.textContent = answer ? [count(hits.length, "result"), ...answer.damaged].join(". ") : "";
  const invitation =
    "Text is found in the original and the translation, in any letter case or width.";
  const advice = answer?.doubts.join(" ") || "Try fewer words.";
  const notice = answer
    ? emptiness("Nothing was found", advice)
    : emptiness("Search the whole game", invitation);
  fill(nothing, [hits.length === 0 && notice]);
  list.setLength(hits.length);
  list.setSelected(-1);
}

const form = h(
  "form",
  { className: "toolbar", role: "search" },
  labelled("Find", kind),
  wordsField,
  speakerField,
);
form.oninput = () => {
  clearTimeout(timer);
  timer = setTimeout(run, PAUSE_MILLISECONDS);
};
form.onsubmit = (event) => event.preventDefault();
form.onkeydown = async ({ key, isComposing }) => {
  if (key !== "Enter" || isComposing) return;
  clearTimeout(timer);
  await run();
  if (hits.length === 0) return;
  list.setSelected(0);
  list.element.focus();
};

/** @type {View} */
export const search = {
  title: "Search",
  element: h("div", "column", form, summary, h("div", "listing", list.element, nothing)),
  show(parameters) {
    if (parameters.has("kind")) {
      kind.value = parameters.get("kind") ?? "text";
      words.value = parameters.get("q") ?? "";
      speaker.value = parameters.get("speaker") ?? "";
    }
    words.focus();
    return run();
  },
  refresh: ({ loaded, saved }) => (loaded || saved) && run(),
};
