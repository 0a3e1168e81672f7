// Offers to start a translation.

import { button, h, labelled, messageOf, options } from "../dom.js";
import { call, poll, studio } from "../server.js";

/** @import { NewTranslation } from "../types.js" */

export function welcome() {
  const { translation, can_continue } = studio.overview;
  const failure = h("p", { className: "verdict error", role: "alert", hidden: true });
  /** @param {NewTranslation | null} kind */
  const start = async (kind) => {
    form.inert = true;
    try {
      await call("start", kind);
      await poll();
    } catch (error) {
      failure.textContent = messageOf(error);
      failure.hidden = false;
    }
    form.inert = false;
  };
  const format = h(
    "select",
    {},
    ...options([
      ["po", "PO (Poedit)"],
      ["xlsx", "Excel workbook"],
      ["json", "JSON"],
    ]),
  );
  const letters = h(
    "select",
    {},
    ...options([
      ["", "English letters only"],
      ["substitute", "Any, by substitution (needs a DLL)"],
      ["tunnel", "Any, by the tunnel (needs a DLL)"],
    ]),
  );
  const startNew = () => start({ extension: format.value, characters: letters.value || null });
  const primary = { className: "primary" };
  const folder = h("code", {}, translation);
  const form = can_continue
    ? h(
        "section",
        "welcome",
        h("h2", {}, "Go on with your translation"),
        h("p", {}, "There is one in ", folder, "."),
        button("Open the translation", () => start(null), primary),
        failure,
      )
    : h(
        "section",
        "welcome",
        h("h2", {}, "Start a translation"),
        h("p", {}, "The game is never changed. Your work goes into ", folder, "."),
        h(
          "div",
          "toolbar",
          labelled("File format", format),
          labelled("Alphabet", letters),
          button("Start translating", startNew, primary),
        ),
        failure,
      );
  return form;
}
