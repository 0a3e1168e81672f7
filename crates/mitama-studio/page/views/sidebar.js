// Beside the stage: the backlog, the variables and the route so far.

import { link } from "../address.js";
import { button, emptiness, fill, h, japanese } from "../dom.js";
import { call, turns } from "../server.js";

/** @import { Child } from "../dom.js" */
/** @import { Beat, Scene, Wording } from "../types.js" */

/** As many as the server sends. */
const BACKLOG_BEATS = 200;

export class Sidebar {
  /** @type {Scene | undefined} */
  #scene;
  #open = "Backlog";
  #turn = turns();
  #place = h("h2");
  #tabs = ["Backlog", "Variables", "Route"].map((name) => button(name, () => this.open(name)));
  #body = h("div", { className: "scrolls", tabIndex: 0, role: "region", ariaLabel: "Details" });
  #goBack;
  #word;
  element = h("aside", "sidebar", this.#place, h("div", "segments", ...this.#tabs), this.#body);

  /**
   * @param {(beats: number) => void} goBack
   * @param {(wording: Wording) => Child[]} word shows text in the chosen language
   */
  constructor(goBack, word) {
    this.#goBack = goBack;
    this.#word = word;
  }

  /** @param {string} name */
  open(name) {
    this.#open = name;
    if (this.#scene) this.show(this.#scene);
  }

  /** @param {Scene} scene */
  async show(scene) {
    const isLatest = this.#turn();
    this.#scene = scene;
    this.#place.textContent = `${scene.script}:${scene.line}`;
    for (const tab of this.#tabs) tab.ariaPressed = String(tab.textContent === this.#open);
    if (this.#open !== "Backlog") {
      fill(this.#body, this.#open === "Route" ? route(scene) : variables(scene));
      return;
    }
    const beats = await call("backlog", scene.bookmark).catch(() => []);
    if (!isLatest()) return;
    fill(this.#body, [
      beats.length === 0 &&
        emptiness("Nothing has been read yet", "Click the stage, or press Space."),
      beats.length === BACKLOG_BEATS &&
        h("p", "muted", `These are the last ${BACKLOG_BEATS} pages.`),
      ...beats.map((beat, index) => {
        const entry = button("", () => this.#goBack(beats.length - index), {
          className: "logged",
          title: "Go back here",
          tabIndex: -1,
        });
        return fill(entry, this.#logged(beat));
      }),
    ]);
    this.#body.scrollTop = this.#body.scrollHeight;
  }

  /**
   * @param {Beat} beat
   * @returns {Child[]}
   */
  #logged(beat) {
    if (beat.kind === "menu") return [h("b", "kind", "chose"), ...beat.options.flatMap(this.#word)];
    if (beat.kind !== "page")
      return [h("b", "kind", beat.kind), beat.kind === "battle" && beat.party];
    const { speaker, name, text } = beat;
    const [who] = speaker
      ? this.#word({ id: null, source: speaker, pages: name ? [name] : null })
      : [];
    return [who && h("b", {}, who), ...this.#word(text)];
  }
}

/** @param {Scene} scene */
function variables({ state }) {
  /** @param {[string, Child][]} pairs */
  const table = (pairs) =>
    h(
      "dl",
      "pairs",
      ...pairs.flatMap(([key, value]) => [h("dt", {}, key), h("dd", {}, value || "none")]),
    );
  const set = Object.entries(state.variables);
  const values = set.map(([name, value]) => [
    h("dt", {}, h("a", { href: link("search", { kind: "variable", q: name }) }, name)),
    h("dd", {}, String(value)),
  ]);
  return [
    h("dl", "pairs", ...values.flat()),
    h("p", "muted", set.length > 0 ? "Every other variable is 0." : "Every variable is 0."),
    table([
      ["Background", state.backgrounds.at(-1)],
      ["Characters", Object.values(state.stands).join(", ")],
      ["Music", state.music],
      ["Party", state.party.join(", ")],
    ]),
  ];
}

/** @param {Scene} scene */
function route({ route, bookmark }) {
  const steps = route.map(({ script, line, action, times }) =>
    h(
      "li",
      {},
      japanese(action),
      times > 1 && ` (${times} times)`,
      h("small", {}, `${script}:${line}`),
    ),
  );
  return [
    h("p", {}, `Play began at ${bookmark.sketch ?? bookmark.start}.`),
    steps.length > 0 ? h("ol", "route", ...steps) : h("p", "muted", "Nothing has been chosen yet."),
    bookmark.route && h("p", "muted", "As a route: ", h("code", {}, bookmark.route)),
  ];
}
