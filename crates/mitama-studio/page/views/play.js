// The game as a player meets it.

import { go, link, record } from "../address.js";
import {
  button,
  emptiness,
  fill,
  h,
  japanese,
  labelled,
  messageOf,
  options,
  prose,
} from "../dom.js";
import { call, turns } from "../server.js";
import { playScene, playVoices, silence } from "../sound.js";
import { choice, Stage, withReadings } from "../stage.js";
import { Sidebar } from "./sidebar.js";

/** @import { View } from "../address.js" */
/** @import { Child } from "../dom.js" */
/** @import { Beat, Destination, Move, Scene, Visit, Wording } from "../types.js" */

/** @type {Visit | undefined} */
let visit;
/** Which of the pages that a translation has made of one is shown. */
let part = 0;
/** Each move starts where the one before it ends, however fast keys are pressed. */
let moves = Promise.resolve();
const visitTurn = turns();

const stage = new Stage();
const sidebar = new Sidebar(
  (beats) => step({ back: beats }),
  (wording) => both(wording),
);
const language = h(
  "select",
  { onchange: () => setLanguage(language.selectedIndex) },
  ...options([
    ["translation", "Translation"],
    ["original", "Original"],
    ["both", "Both"],
  ]),
);
const sound = h("input", { type: "checkbox", checked: true, onchange: () => sing(["music"]) });
const doubt = h("p", { className: "doubt", hidden: true });
const translateLink = h("a", "button", "Translate this line");
stage.element.onclick = (event) => {
  if (event.target instanceof Element && !event.target.closest(".stage-centre > *")) forward();
};

/** @param {number} index */
function setLanguage(index) {
  language.selectedIndex = index % language.length;
  part = 0;
  draw();
  if (visit) sidebar.show(visit.scene);
}

/**
 * @param {Wording} wording
 * @returns {Child[]}
 */
function both({ source, pages }) {
  const translation = language.value !== "original" && pages?.join("\n");
  if (!translation) return [japanese(source)];
  return [translation, language.value === "both" && h("small", {}, japanese(source))];
}

/** @param {Beat | undefined} beat */
function partsOf(beat) {
  return (beat?.kind === "page" && language.value !== "original" && beat.text.pages) || [];
}

/** @param {Scene} scene */
function idOf({ beat }) {
  return beat.kind === "page"
    ? beat.text.id
    : beat.kind === "menu"
      ? (beat.options[0]?.id ?? null)
      : null;
}

/** @param {Exclude<Beat, { kind: "page" }>} beat */
function panel(beat) {
  const choose = (/** @type {number} */ number) => () => step({ choose: number });
  switch (beat.kind) {
    case "menu":
      return beat.options.map((option, number) => choice(both(option), choose(number)));
    case "battle":
      return [
        h("div", "banner", `Battle against ${beat.party}`),
        choice(["Win"], choose(0)),
        choice(["Lose"], choose(1)),
      ];
    case "roll": {
      const value = h("input", {
        type: "number",
        min: "0",
        max: String(beat.sides - 1),
        required: true,
      });
      value.valueAsNumber = Math.floor(Math.random() * beat.sides);
      const roll = () => value.reportValidity() && step({ choose: value.valueAsNumber });
      value.onkeydown = (event) => event.key === "Enter" && roll();
      const field = labelled(`A roll of the dice, from 0 to ${beat.sides - 1}`, value);
      return [h("div", "banner", field), choice(["Take this roll"], roll)];
    }
    case "ending":
      return [h("div", "banner", "The end"), choice(["Start a new game"], choose(0))];
    case "fault":
      return [h("div", "banner", prose(`The game cannot go on. ${beat.message}`))];
  }
}

function draw() {
  if (!visit) return;
  const { beat, title, script, line } = visit.scene;
  stage.showTitle(title && h("span", {}, ...both(title)));
  if (beat.kind === "page") {
    const original = withReadings(beat.text.source, beat.ruby);
    const translation = partsOf(beat)[part];
    const name =
      (language.value !== "original" && beat.name) || (beat.speaker && japanese(beat.speaker));
    const second = language.value === "both" && translation !== undefined ? original : null;
    stage.showText(name, translation ?? original, second);
  } else {
    stage.showPanel(...panel(beat));
  }
  doubt.hidden = !visit.doubt;
  fill(doubt, [prose(`${visit.doubt}. The stage and the variables are a guess.`)]);
  translateLink.href = link("translate", { script, line, id: idOf(visit.scene) });
}

/** @param {string[]} kinds of cues */
async function sing(kinds) {
  const own = visit;
  if (!sound.checked || !own) return silence();
  const failed = await playScene(own.scene.cues.filter((cue) => kinds.includes(cue.kind)));
  if (own === visit) stage.addMissing(failed);
}

/**
 * @param {Promise<Visit>} request
 * @param {"jump" | "forward" | "back" | "again"} how
 */
