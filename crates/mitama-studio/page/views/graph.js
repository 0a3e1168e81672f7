// The story graph, or the inside of one script.

import { go } from "../address.js";
import { button, emptiness, fill, h, labelled, messageOf, options } from "../dom.js";
import { call, studio, turns } from "../server.js";

/** @import { View } from "../address.js" */

const [LEAST_ZOOM, MOST_ZOOM, ZOOM_STEP] = [0.02, 4, 1.3];
const DRAG_PIXELS = 4;

/** @type {SVGSVGElement | undefined} */
let picture;
let zoom = 1;
/** What is drawn, and where it was scrolled to. */
let drawn = { key: "", left: 0, top: 0 };
const graphTurn = turns();

const scriptMenu = h("select", { onchange: () => go("graph", { script: scriptMenu.value }) });
const paper = h("div", { className: "paper", tabIndex: 0, role: "region", ariaLabel: "The graph" });

/**
 * Keeps the point at (x, y) of the window where it is.
 * @param {number} wanted
 */
function zoomTo(wanted, x = innerWidth / 2, y = innerHeight / 2) {
  if (!picture) return;
  const before = picture.getBoundingClientRect();
  zoom = Math.max(LEAST_ZOOM, Math.min(MOST_ZOOM, wanted));
  const { width, height } = picture.viewBox.baseVal;
  picture.style.width = `${width * zoom}px`;
  picture.style.height = `${height * zoom}px`;
  const after = picture.getBoundingClientRect();
  const ratio = after.width / before.width;
  paper.scrollBy(after.x + (x - before.x) * ratio - x, after.y + (y - before.y) * ratio - y);
}

function fittingZoom() {
  const { width = 1, height = 1 } = picture?.viewBox.baseVal ?? {};
  return 0.96 * Math.min(paper.clientWidth / width, paper.clientHeight / height);
}

/** Makes each script's or passage's row a link, and gives a script a bar for its progress. */
function decorate() {
  const tallies = new Map(studio.progress.map((tally) => [tally.script, tally]));
  for (const old of paper.querySelectorAll(".bar")) old.remove();
  for (const name of paper.querySelectorAll("rect.row + text > .name")) {
    const row = name.parentElement?.previousElementSibling;
    if (!(row instanceof SVGRectElement)) continue;
    const line = scriptMenu.value && name.textContent.match(/^lines? (\d+)/)?.[1];
    const script = line ? scriptMenu.value : name.textContent;
    const tally = line ? undefined : tallies.get(script.toLowerCase());
    const open = () =>
      line || !tally
        ? go("play", { at: line ? `${script}:${line}` : script })
        : go("translate", { script });
    const { translated = 0, untranslated = 0, fuzzy = 0 } = tally ?? {};
    const share = translated / (translated + untranslated + fuzzy || 1);
    row.role = "link";
    row.tabIndex = 0;
    row.ariaLabel = tally ? `${script}, ${Math.floor(100 * share)}% translated` : name.textContent;
    row.onclick = open;
    row.onkeydown = (event) => event.key === "Enter" && open();
    if (!tally) continue;
    for (const [part, kind] of [
      [1, "track"],
      [share, "done"],
    ]) {
      const bar = document.createElementNS("http://www.w3.org/2000/svg", "rect");
      const { x, y, width, height } = row;
      const box = {
        x: x.baseVal.value,
        y: y.baseVal.value + height.baseVal.value - 4,
        width: Number(part) * width.baseVal.value,
        height: 4,
      };
      for (const [key, value] of Object.entries({ ...box, class: `bar ${kind}` }))
        bar.setAttribute(key, String(value));
      row.parentElement?.append(bar);
    }
  }
}

/** @param {string} script */
async function load(script) {
  const isLatest = graphTurn();
  const names = studio.progress
    .flatMap((tally) => tally.script ?? [])
    .filter((name) => !name.includes("."));
  fill(
    scriptMenu,
    options([
      ["", "The whole story"],
      ...names.map((name) => /** @type {[string, string]} */ ([name, name])),
    ]),
  );
  scriptMenu.value = script;
  const key = `${script} ${studio.overview.loads}`;
  if (key !== drawn.key) {
    const isSameScript = drawn.key.startsWith(`${script} `);
    if (!isSameScript) fill(paper, [emptiness("Drawing the graph…")]);
    const outcome = await call("graph", script || null).then(parse, (error) =>
      emptiness("The graph cannot be drawn", messageOf(error)),
    );
    if (!isLatest()) return;
    picture = outcome instanceof SVGSVGElement ? outcome : undefined;
    fill(paper, [outcome]);
    zoomTo(isSameScript ? zoom : Math.max(0.9, Math.min(1.6, fittingZoom())));
    const first = paper.querySelector("g rect.row")?.getBoundingClientRect();
    const left = paper.scrollLeft + (first ? first.x + first.width / 2 - innerWidth / 2 : 0);
    drawn = isSameScript ? { ...drawn, key } : { key, left, top: 0 };
  }
  paper.scrollTo(drawn.left, drawn.top);
  decorate();
}

/** @param {string} svg */
function parse(svg) {
  return new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
}

paper.onscroll = () => Object.assign(drawn, { left: paper.scrollLeft, top: paper.scrollTop });
paper.onwheel = (event) => {
  if (!event.ctrlKey) return;
  event.preventDefault();
  zoomTo(zoom * ZOOM_STEP ** -Math.sign(event.deltaY), event.clientX, event.clientY);
};
paper.onpointerdown = (start) => {
  paper.onpointermove = (event) => {
    if (event.buttons !== 1 || Math.hypot(event.x - start.x, event.y - start.y) < DRAG_PIXELS)
      return;
    // With the pointer captured, the end of the drag is no click on a row.
    paper.setPointerCapture(event.pointerId);
    paper.scrollBy(-event.movementX, -event.movementY);
  };
};

const zoomIn = () => zoomTo(zoom * ZOOM_STEP);
const zoomOut = () => zoomTo(zoom / ZOOM_STEP);
const toolbar = h(
  "div",
  "toolbar",
  labelled("Graph of", scriptMenu),
  button("−", zoomOut, { className: "icon", ariaLabel: "Zoom out" }),
  button("+", zoomIn, { className: "icon", ariaLabel: "Zoom in" }),
  button("Fit", () => zoomTo(fittingZoom())),
  h(
    "span",
    "muted hint",
    "Click a box to go there. A bar shows how much of a script is translated.",
  ),
);

/** @type {View} */
export const graph = {
  title: "Graph",
  element: h("div", "column", toolbar, paper),
  show: (parameters) => load(parameters.get("script") ?? ""),
  refresh: ({ loaded, saved }) => (loaded || saved) && load(scriptMenu.value),
  shortcuts: [
    { keys: ["+", "=", "Shift++"], does: "Zoom in, as Ctrl and the wheel do", run: zoomIn },
    { keys: ["-"], does: "Zoom out", run: zoomOut },
  ],
};
