// The frame around the views.

import { current, go, link } from "./address.js";
import { button, fill, h } from "./dom.js";
import { adoptOrphans, save } from "./edits.js";
import { notices, saveStatus } from "./notices.js";
import { build } from "./report.js";
import { call, keepPolling, studio } from "./server.js";
import { handleKey, showShortcuts } from "./shortcuts.js";
import { assets } from "./views/assets.js";
import { checks } from "./views/checks.js";
import { graph } from "./views/graph.js";
import { play } from "./views/play.js";
import { search } from "./views/search.js";
import { translate } from "./views/translate.js";

/** @import { View } from "./address.js" */
/** @import { Shortcut } from "./shortcuts.js" */

/** @type {Map<string, View>} */
const views = new Map(Object.entries({ translate, play, search, graph, checks, assets }));
const names = [...views.keys()];
const tabs = new Map(
  [...views].map(([name, { title }]) => [name, h("a", { href: link(name) }, title)]),
);
const main = h("main");
/** @type {View | undefined} */
let shown;

/** @type {Shortcut[]} */
const everywhere = [
  { keys: names.map((_, index) => `Alt+${index + 1}`), does: "Switch views", run: switchView },
  { keys: ["Ctrl+K"], does: "Search", run: () => go("search") },
  { keys: ["Ctrl+S"], does: "Save now, although it happens by itself", run: save },
  { keys: ["F1"], does: "Show these shortcuts", run: help },
];

/** @param {string} key */
function switchView(key) {
  // On a Mac, Alt and a digit types a character.
  if (navigator.platform.startsWith("Mac") && document.activeElement?.matches("input, textarea")) {
    return false;
  }
  go(names[Number(key.at(-1)) - 1] ?? "translate");
}

function help() {
  /** @type {[string, Shortcut[]][]} */
  const groups = [...views.values()].map(({ title, shortcuts = [] }) => [title, shortcuts]);
  groups.push(["Everywhere", everywhere]);
  showShortcuts(groups.filter(([, shortcuts]) => shortcuts.length > 0));
}

function route() {
  const { view: named, parameters } = current();
  const name = views.has(named) ? named : "translate";
  const view = views.get(name) ?? translate;
  if (view !== shown) {
    shown?.hide?.();
    fill(main, [view.element]);
    for (const [other, tab] of tabs) tab.ariaCurrent = other === name ? "page" : null;
    document.title = `${view.title} · Mitama Studio`;
    shown = view;
  }
  view.show(parameters);
}

/** @param {string | null} chosen */
function setTheme(chosen) {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  document.documentElement.dataset.theme = chosen ?? system;
}

function switchTheme() {
  const other = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  setTheme(other);
  localStorage.setItem("theme", other);
}

const shipping = [
  button("Build game", () =>
    build("Build the patched game", "patch", "Copy them over a copy of the game to play it."),
  ),
  button("Release", () =>
    build("Make a release", "release", "Hand it to players: it has none of the game's own text."),
  ),
];

function enableShipping() {
  for (const one of shipping) one.disabled = !studio.overview.has_translation;
}

setTheme(localStorage.getItem("theme"));
const { game } = studio.overview;
const brand = h(
  "h1",
  { title: game },
  h("img", { src: "page/icon.svg", alt: "Mitama Studio" }),
  h("span", {}, game.split(/[\\/]/).at(-1)),
);
const header = h(
  "header",
  "top",
  brand,
  h("nav", { ariaLabel: "Views" }, ...tabs.values()),
  saveStatus,
  ...shipping,
  button("◐", switchTheme, { className: "icon", ariaLabel: "Switch theme", title: "Switch theme" }),
  button("?", help, { className: "icon", ariaLabel: "Shortcuts", title: "Shortcuts (F1)" }),
);
fill(document.body, [header, notices, main]);
enableShipping();

studio.progress = await call("progress", null);
studio.listeners.push(enableShipping, (news) => shown?.refresh(news));
addEventListener("hashchange", route);
addEventListener("keydown", (event) =>
  handleKey(event, [...(shown?.shortcuts ?? []), ...everywhere]),
);
route();
adoptOrphans();
keepPolling();