async function arrive(request, how) {
  const isLatest = visitTurn();
  const outcome = await request.catch(messageOf);
  if (!isLatest() || !play.element.isConnected) return;
  if (typeof outcome === "string") {
    const retry = visit ? choice(["Go back"], draw) : choice(["Start a new game"], restart);
    return stage.showPanel(emptiness("This cannot be played", outcome), retry);
  }
  visit = outcome;
  const { scene } = visit;
  const last = Math.max(0, partsOf(scene.beat).length - 1);
  part = how === "back" ? last : how === "again" ? Math.min(part, last) : 0;
  const place = { at: `${scene.script}:${scene.line}`, id: idOf(scene), ...scene.bookmark };
  record(link("play", place), how === "forward" || how === "back");
  stage.showPictures(scene, how === "forward");
  draw();
  sidebar.show(scene);
  sing(how === "again" ? ["music"] : ["music", "voice", "effect"]);
}

/** @param {Move} move */
function step(move) {
  moves = moves.then(() => stepNow(move));
}

/** @param {Move} move */
async function stepNow(move) {
  const how = typeof move === "object" && "back" in move ? "back" : "forward";
  if (visit) await arrive(call("step", { from: visit.scene.bookmark, step: move }), how);
}

function forward() {
  moves = moves.then(async () => {
    const beat = visit?.scene.beat;
    if (beat?.kind !== "page") return;
    if (part + 1 >= partsOf(beat).length) return stepNow("next");
    part += 1;
    draw();
  });
}

function backward() {
  moves = moves.then(async () => {
    if (part === 0) return stepNow({ back: 1 });
    part -= 1;
    draw();
  });
}

function restart() {
  go("play", { new: "game" });
}

/** @returns {Destination} */
function here() {
  if (!visit) return "opening";
  const { bookmark, script, line } = visit.scene;
  return { again: { bookmark, id: idOf(visit.scene), target: `${script}:${line}` } };
}

/**
 * @param {URLSearchParams} parameters
 * @returns {Destination}
 */
function destinationOf(parameters) {
  const [start, target, id, finding] = ["start", "at", "id", "finding"].map(
    (key) => parameters.get(key) ?? null,
  );
  if (start && target) {
    const bookmark = {
      start,
      sketch: parameters.get("sketch"),
      route: parameters.get("route") ?? "",
      page: Number(parameters.get("page")) || 0,
      max_steps: Number(parameters.get("max_steps")) || null,
    };
    return { again: { bookmark, id: id ?? null, target } };
  }
  if (id) return { id };
  if (target) return { target };
  if (finding) return { finding: Number(finding) };
  return parameters.has("new") ? "opening" : here();
}

/**
 * Leaves a key to a control that has its own use for it.
 * @param {(key: string) => unknown} action
 */
function outsideControls(action) {
  return (/** @type {string} */ key) => {
    const own =
      key === "Space" || key === "Enter"
        ? "input, select, button, a"
        : "input[type=number], select";
    return !document.activeElement?.matches(own) && action(key);
  };
}

function repeatVoice() {
  playVoices(visit?.scene.cues.filter((cue) => cue.kind === "voice").map((cue) => cue.name) ?? []);
}

const controls = h(
  "div",
  "toolbar",
  button("Back", backward),
  button("Next", forward, { className: "primary" }),
  button("Skip to choice", () => step("skip")),
  button("New game", restart),
  h("label", "check", "Text", language),
  h("label", "check", sound, "Sound"),
  translateLink,
);
// After a click on a button, Space should turn the page, and not press that button again.
controls.onclick = (event) =>
  event.detail > 0 && event.target instanceof HTMLButtonElement && event.target.blur();

/** @type {View} */
export const play = {
  title: "Play",
  element: h(
    "div",
    "play",
    h("div", "theatre", h("div", "screen", stage.element), doubt, controls),
    sidebar.element,
  ),
  show(parameters) {
    if (document.activeElement instanceof HTMLAnchorElement) document.activeElement.blur();
    return arrive(call("visit", destinationOf(parameters)), "jump");
  },
  hide: silence,
  refresh({ loaded, saved, analysed }) {
    if (!loaded && !saved && !(analysed && visit?.doubt)) return;
    moves = moves.then(() => visit && arrive(call("visit", here()), "again"));
  },
  shortcuts: [
    { keys: ["Space", "Enter", "Right"], does: "Go on", run: outsideControls(forward) },
    { keys: ["Left", "Backspace"], does: "Step back", run: outsideControls(backward) },
    { keys: ["S"], does: "Skip to the next choice", run: outsideControls(() => step("skip")) },
    {
      keys: [..."123456789"],
      does: "Choose",
      run: outsideControls((key) =>
        stage.element.querySelectorAll("button")[Number(key) - 1]?.click(),
      ),
    },
    {
      keys: ["L"],
      does: "Switch the language",
      run: outsideControls(() => setLanguage(language.selectedIndex + 1)),
    },
    { keys: ["B"], does: "Read the backlog", run: outsideControls(() => sidebar.open("Backlog")) },
    { keys: ["V", "F4"], does: "Repeat the voice", run: outsideControls(repeatVoice) },
    { keys: ["M"], does: "Turn sound on or off", run: outsideControls(() => sound.click()) },
    {
      keys: ["T", "F9"],
      does: "Translate this line",
      run: outsideControls(() => translateLink.click()),
    },
  ],
};
