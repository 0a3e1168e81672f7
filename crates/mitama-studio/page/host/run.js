// Runs the studio's page.

import { initialState, showsEditor } from "../state/state.js";
import { update } from "../state/update.js";
import { app } from "../views/app.js";
import { actsForKey } from "../views/keys.js";
import { addressBar } from "./address.js";
import { listen } from "./dom.js";
import { focus, loop } from "./loop.js";
import { Channel } from "./sound.js";
import { stagehand } from "./stagehand.js";
import { storage } from "./storage.js";

/** @import { News } from "../types.js" */
/** @import { Audio } from "../state/state.js" */
/** @import { Effect } from "../state/update.js" */
/** @import { Backend } from "./backend.js" */

const POLL_MILLISECONDS = 1000;

/**
 * Puts a text at the caret, as if it had been typed.
 * @param {string} text
 */
function insert(text) {
  const field = document.getElementById("text");
  if (!(field instanceof HTMLTextAreaElement)) return;
  field.setRangeText(text, field.selectionStart, field.selectionEnd, "end");
  field.dispatchEvent(new Event("input"));
}

/**
 * @param {Backend} backend
 * @param {News} news
 */
export function run(backend, news) {
  // It must hear of a held key before that key's act is done.
  const showAddress = addressBar((act) => dispatch(act));
  const { dispatch, ask, current } = loop({
    backend,
    state: initialState(news),
    update,
    view: app,
    actsForKey,
    perform,
  });
  const [stored, hand] = [
    storage(news.overview.translation, dispatch),
    stagehand(backend, dispatch),
  ];
  const preview = new Channel();

  /** @param {Audio} audio a line's voice or an asset, outside Play */
  function sound(audio) {
    preview.stop();
    if (audio.kind === "voices") {
      preview.playInTurn(
        audio.cues,
        (cue) => backend.media("sound", cue),
        (cue) => dispatch(["unheard", [cue.name]]),
      );
    }
    if (audio.kind !== "asset") return;
    const { path, isOriginal } = audio;
    const tell = (/** @type {string} */ fact) =>
      dispatch(["decoded", `${isOriginal} ${path}`, fact]);
    preview.play(backend.media("asset", { path, is_original: isOriginal })).then(
      (seconds) => tell(`${seconds.toFixed(1)} seconds`),
      (error) => tell(`It cannot be played: ${error.message}`),
    );
  }

  /** @param {Effect} effect */
  function perform(effect) {
    switch (effect[0]) {
      case "ask":
        return ask(effect[1]);
      case "shelve":
        return stored.shelve(effect[1]);
      case "remember":
        return stored.remember(effect[1]);
      case "address":
        return showAddress(effect[1], effect[2]);
      case "focus":
        return focus(effect[1]);
      case "insert":
        return insert(effect[1]);
      case "sound":
        return sound(effect[1]);
      default:
        return hand.perform(effect);
    }
  }

  listen(window, "beforeunload", (event) => {
    if (Object.keys(current().edits).length > 0) event.preventDefault();
  });
  dispatch(["recall", stored.recall(), location.hash]);
  hand.openShelf(`studio ${news.overview.translation}`);
  stored.adoptOrphans(false);
  setInterval(() => {
    dispatch(["tick"]);
    stored.adoptOrphans(current().isGone);
  }, POLL_MILLISECONDS);
  // A modder looks here right after saving in an editor. Before the first such save, it is no mod yet.
  setInterval(() => {
    const { overview, view } = current();
    const mayShowAMod = overview.is_mod || view === "checks" || view === "graph";
    if (mayShowAMod && !showsEditor(current())) dispatch(["tick"]);
  }, POLL_MILLISECONDS / 8);
}
