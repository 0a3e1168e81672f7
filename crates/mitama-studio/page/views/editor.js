// The fields for one line.

import { button, fill, h, japanese, labelled } from "../dom.js";
import { draftOf } from "../edits.js";
import { edit } from "../undo.js";

/** @import { Draft, Line } from "../types.js" */

/** @type {Record<string, string>} */
const KINDS = { option: "Option", title: "Title", battle: "Battle text", name: "Speaker's name" };

export class Editor {
  /** @type {Line | undefined} */
  #line;
  /** @type {Line | undefined} */
  #speaker;
  /** @type {EventTarget | null} the field in which an input method is at work */
  #composing = null;
  #heading = h("div", "editor-heading");
  #source = h("div", { className: "source", lang: "ja" });
  #outdated = h("div", "outdated");
  // With no language, the browser picks letter forms and a spelling checker for the user's own.
  text = h("textarea", { rows: 3, lang: "", dir: "auto", spellcheck: true });
  #name = h("input", { lang: "" });
  #notes = h("textarea", { rows: 1, lang: "" });
  #fuzzy = h("input", { type: "checkbox" });
  #nameField = labelled("Speaker's name, on every line", this.#name);
  #extras = h(
    "div",
    "toolbar",
    this.#nameField,
    labelled("Note", this.#notes),
    h("label", "check", this.#fuzzy, "Needs work"),
  );
  element = h(
    "section",
    { className: "editor", ariaLabel: "The selected line" },
    this.#heading,
    this.#source,
    this.#outdated,
    labelled("Translation", this.text),
    this.#extras,
  );

  constructor() {
    const typed = { isTyped: true };
    this.text.oninput = () => this.set("text", this.text.value || null, typed);
    this.#notes.oninput = () => this.set("notes", this.#notes.value, typed);
    this.#fuzzy.onchange = () => this.set("fuzzy", this.#fuzzy.checked);
    this.#name.oninput = () => {
      const how = { ...typed, shownWith: this.#line?.id };
      if (this.#speaker) edit(this.#speaker, "text", this.#name.value || null, how);
    };
    this.element.addEventListener("compositionstart", (event) => {
      this.#composing = event.target;
    });
    this.element.addEventListener("compositionend", () => {
      this.#composing = null;
    });
  }

  /**
   * @template {keyof Draft} Part
   * @param {Part} part
   * @param {Draft[Part]} value
   * @param {{ isTyped?: boolean }} how
   */
  set(part, value, how = {}) {
    if (this.#line) edit(this.#line, part, value, how);
  }

  /**
   * @param {Line} line
   * @param {Line | undefined} speaker the line for its speaker's name
   */
  show(line, speaker) {
    const isAnother = line.id !== this.#line?.id;
    this.#line = line;
    this.#speaker = speaker;
    const draft = draftOf(line);
    this.#put(this.text, draft.text ?? "", isAnother);
    this.#put(this.#notes, draft.notes, isAnother);
    this.#put(this.#name, (speaker && draftOf(speaker).text) ?? "", isAnother);
    this.#name.placeholder = line.speaker ?? "";
    this.#fuzzy.checked = draft.fuzzy;
    this.#nameField.hidden = !speaker;
    this.#extras.hidden = line.kind === "name";

    const kind = KINDS[line.kind] ?? (line.speaker ? japanese(line.speaker) : "Narration");
    fill(this.#heading, [h("strong", {}, kind), h("span", "muted", `${line.script}:${line.line}`)]);
    // Setting it again would undo the user's selection.
    if (this.#source.textContent !== line.source) this.#source.textContent = line.source;
    const { outdated } = line;
    const reuse = () => outdated && this.set("text", outdated.text);
    fill(this.#outdated, [
      outdated &&
        h("p", {}, "The source has changed. It was: ", japanese(outdated.source ?? "(unknown)")),
      outdated &&
        !draft.text &&
        h("p", {}, outdated.text, " ", button("Use this translation", reuse)),
    ]);
  }

  /**
   * Saving drops blanks at the edges, but a user who is still typing needs them.
   * @param {HTMLInputElement | HTMLTextAreaElement} field
   * @param {string} value
   * @param {boolean} isAnotherLine
   */
  #put(field, value, isAnotherLine) {
    const isTyping = field === document.activeElement && field.value.trim() === value.trim();
    const mustStay = !isAnotherLine && (isTyping || field === this.#composing);
    if (!mustStay && field.value !== value) field.value = value;
  }
}
