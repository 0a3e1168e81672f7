// The list of lines, with the selected one's fields and scene.

import { go, link, record } from "../address.js";
import { button, count, emptiness, fill, h, labelled, options } from "../dom.js";
import { columnOf, follow, keyOf, listeners, STAGES, save, workOf } from "../edits.js";
import { List } from "../list.js";
import { call, studio, turns } from "../server.js";
import { silence } from "../sound.js";
import { applyAct, takeAct } from "../undo.js";
import { Editor } from "./editor.js";
import { fetchLines, keepLine, lineRow, lines } from "./lines.js";
import { ScenePreview } from "./preview.js";
import { welcome } from "./welcome.js";

/** @import { View } from "../address.js" */
/** @import { Pin } from "../edits.js" */
/** @import { Filter, Line, Position, Progress, Scope } from "../types.js" */

/** @type {[Filter, string, string][]} with its label, and what it means that it lists nothing */
const FILTERS = [
  ["all", "All lines", "There is no text here."],
  ["untranslated", "Untranslated", "Every line here has a translation."],
  ["fuzzy", "Needs work (fuzzy)", "No line here is marked as needing work."],
  ["stale", "Stale", "No line here has changed since it was translated."],
  ["flagged", "Flagged", "No line here has a problem or needs work."],
];

/** @type {string[]} the list stays as it is while its lines are worked on */
let ids = [];
let index = -1;
/** @type {(Line & Pin) | undefined} */
let selected;
/** The selected line is gone from the game, though its id may be another's now. */
let isLost = false;
/** What the preview was last asked for. */
let previewed = "";
let offered = "";
/** @type {Progress[] | undefined} */
let scopesMadeFrom;
/** The translation's field gets the focus as soon as it is there. */
let wantsFocus = false;
const listTurn = turns();
const selectTurn = turns();

/** Its values are `game`, `names`, or a script's name after a colon. */
const scopeMenu = h("select", { onchange: () => relist(true) });
const filterMenu = h(
  "select",
  { onchange: () => relist(true) },
  ...options(FILTERS.map(([value, label]) => [value, label])),
);
const meter = h("progress", { ariaLabel: "Progress" });
const tally = h("span", "muted");
const list = new List({
  label: "Lines",
  rowHeight: 52,
  makeRow: (row) => lineRow(lines.get(ids[row] ?? ""), scopeMenu.value === "game"),
  select: (row) => select(ids[row], true),
  activate: (row) => select(ids[row], true).then(() => editor.text.focus()),
  drawn: (first, end) => fetchLines(ids.slice(first, end)).then((any) => any && list.draw()),
});
const nothing = h("div");
const editor = new Editor();
const desk = h("div", "desk");
const preview = new ScenePreview((id) => select(id, true));

function fillScopes() {
  const chosen = scopeMenu.value;
  const scripts = studio.progress.filter((one) => one.characters > 0);
  // Laying out hundreds of options anew would hold up the scene.
  if (scopesMadeFrom !== studio.progress) {
    scopesMadeFrom = studio.progress;
    /** @type {[string, string][]} */
    const pairs = scripts.map(({ script, translated, untranslated, fuzzy }) => {
      const percent = Math.floor((100 * translated) / (translated + untranslated + fuzzy));
      return [`:${script}`, `${script} · ${percent}%`];
    });
    fill(scopeMenu, options([["game", "Whole game"], ["names", "Speakers' names"], ...pairs]));
  }
  scopeMenu.value = chosen;
  scopeMenu.value ||= scripts[0] ? `:${scripts[0].script}` : "game";

  const own = scripts.filter(({ script }) => !chosen.startsWith(":") || chosen === `:${script}`);
  const done = own.reduce((sum, one) => sum + one.translated, 0);
  const all = own.reduce((sum, one) => sum + one.untranslated + one.fuzzy, done);
  Object.assign(meter, { max: all || 1, value: done, hidden: chosen === "names" });
  const figures = `${done.toLocaleString("en")} of ${count(all, "line")}`;
  tally.textContent = chosen === "names" ? "" : figures;
}

/** @param {Filter} filter */
function listIds(filter) {
  const { value } = scopeMenu;
  /** @type {Scope} */
  const scope = value === "game" || value === "names" ? value : { script: value.slice(1) };
  return call("list", { scope, filter });
}

/**
 * @param {boolean} isStep the user asked for it
 * @param {string} [id] to select, even if the filter leaves it out
 */
