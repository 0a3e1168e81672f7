// The frame around the views.

import { link } from "../state/address.js";
import { VIEWS } from "../state/state.js";
import { assetsView } from "./assets.js";
import { buildReport } from "./build.js";
import { changesDialog } from "./changes.js";
import { checksView } from "./checks.js";
import { draftDialog } from "./draft.js";
import { personForm, ROLES, settingsForm, termForm } from "./forms.js";
import { graphView } from "./graph.js";
import { missingTexts } from "./history.js";
import { allShortcuts } from "./keys.js";
import { notices, saveStatus, troublesOf, unsavedTexts } from "./notices.js";
import { playView } from "./play.js";
import { proofreadView } from "./proofread.js";
import { scriptView } from "./script.js";
import { searchView } from "./search.js";
import { teamView } from "./team.js";
import { translateView } from "./translate.js";
import { anchor, button, h, icon, prose } from "./tree.js";

/** @import { Dialog, State, View } from "../state/state.js" */
/** @import { Act } from "../state/acts.js" */
/** @import { Child, Tree } from "./tree.js" */

/** @type {Record<View, [title: string, draw: (state: State) => Tree]>} */
const PAGES = {
  translate: ["Translate", translateView],
  play: ["Play", playView],
  search: ["Search", searchView],
  graph: ["Graph", graphView],
  checks: ["Checks", checksView],
  assets: ["Assets", assetsView],
  script: ["Script", scriptView],
  team: ["Team", teamView],
  proofread: ["Proofread", proofreadView],
};

/** @param {State} state */
function header(state) {
  const { overview, person, view, theme } = state;
  const shown = view === "proofread" ? "play" : view;
  const tabs = VIEWS.map((one) =>
    anchor(PAGES[one][0], link(one), { "aria-current": one === shown && "page" }, [
      "switchTo",
      one,
    ]),
  );
  const needsWork = { disabled: !overview.has_translation };
  const who = person ? `${person.name || "You"} · ${ROLES[person.role]}` : "Who are you?";
  /** @type {() => Act} */
  const switchTheme = () => {
    const isDark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    return ["setTheme", isDark ? "light" : "dark"];
  };
  return h(
    "header",
    "top",
    h(
      "h1",
      { title: overview.game },
      h("img", { src: "page/icon.svg", alt: "Mitama Studio" }),
      h("span", {}, overview.game.split(/[\\/]/).at(-1)),
    ),
    h("nav", { "aria-label": "Views" }, tabs),
    h(
      "div",
      "tools",
      saveStatus(state),
      button(who, ["showDialog", { kind: "person" }], {
        ...needsWork,
        class: person ? "who" : "who asking",
        title: "Your name and role",
      }),
      button("Settings", ["showDialog", { kind: "settings" }], needsWork),
      button("Build game", ["build", "patch", false], needsWork),
      button("Release", ["build", "release", false], needsWork),
      button("◐", ["wake"], { ...icon("Switch theme"), on: { click: switchTheme } }),
      button("?", ["showDialog", { kind: "shortcuts" }], icon("Shortcuts", "F1")),
    ),
  );
}

/**
 * @param {State} state
 * @param {Dialog} dialog
 * @returns {[title: string, content: Child]}
 */
function contentOf(state, dialog) {
  switch (dialog.kind) {
    case "shortcuts":
      return ["Keyboard shortcuts", allShortcuts()];
    case "unsaved":
      return ["Unsaved text", unsavedTexts(state)];
    case "troubles":
      return [
        "Files that cannot be read whole",
        h(
          "ul",
          {},
          troublesOf(state).map((text) => h("li", {}, prose(text))),
        ),
      ];
    case "missing":
      return ["Texts that have gone from the files", missingTexts(state)];
    case "person":
      return ["Who are you?", personForm(state)];
    case "settings":
      return ["Settings", settingsForm(state)];
    case "term":
      return [dialog.old ? "Change a term" : "Add a term", termForm(state, dialog.old)];
    case "changes":
      return changesDialog(state, dialog);
    case "draft":
      return draftDialog(state, dialog.scope);
    case "build":
      return [
        dialog.call === "patch" ? "Build the patched game" : "Make a release",
        buildReport(state, dialog),
      ];
  }
}

/**
 * @param {State} state
 * @param {Dialog} dialog
 */
function modal(state, dialog) {
  const [[title, content], key] = [contentOf(state, dialog), dialog.kind];
  /** @type {Act} */
  const close = ["showDialog", null];
  return h(
    "dialog",
    { key, "aria-label": title, paint: { kind: "modal", key }, on: { cancel: () => close } },
    h("h2", {}, title),
    content,
    button("Close", close, { class: "close" }),
  );
}

/** @param {State} state */
export function app(state) {
  const [title, draw] = PAGES[state.view];
  return h(
    "body",
    { "data-theme": state.theme, paint: { kind: "title", key: `${title} · Mitama Studio` } },
    header(state),
    h("main", { key: state.view }, draw(state)),
    notices(state),
    state.dialog && modal(state, state.dialog),
  );
}
