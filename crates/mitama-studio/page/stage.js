// The game's screen: the picture, the text box and menus.

import { button, fill, h, japanese } from "./dom.js";
import { media, studio, turns } from "./server.js";

/** @import { Child } from "./dom.js" */
/** @import { Reading, Scene } from "./types.js" */

const [WIDTH, HEIGHT] = [640, 480];
const CACHED_PICTURES = 24;
const CUT_MILLISECONDS = 450;

/** How the new picture comes in over the old. Any other transition is a cross-fade. */
const TRANSITIONS = new Map([
  ["wipe", { clipPath: ["inset(0 100% 0 0)", "inset(0)"] }],
  ["wipe-2", { clipPath: ["inset(0 0 0 100%)", "inset(0)"] }],
  ["vertical", { clipPath: ["inset(0 0 100% 0)", "inset(0)"] }],
  ["circle", { clipPath: ["circle(0%)", "circle(72%)"] }],
  ["circle-2", { clipPath: ["circle(0% at 50% 100%)", "circle(105% at 50% 100%)"] }],
]);

/** @type {Map<string, Promise<ImageBitmap>>} */
const pictures = new Map();

/**
 * @param {Scene} scene
 * @param {number} cut
 */
function picture({ bookmark, cuts }, cut) {
  const key = `${studio.overview.loads} ${cuts[cut]?.key}`;
  const load = async () =>
    createImageBitmap(await (await media("picture", { bookmark, cut })).blob());
  const found = pictures.get(key) ?? load();
  pictures.delete(key);
  pictures.set(key, found);
  found.catch(() => pictures.delete(key));
  for (const oldest of [...pictures.keys()].slice(0, -CACHED_PICTURES)) pictures.delete(oldest);
  return found;
}

/**
 * The game's own text, with its readings. Their places are counted in bytes of UTF-8.
 * @param {string} text
 * @param {Reading[]} readings
 */
export function withReadings(text, readings) {
  const bytes = new TextEncoder().encode(text);
  /** @type {Child[]} */
  const parts = [];
  let done = 0;
  for (const { text: base, reading, start } of readings) {
    const at = new TextDecoder().decode(bytes.subarray(0, start)).length;
    parts.push(text.slice(done, at), h("ruby", {}, base, h("rt", {}, reading)));
    done = at + base.length;
  }
  return japanese(...parts, text.slice(done));
}

export class Stage {
  #back = h("canvas", { width: WIDTH, height: HEIGHT });
  #front = h("canvas", { width: WIDTH, height: HEIGHT, role: "img", ariaLabel: "The stage" });
  #title = h("div", "stage-title");
  #missing = h("ul", "stage-missing");
  #centre = h("div", "stage-centre");
  #box = h("div", { className: "text-box", hidden: true });
  #pictureTurn = turns();
  element = h(
    "div",
    "stage",
    this.#back,
    this.#front,
    this.#title,
    this.#missing,
    this.#centre,
    this.#box,
  );

  /**
   * @param {Scene | null} scene
   * @param {boolean} isAnimated
   */
  async showPictures(scene, isAnimated) {
    const isLatest = this.#pictureTurn();
    fill(this.#missing, []);
    for (const animation of this.#front.getAnimations()) animation.finish();
    if (!scene) return this.#front.getContext("2d")?.fillRect(0, 0, WIDTH, HEIGHT);
    this.addMissing(scene.missing);
    const moves = isAnimated && !matchMedia("(prefers-reduced-motion)").matches;
    if (moves && scene.shakes) {
      const translate = ["0", "-1.5% 1%", "1.5% -1%", "-1% -1%", "1% 1%", "0"];
      this.element.animate({ translate }, CUT_MILLISECONDS);
    }
    for (const [cut, { transition }] of [...scene.cuts.entries()].slice(moves ? 0 : -1)) {
      const bitmap = await picture(scene, cut).catch(() => null);
      if (!bitmap || !isLatest()) return;
      this.#back.getContext("2d")?.drawImage(this.#front, 0, 0);
      this.#front.getContext("2d")?.drawImage(bitmap, 0, 0);
      if (!moves || !transition) continue;
      const frames = TRANSITIONS.get(transition) ?? { opacity: [0, 1] };
      await this.#front.animate(frames, CUT_MILLISECONDS).finished;
    }
  }

  /** @param {string[]} names of what cannot be shown or played */
  addMissing(names) {
    const title = "Missing from this copy of the game, or in an unknown format";
    this.#missing.append(...[...new Set(names)].map((name) => h("li", { title }, name)));
  }

  /** @param {Child} title */
  showTitle(title) {
    fill(this.#title, [title]);
  }

  /**
   * @param {Child} speaker
   * @param {Child[]} texts one above another
   */
  showText(speaker, ...texts) {
    const { cells, lines } = studio.overview.text_box;
    this.#box.style.setProperty("--cells", String(cells));
    this.#box.style.setProperty("--lines", String(lines));
    const pages = texts.map((text) => text !== null && h("div", "page", text));
    fill(this.#box, [speaker && h("div", "speaker", speaker), ...pages]).hidden = false;
    fill(this.#centre, []);
    this.#measureFont();
  }

  /** @param {Child[]} content stands in the middle, in place of the text box */
  showPanel(...content) {
    this.#box.hidden = true;
    fill(this.#centre, content);
  }

  /** A cell is half as wide as it is high in a Japanese font, but wider in the others. */
  #measureFont() {
    const context = this.#back.getContext("2d");
    if (!context || !this.#box.isConnected || this.#box.style.getPropertyValue("--cell")) return;
    context.font = `100px ${getComputedStyle(this.#box).fontFamily}`;
    this.#box.style.setProperty("--cell", String(context.measureText("0").width / 100));
  }
}

/**
 * @param {Child[]} label
 * @param {() => unknown} choose
 * @param {boolean} isMarked
 */
export function choice(label, choose, isMarked = false) {
  return fill(button("", choose, { className: isMarked ? "choice marked" : "choice" }), label);
}