async function relist(isStep, id) {
  const isLatest = listTurn();
  const stays = id !== undefined && id === selected?.id;
  const [filter, , none] = FILTERS[filterMenu.selectedIndex] ?? ["all", "", ""];
  const found = await listIds(filter).catch(() => ids);
  if (!isLatest()) return;
  ids = found;
  fillScopes();
  fill(nothing, [ids.length === 0 && emptiness("Nothing to list", none)]);
  list.setLength(ids.length);
  const kept = ids.find((other) => other === selected?.id);
  await select((stays ? selected?.id : id) ?? kept ?? ids[0] ?? selected?.id, isStep);
}

/**
 * @param {string | undefined} id
 * @param {boolean} isStep
 */
async function select(id, isStep) {
  if (!id) return;
  const isLatest = selectTurn();
  const row = ids.indexOf(id);
  if (row >= 0) index = row;
  list.setSelected(row);
  // Without a wait, the very next keystroke already goes to the new line.
  if (!lines.has(id)) await fetchLines([id]);
  const line = id === selected?.id && !isLost ? selected : lines.get(id);
  if (!line || !isLatest()) return;
  if (id !== selected?.id) save();
  const isStandIn = isLost && !isStep;
  selected = line;
  isLost = false;
  previewed = "";
  const scope = scopeMenu.value.startsWith(":") ? null : scopeMenu.value;
  const filter = filterMenu.selectedIndex > 0 ? filterMenu.value : null;
  const address = link("translate", {
    script: line.script,
    line: line.line,
    id,
    in: scope,
    filter,
  });
  if (translate.element.isConnected) record(address, isStep);
  preview.showScene(line);
  redraw();
  if (isStandIn) editor.showAsStandIn();
  await update();
}

async function update() {
  if (!selected) return;
  const { id, speaker_id } = selected;
  if (await fetchLines(speaker_id ? [id, speaker_id] : [id])) redraw();
}

function redraw() {
  const { has_translation, can_continue } = studio.overview;
  const offer = `${has_translation} ${can_continue} ${Boolean(selected)}`;
  if (offer !== offered) fill(desk, [has_translation ? selected && editor.element : welcome()]);
  offered = offer;
  list.draw();
  if (!selected) return;
  // In a script that has changed, the same id may be another line's.
  const latest = lines.get(selected.id);
  if (latest?.stamp === selected.stamp) selected = { ...latest, known: selected.known };
  editor.show(selected, lines.get(selected.speaker_id ?? ""));
  if (wantsFocus && editor.text.isConnected) {
    editor.text.focus();
    wantsFocus = false;
  }
  const work = workOf(selected);
  const text = work[editor.column] ?? work[columnOf(selected)] ?? "";
  const state = JSON.stringify([text, selected.name, selected.problems]);
  const isTyping = previewed !== "" && document.activeElement === editor.text;
  const caret = isTyping ? editor.text.selectionEnd / (text.length || 1) : undefined;
  if (state !== previewed) preview.showText(selected, text, caret);
  previewed = state;
}

/**
 * Shows a line by its id or, if the game no longer has that, by its place.
 * @param {string | null | undefined} id
 * @param {Position | undefined} position
 */
async function reveal(id, position) {
  if (id) await fetchLines([id]);
  const nearest = () => position && call("nearest", position).catch(() => null);
  const found = id && lines.has(id) ? id : await nearest();
  if (found) await fetchLines([found]);
  const line = lines.get(found ?? "");
  const home = line?.kind === "name" ? "names" : `:${line?.script}`;
  if (line && (scopeMenu.value !== "game" || home === "names")) scopeMenu.value = home;
  await relist(false, line?.id);
}

/** @param {number} by */
async function move(by) {
  const isListed = ids[index] === selected?.id;
  const id = ids[isListed || by < 0 ? index + by : Math.max(index, 0)];
  if (id) return select(id, true);
  // At the end of a script, go on with the next.
  const { value } = scopeMenu.options[scopeMenu.selectedIndex + by] ?? {};
  if (!value?.startsWith(":") || !scopeMenu.value.startsWith(":")) return;
  scopeMenu.value = value;
  await relist(true);
  if (by < 0) await select(ids.at(-1), false);
}

async function nextUntranslated() {
  await save();
  const left = new Set(await listIds("untranslated"));
  const ahead = [...ids.slice(index + 1), ...ids.slice(0, index)];
  await select(
    ahead.find((id) => left.has(id)),
    true,
  );
}

