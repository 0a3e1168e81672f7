// The selected line in its scene, with what is being typed laid out as a patch would.

import { link } from "../state/address.js";
import { answerTo } from "../state/asking.js";
import { byId } from "../state/book.js";
import { countingStage, workOf } from "../state/edits.js";
import { memory } from "./advice.js";
import { cures } from "./forms.js";
import { lineHistory } from "./history.js";
import { panel, stage, stillOf, textBox } from "./stage.js";
import { anchor, button, count, h, japanese, prose, remark, segments } from "./tree.js";

/** @import { Preview, Scene } from "../types.js" */
/** @import { Act } from "../state/acts.js" */
/** @import { Line } from "../state/book.js" */
/** @import { State } from "../state/state.js" */
/** @import { Child } from "./tree.js" */

/** How many lines of the script are shown above and below the selected one. */
const [ABOVE, BELOW] = [3, 20];

/**
 * The last layout stays while the next is on its way. If the server falls behind, the text is shown as
 * it was typed.
 * @param {State} state
 * @param {Line} line
 * @returns {Preview}
 */
function layoutOf(state, line) {
  const [exact, last] = [answerTo(state, "preview"), state.answers.preview];
  if (exact?.value) return exact.value.preview;
  const work = workOf(state, line);
  const text = work[state.translate.column] || work[countingStage(work)] || "";
  const near = last?.request.line.id === line.id ? last.value?.preview : undefined;
  const asked = /** @type {{ text?: string } | undefined} */ (state.asks.preview?.request);
  if (near && asked?.text === text && !state.isGone) return near;
  return {
    name: near?.name ?? null,
    pages: text ? text.split(/￥\n?/) : [],
    problems: near?.problems ?? [],
  };
}

/**
 * @param {State} state
 * @param {string[]} pages
 */
function pageOf({ translate: { page, typed, line, column } }, pages) {
  const isTyping = typed?.key === line?.key && typed?.part === column;
  let left = isTyping ? (typed.caret / (typed.text.length || 1)) * pages.join("").length : 0;
  const atCaret = pages.findIndex((text) => {
    left -= text.length;
    return left <= 0;
  });
  return Math.max(0, Math.min(page ?? atCaret, pages.length - 1));
}

/**
 * @param {State} state
 * @returns {Act}
 */
export function lineVoiceAct(state) {
  const names = answerTo(state, "preview")?.value?.voices ?? [];
  return ["hear", { kind: "voices", cues: names.map((name) => ({ name, kind: "voice" })) }];
}

/**
 * The page after the one that is shown, if the line has one.
 * @param {State} state
 * @param {Line} line
 */
export function nextPage(state, line) {
  const { pages } = layoutOf(state, line);
  const next = pageOf(state, pages) + 1;
  return next < pages.length ? next : null;
}

/**
 * @param {State} state
 * @param {Line} line
 * @param {Scene | undefined} scene
 * @param {string | null} name
 * @param {Child} text
 */
function contentOf({ overview, book }, line, scene, name, text) {
  const speaker = line.fullName ?? line.speaker;
  if (line.kind === "message")
    return textBox(overview.text_box, name ?? (speaker && japanese(speaker)), text);
  if (line.kind === "name") {
    const said = scene?.beat.kind === "page" ? scene.beat.text : undefined;
    return textBox(
      overview.text_box,
      name ?? japanese(line.source),
      said?.pages?.[0] ?? japanese(said?.source),
    );
  }
  if (line.kind !== "option" || scene?.beat.kind !== "menu") {
    return panel(line.kind !== "title" && h("div", "banner", text));
  }
  const choices = scene.beat.options.map(({ id, source, pages }) => {
    const [label, option] = [
      id === line.id ? text : (pages?.[0] ?? japanese(source)),
      byId(book, id ?? "") ?? line,
    ];
    return button(label, ["select", option, true], {
      class: id === line.id ? "choice marked" : "choice",
    });
  });
  return panel(choices);
}

/**
 * @param {State} state
 * @param {Line} line
 */
function excerpt(state, { script, line }) {
  const first = Math.max(1, line - ABOVE);
  const statements = (answerTo(state, "script")?.value?.lines ?? []).slice(first - 1, line + BELOW);
  const rows = statements.map((text, offset) =>
    h(
      "div",
      first + offset === line ? "statement marked" : "statement",
      anchor(String(first + offset), link("script", { script, line: first + offset }), {
        class: "number",
        tabindex: -1,
      }),
      japanese(text),
    ),
  );
  return h("div", "excerpt", rows);
}

/**
 * @param {State} state
 * @param {Line} line
 */
export function preview(state, line) {
  const { overview, translate, unheard } = state;
  const [visit, tried] = [answerTo(state, "scene"), state.answers.preview];
  const details = tried?.request.line.id === line.id ? tried.value : undefined;
  const { name, pages, problems } = layoutOf(state, line);
  const page = pageOf(state, pages);
  const text = pages[page] ?? japanese(line.source);
  // The picture before stays until this line's has come, since most lines share theirs.
  const scene = state.answers.scene?.value?.scene;
  const chapter = scene?.title && (scene.title.pages?.[0] ?? japanese(scene.title.source));
  const shot = {
    shot: stillOf(scene),
    loads: overview.loads,
    title: line.kind === "title" ? text : chapter,
    missing: [...(scene?.missing ?? []), ...unheard],
  };
  const pageButtons = pages.map((_, number) =>
    button(String(number + 1), ["look", { page: number }], {
      "aria-pressed": String(number === page),
    }),
  );
  const doubt = visit?.error ? "No script is known to show this text." : visit?.value?.doubt;
  const { cells, lines } = overview.text_box;
  return h(
    "aside",
    { class: "preview", "aria-label": "The line in its scene" },
    stage(shot, contentOf(state, line, visit?.value?.scene, name, text)),
    h(
      "div",
      "toolbar",
      button("Voice", lineVoiceAct(state), { title: "F4", disabled: !details?.voices.length }),
      button("Play from here", ["playFrom", line], { title: "F9" }),
      h(
        "div",
        { class: "pager", role: "group", "aria-label": "Pages" },
        pages.length > 1
          ? [count(pages.length, "page"), ...pageButtons]
          : `${lines} lines of ${cells} cells`,
      ),
    ),
    h(
      "div",
      "context",
      h(
        "ul",
        { class: "plain", "aria-label": "Problems", "aria-live": "polite" },
        problems.map(({ severity, message }) => remark(severity, prose(message))),
      ),
      cures(state, problems),
      doubt && h("p", "doubt", prose(doubt)),
      details?.reached_by && h("p", "muted", "Reached by ", japanese(details.reached_by)),
    ),
    memory(state, line),
    segments(
      "Below the scene",
      [
        ["script", "In the script"],
        ["history", "History"],
      ],
      translate.pane,
      (pane) => ["look", { pane }],
    ),
    h(
      "div",
      { key: `${translate.pane} ${line.key}`, class: "scrolls pane" },
      translate.pane === "script" ? excerpt(state, line) : lineHistory(state, line),
    ),
  );
}
