// The reader's page.

import { theatreView } from "./theatre/theatre.js";
import { button, h, picker, prose } from "./tree.js";

/** @import { Act } from "../state/acts.js" */
/** @import { Reader } from "../state/reader.js" */

const SAMPLE = "The Lighthouse Keeper's Night";

/** @type {(files: File[]) => Act} */
const give = (files) => [
  "give",
  files.map((file) => ({ path: file.webkitRelativePath || file.name, file })),
];

/** @param {string} label */
function patchPicker(label) {
  return picker(label, give, { accept: ".zip,.mitama-patch" });
}

/** @param {Reader} reader */
function welcome({ choice: { patch }, status, refusal }) {
  return h(
    "div",
    { class: "welcome-reader", "aria-busy": String(status === "opening") },
    h("h1", {}, "Mitama Reader"),
    h(
      "p",
      {},
      "Read ",
      h("cite", {}, "Mitama"),
      " or ",
      h("cite", {}, "Tropical Kiss"),
      ", with a translation if you have one. You need your own copy of the game. Nothing leaves this device.",
    ),
    h("div", { role: "alert" }, refusal && h("p", "verdict error", prose(refusal))),
    h(
      "div",
      "drop",
      h(
        "h2",
        { role: "status" },
        status === "opening" ? "Opening the game…" : "Drop the game's folder here",
      ),
      h(
        "div",
        "toolbar",
        picker("Choose the folder", give, { webkitdirectory: true, class: "button primary" }),
        picker("Choose its files", give, { multiple: true }),
      ),
      h("small", {}, "If your browser cannot choose a folder, select all the files in it."),
    ),
    h(
      "div",
      "toolbar",
      patchPicker(patch ? "Choose another translation" : "Add a translation's zip"),
      patch && h("span", {}, patch.name),
    ),
    h(
      "div",
      "toolbar",
      button("Try the sample game", ["trySample"]),
      h("span", "muted", "A two-minute story. Only its opening is translated."),
    ),
    h(
      "small",
      {},
      "The text box, the font and the transitions are our own, and battles are not fought. ",
      button("Licences", ["showLicences"], { class: "link" }),
    ),
  );
}

/** @param {Reader} reader */
function foyer({ notes, play }) {
  const { release, name, language } = play.answers.contents?.value ?? {};
  const spoken = language && ` (${language})`;
  return h(
    "div",
    "foyer",
    notes.length > 0 &&
      h(
        "ul",
        { class: "plain doubt", role: "status" },
        notes.map((note) => h("li", {}, prose(note))),
      ),
    h(
      "div",
      "toolbar",
      (name || release) && h("span", "muted", name ?? `Release ${release}`, spoken),
      patchPicker(release ? "Choose another translation" : "Add a translation's zip"),
      button("Open another game", ["closeGame"]),
    ),
  );
}

/** @param {Reader} reader */
export function readerView(reader) {
  const { status, play, choice } = reader;
  const house = {
    loads: 0,
    name: choice.files === "sample" ? SAMPLE : undefined,
    controls: [],
    foyer: foyer(reader),
  };
  return h(
    "body",
    { class: "reader", "data-theme": "dark" },
    h(
      "main",
      { key: status === "open" ? "theatre" : "welcome" },
      status === "open" ? theatreView(play, house) : welcome(reader),
    ),
  );
}