/** @param {"undo" | "redo"} direction */
async function revert(direction) {
  const act = takeAct(direction);
  if (!act) return;
  const followed = await Promise.all([follow(act.line), follow(act.shownWith)]).catch(() => null);
  // With the program stopped, the lines stay as the page knows them.
  const [line, shownWith] = followed ?? [act.line, act.shownWith].map(({ id }) => lines.get(id));
  if (line) applyAct(line.id === selected?.id ? selected : (lines.get(line.id) ?? line), act);
  if (shownWith && shownWith.id !== selected?.id) await reveal(shownWith.id, undefined);
  const stage = STAGES.find((column) => column in act.after);
  if (stage && line?.id === selected?.id) editor.typeIn(stage);
}

/**
 * Stays on the selected line, wherever it is now. If it is gone, typing must not go on in another.
 * @returns {Promise<void>}
 */
async function revealSelected() {
  const line = selected;
  const moved = line && (await follow(line).catch(() => line));
  if (line && selected && keyOf(selected) !== keyOf(line)) return revealSelected();
  if (moved) {
    keepLine(moved);
    selected = moved;
  } else if (line) {
    isLost = true;
    wantsFocus = false;
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  }
  await reveal(moved?.id, line);
}

/**
 * For keys that mean something else outside the translation's own field.
 * @param {() => unknown} action
 */
function inText(action) {
  return () => document.activeElement === editor.text && action();
}

/** @param {(line: Line) => unknown} action */
function ifEditable(action) {
  return () => selected && studio.overview.has_translation && action(selected);
}

listeners.stored.push((line, work) => {
  if (selected && keyOf(selected) === keyOf(line)) selected = { ...selected, work };
});
listeners.changed.push(() => translate.element.isConnected && redraw());

const toolbar = h(
  "div",
  "toolbar",
  labelled("Script", scopeMenu),
  labelled("Show", filterMenu),
  h("div", "meter", tally, meter),
  button("↶", () => revert("undo"), {
    className: "icon",
    ariaLabel: "Undo",
    title: "Undo (Ctrl+Z)",
  }),
  button("↷", () => revert("redo"), {
    className: "icon",
    ariaLabel: "Redo",
    title: "Redo (Ctrl+Y)",
  }),
);

/** @type {View} */
export const translate = {
  title: "Translate",
  element: h(
    "div",
    "translate",
    h("div", "workbench", toolbar, h("div", "listing", list.element, nothing), desk),
    preview.element,
  ),
  async show(parameters) {
    wantsFocus = true;
    const [id, script] = [parameters.get("id"), parameters.get("script")];
    fillScopes();
    if (id || script) {
      scopeMenu.value = parameters.get("in") ?? `:${script}`;
      filterMenu.value = parameters.get("filter") ?? "all";
      await reveal(id, script ? { script, line: Number(parameters.get("line")) || 0 } : undefined);
    } else {
      await revealSelected();
    }
    redraw();
  },
  hide: silence,
  async refresh({ loaded, saved, analysed }) {
    if (loaded || saved) fillScopes();
    if (loaded) await revealSelected();
    else if (selected && ((analysed && preview.isSketch) || saved)) preview.showScene(selected);
    if (loaded || saved) await update();
    if (loaded || saved) redraw();
  },
  shortcuts: [
    { keys: ["Enter"], does: "Go to the next line", run: inText(() => move(1)) },
    { keys: ["Shift+Enter"], does: "Break the line", run: () => false },
    { keys: ["Ctrl+Enter"], does: "Go to the next untranslated line", run: nextUntranslated },
    {
      keys: ["Alt+Up", "Alt+Down"],
      does: "Go up or down a line",
      run: (key) => move(key === "Alt+Up" ? -1 : 1),
    },
    {
      keys: ["F2"],
      does: "Copy the source",
      run: ifEditable((line) => editor.set(editor.column, line.source)),
    },
    { keys: ["F4"], does: "Play the voice", run: () => preview.playVoice() },
    {
      keys: ["F8"],
      does: "Mark as needing work, or unmark",
      run: ifEditable((line) => editor.set("fuzzy", !workOf(line).fuzzy)),
    },
    {
      keys: ["F9"],
      does: "Play from this line",
      run: () => selected && go("play", { id: selected.id }),
    },
    { keys: ["Ctrl+Z"], does: "Undo", run: () => revert("undo") },
    { keys: ["Ctrl+Y", "Ctrl+Shift+Z"], does: "Redo", run: () => revert("redo") },
  ],
};
