// The title screen.

import { preferencesOf } from "../../state/theatre/theatre.js";
import { panel, worded } from "../stage.js";
import { failure, h } from "../tree.js";
import { choices } from "./questions.js";

/** @import { Opening } from "../../types.js" */
/** @import { Theatre } from "../../state/theatre/theatre.js" */

/** @typedef {Parameters<typeof choices>[0][number]} Item */

/**
 * @param {Theatre} play
 * @param {string | undefined} name if it is not the game that its engine is known from
 */
export function titleView(play, name) {
  const { value: contents, error } = play.answers.contents ?? {};
  if (!contents || play.storage === "unknown") return panel(failure(error));
  /** @type {(opening: Opening) => Item} */
  const newGame = ({ bookmark, lead }) => ({
    label: lead ? ["New game: ", ...worded(lead, preferencesOf(play).language)] : "New game",
    act: ["newGame", bookmark, "own"],
  });
  /** @type {Item[]} */
  const resume = play.shelf.slots.auto ? [{ label: "Continue", act: ["load", "auto"] }] : [];
  /** @type {Item[]} */
  const others = [
    { label: "Load", act: ["showMenu", "saves"], class: "minor" },
    { label: "Gallery", act: ["showMenu", "gallery"], class: "minor" },
    { label: "Progress", act: ["showMenu", "progress"], class: "minor" },
    { label: "Preferences", act: ["showMenu", "settings"], class: "minor" },
  ];
  return h(
    "div",
    { key: "title", class: "stage-centre title-screen" },
    h("h2", {}, name ?? contents.title),
    contents.name && h("p", "credits", contents.name),
    contents.authors.length > 0 && h("p", "credits", `by ${contents.authors.join(", ")}`),
    choices([...resume, ...contents.openings.map(newGame), ...others]),
  );
}
