// A script as it is written, with one statement marked, beside the scene at that statement.

import { link } from "../state/address.js";
import { answerTo } from "../state/asking.js";
import { byId, linesOf, scriptsOf } from "../state/book.js";
import { idOf } from "../state/play.js";
import { list } from "./list.js";
import { panel, stage, stillOf, textBox, withReadings, worded } from "./stage.js";
import {
  anchor,
  button,
  emptiness,
  failure,
  h,
  japanese,
  labelled,
  memo,
  menu,
  options,
  prose,
  remark,
} from "./tree.js";

/** @import { Scene } from "../types.js" */
/** @import { Book } from "../state/book.js" */
/** @import { State } from "../state/state.js" */
/** @import { Act } from "../state/acts.js" */

/** Files of battle text have an extension, and are no scripts. */
export const scriptOptions = memo((/** @type {Book} */ book) =>
  options(
    scriptsOf(book)
      .filter((name) => !/\.(pty|chr)$/.test(name))
      .map((name) => [name, name]),
  ),
);

/**
 * @param {State} state
 * @param {Scene} scene
 */
function contentOf({ overview }, { beat }) {
  if (beat.kind === "page") {
    const text = beat.text.pages?.[0] ?? withReadings(beat.text.source, beat.ruby);
    return textBox(overview.text_box, beat.name ?? (beat.speaker && japanese(beat.speaker)), text);
  }
  if (beat.kind === "menu")
    return panel(beat.options.map((one) => h("div", "choice", worded(one, "translation"))));
  const words = {
    roll: "A roll of the dice",
    battle: "A battle",
    ending: "The end",
    fault: "The game cannot go on",
  };
  return panel(h("div", "banner", words[beat.kind]));
}

/** @param {State} state */
function beside(state) {
  const [{ name: script, line }, visit] = [state.script, answerTo(state, "scene")];
  const scene = state.answers.scene?.value?.scene;
  const shown = visit?.value?.scene;
  const findings = (answerTo(state, "check")?.value?.report.findings ?? []).filter(
    (one) => one.script === script && one.line <= line && line <= (one.end_line ?? one.line),
  );
  const place = { script: shown?.script, line: shown?.line };
  const isElsewhere = shown && (shown.script !== script || shown.line > line);
  const own = linesOf(state.book, script).find((one) => one.line === line);
  const entry = own ?? (shown && byId(state.book, idOf(shown) ?? ""));
  const { finding } = state.script;
  /** @type {Act} */
  const play =
    finding === null ? ["playFrom", { script, line }] : ["go", link("play", { finding })];
  const title = scene?.title && h("span", {}, worded(scene.title, "translation"));
  return h(
    "aside",
    { class: "preview", "aria-label": "The statement in its scene" },
    stage(
      { shot: stillOf(scene), loads: state.overview.loads, title, missing: scene?.missing ?? [] },
      shown && contentOf(state, shown),
    ),
    h(
      "div",
      "toolbar",
      button("Play from here", play),
      entry && button("Translate this line", ["select", entry, true]),
    ),
    h(
      "div",
      "scrolls",
      failure(visit?.error),
      isElsewhere &&
        h(
          "p",
          "muted",
          `Line ${line} waits for no click, so this is the next thing that a player sees: `,
          anchor(`${shown.script}:${shown.line}`, link("script", place)),
        ),
      visit?.value?.doubt && h("p", "doubt", prose(visit.value.doubt)),
      h(
        "ul",
        "plain",
        findings.map(({ severity, message, because }) =>
          remark(severity, prose(message), because && h("small", {}, prose(because))),
        ),
      ),
    ),
  );
}

/** @param {State} state */
export function scriptView(state) {
  const [{ name, line }, answer] = [state.script, answerTo(state, "script")];
  const changed = new Set(answer?.value?.changed);
  /** @type {(text: string, index: number) => Act} */
  const select = (_, index) => ["showStatement", name, index + 1, null];
  const statements = list(state, {
    name: "statements",
    label: "Statements",
    items: answer?.value?.lines ?? [],
    selected: line - 1,
    row: (text, index) =>
      h(
        "div",
        {
          key: String(index),
          class: changed.has(index + 1) ? "row statement changed" : "row statement",
          title: text,
        },
        h("span", "number", String(index + 1)),
        changed.has(index + 1) && h("span", "badge good", "mod"),
        japanese(text),
      ),
    select,
    open: select,
    empty: emptiness(answer ? `The game has no script “${name}”` : "Loading…"),
  });
  const toolbar = h(
    "div",
    "toolbar",
    labelled(
      "Script",
      menu(name, scriptOptions(state.book), (script) => ["go", link("script", { script })]),
    ),
    anchor("Find in the graph", link("graph", { find: name }), { class: "button" }),
    anchor("Graph of its inside", link("graph", { script: name }), { class: "button" }),
  );
  return h("div", "translate", h("div", "workbench", toolbar, statements), beside(state));
}
