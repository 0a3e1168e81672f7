// The pictures and sounds in the archives, with the lines that use each.

import { link } from "../state/address.js";
import { answerTo } from "../state/asking.js";
import { listedAssets, shownAsset } from "../state/explore.js";
import { list } from "./list.js";
import {
  anchor,
  button,
  count,
  emptiness,
  field,
  h,
  labelled,
  menu,
  options,
  prose,
} from "./tree.js";

/** @import { Asset } from "../types.js" */
/** @import { State } from "../state/state.js" */
/** @import { Act } from "../state/acts.js" */

const MOST_USES = 500;

/**
 * @param {State} state
 * @param {Asset} asset
 * @param {boolean} isOriginal
 */
function figure({ media, overview }, { path, kind, edit }, isOriginal) {
  const key = `${isOriginal} ${path}`;
  const whose = edit && h("strong", {}, isOriginal ? "The game's own " : "Yours ");
  const shown =
    kind === "picture"
      ? h("canvas", {
          role: "img",
          "aria-label": path,
          paint: { kind: "asset", key: `${key} ${overview.loads}`, path, isOriginal },
        })
      : h(
          "div",
          "toolbar",
          button("Play", ["hear", { kind: "asset", path, isOriginal }], { class: "primary" }),
          button("Stop", ["hear", { kind: "silence" }]),
        );
  return h(
    "figure",
    { key },
    shown,
    h("figcaption", { class: "muted", role: "status" }, whose, media[key]),
  );
}

/**
 * @param {State} state
 * @param {Asset} asset
 */
function translating({ overview }, { path, is_marked, edit }) {
  const disabled = !overview.has_translation;
  return h(
    "div",
    "toolbar wraps",
    button(
      is_marked ? "It has no text to translate" : "Mark as needing translation",
      ["run", { call: "mark_picture", request: [path, !is_marked] }],
      { disabled },
    ),
    !edit &&
      button("Make a copy to edit", ["run", { call: "copy_picture", request: path }], { disabled }),
  );
}

/**
 * @param {State} state
 * @param {Asset} asset
 */
function details(state, asset) {
  const uses = answerTo(state, "uses")?.value?.hits;
  const links = uses
    ?.slice(0, MOST_USES)
    .map(({ script, line }) => anchor(`${script}:${line}`, link("script", { script, line })));
  return [
    h("h2", {}, asset.path),
    asset.kind !== "other" &&
      h(
        "div",
        "versions",
        figure(state, asset, false),
        asset.edit === "replaced" && figure(state, asset, true),
      ),
    asset.kind === "picture" && asset.edit !== "added" && translating(state, asset),
    uses &&
      h("h3", {}, uses.length > 0 ? `Used by ${count(uses.length, "line")}` : "No script names it"),
    h("div", "uses", links),
    uses &&
      uses.length > MOST_USES &&
      anchor("List them all", link("search", { kind: "asset", q: asset.path })),
  ];
}

/** @param {State} state */
function whyNone({ answers, overview }) {
  const { value, error } = answers.assets ?? {};
  if (!value)
    return error ? emptiness("The files cannot be listed", prose(error)) : emptiness("Loading…");
  const [damage] = overview.damaged_archives;
  if (value.length > 0) return emptiness("No files", "None of them fits what you asked for.");
  if (damage) return emptiness("An archive is damaged", prose(damage));
  return emptiness("No files", "This copy of the game has no pictures or sounds.");
}

/** @param {State} state */
export function assetsView(state) {
  const [{ kind, words }, items, shown] = [state.assets, listedAssets(state), shownAsset(state)];
  const kinds = options([
    ["", "Everything"],
    ["picture", "Pictures"],
    ["sound", "Sounds"],
    ["edited", "Edited"],
    ["marked", "To translate"],
  ]);
  /** @type {(asset: Asset) => Act} */
  const select = ({ path }) => ["showAsset", path, true];
  const files = list(state, {
    name: "files",
    label: "Files",
    items,
    selected: shown ? items.indexOf(shown) : -1,
    row: (asset, index) =>
      h(
        "div",
        { key: String(index), class: "row file" },
        h("span", "place", asset.path),
        asset.is_marked
          ? h(
              "span",
              `badge ${asset.edit ? "good" : "warning"}`,
              asset.edit ? "translated" : "to translate",
            )
          : h("span", asset.edit ? "badge warning" : "badge", asset.edit ?? asset.kind),
      ),
    select,
    open: select,
    empty: whyNone(state),
  });
  const toolbar = h(
    "div",
    "toolbar",
    labelled(
      "Show",
      menu(kind, kinds, (value) => ["filterAssets", { kind: value }]),
    ),
    labelled(
      "Name",
      field("input", words, (text) => ["filterAssets", { words: text }], { type: "search" }),
    ),
  );
  const about = {
    key: shown?.path ?? "",
    class: "details scrolls",
    "aria-label": "The selected file",
  };
  return h(
    "div",
    "assets",
    h("div", "workbench", toolbar, files),
    h("section", about, shown && details(state, shown)),
  );
}
