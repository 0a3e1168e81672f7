// The pictures and sounds in the archives, with the lines that use each.

import { link, record } from "../address.js";
import { button, count, emptiness, fill, h, labelled, messageOf, options } from "../dom.js";
import { List } from "../list.js";
import { call, media, turns } from "../server.js";
import { Channel } from "../sound.js";

/** @import { View } from "../address.js" */
/** @import { Asset } from "../types.js" */

const MOST_USES = 500;

/** @type {(Asset & { index: number })[]} */
let all = [];
let listed = all;
let chosen = "";
const channel = new Channel();
const assetTurn = turns();

const kind = h(
  "select",
  {},
  ...options([
    ["", "Everything"],
    ["picture", "Pictures"],
    ["sound", "Sounds"],
  ]),
);
const words = h("input", { type: "search" });
const nothing = h("div");
const details = h("section", { className: "details scrolls", ariaLabel: "The selected file" });
const list = new List({
  label: "Files",
  rowHeight: 32,
  makeRow: (index) =>
    h(
      "div",
      "row file",
      h("span", "place", listed[index]?.path),
      h("span", "badge", listed[index]?.kind),
    ),
  select: (index) => choose(listed[index]?.path ?? "", true),
  activate: (index) => {
    list.element.focus();
    choose(listed[index]?.path ?? "", true);
  },
});

function filter() {
  const wanted = words.value.trim().toLowerCase();
  listed = all.filter(
    (asset) => asset.kind.startsWith(kind.value) && asset.path.toLowerCase().includes(wanted),
  );
  const cause =
    all.length > 0 ? "No name has that in it." : "This copy of the game has no pictures or sounds.";
  fill(nothing, [listed.length === 0 && emptiness("No files", cause)]);
  list.setLength(listed.length);
  list.setSelected(listed.findIndex((asset) => asset.path === chosen));
}

/** @param {number} index */
async function picture(index) {
  const bitmap = await createImageBitmap(await (await media("asset", index)).blob());
  const { width, height } = bitmap;
  const canvas = h("canvas", { width, height, role: "img", ariaLabel: chosen });
  canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
  return h("figure", {}, canvas, h("figcaption", "muted", `${width} × ${height}`));
}

/**
 * @param {number} index
 * @param {boolean} playsNow
 */
function player(index, playsNow) {
  const status = h("span", { className: "muted", role: "status" });
  const play = async () => {
    const length = channel.play(media("asset", index));
    status.textContent = await length.then((seconds) => `${seconds.toFixed(1)} seconds`, messageOf);
  };
  if (playsNow) play();
  return h(
    "div",
    "toolbar",
    button("Play", play, { className: "primary" }),
    button("Stop", () => channel.stop()),
    status,
  );
}

/**
 * @param {string} path
 * @param {boolean} isStep
 */
async function choose(path, isStep) {
  const isLatest = assetTurn();
  const asset =
    all.find((other) => other.path === path) ??
    listed.find((other) => other.kind === "picture") ??
    listed[0];
  channel.stop();
  if (!asset) return fill(details, []);
  chosen = asset.path;
  record(link("assets", { file: chosen }), isStep);
  list.setSelected(listed.indexOf(asset));
  const failure = (/** @type {unknown} */ error) =>
    emptiness("It cannot be shown", messageOf(error));
  const [shown, found] = await Promise.all([
    asset.kind === "picture"
      ? picture(asset.index).catch(failure)
      : asset.kind === "sound" && player(asset.index, isStep),
    call("find", { asset: asset.path }).catch(() => null),
  ]);
  if (!isLatest()) return;
  const places = found?.hits.map(({ script, line }) => `${script}:${line}`) ?? [];
  const everyUse = link("search", { kind: "asset", q: asset.path });
  fill(details, [
    h("h2", {}, asset.path),
    shown,
    h(
      "h3",
      {},
      places.length > 0 ? `Used by ${count(places.length, "line")}` : "No script names it",
    ),
    h(
      "div",
      "uses",
      ...places.slice(0, MOST_USES).map((at) => h("a", { href: link("play", { at }) }, at)),
    ),
    places.length > MOST_USES && h("a", { href: everyUse }, "List them all"),
  ]);
}

/** @param {string} path */
async function load(path) {
  const found = await call("assets", null).catch(() => []);
  all = found.map((asset, index) => ({ ...asset, index }));
  filter();
  if (assets.element.isConnected) await choose(path, false);
}

const toolbar = h(
  "div",
  { className: "toolbar", oninput: filter },
  labelled("Show", kind),
  labelled("Name", words),
);

/** @type {View} */
export const assets = {
  title: "Assets",
  element: h(
    "div",
    "assets",
    h("div", "workbench", toolbar, h("div", "listing", list.element, nothing)),
    details,
  ),
  show: (parameters) => load(parameters.get("file") ?? chosen),
  hide: () => channel.stop(),
  refresh: ({ loaded }) => loaded && load(chosen),
};
