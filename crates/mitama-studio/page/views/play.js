// The game as a player meets it, with a translator's tools beside it.

import { link } from "../state/address.js";
import { awaitedPlace, lineOnStage } from "../state/play.js";
import { preferencesOf } from "../state/theatre/theatre.js";
import { sidebar } from "./sidebar.js";
import { languageSwitch } from "./theatre/preferences.js";
import { theatreView } from "./theatre/theatre.js";
import { button, h } from "./tree.js";

/** @import { State } from "../state/state.js" */

/** @param {State} state */
export function playView(state) {
  const { play, overview } = state;
  const [only, another] = play.answers.contents?.value?.openings ?? [];
  const controls = [
    button("New game", only && !another ? ["newGame", only.bookmark, "own"] : ["toTitle"]),
    languageSwitch(play),
    button("Sound", ["toggleSound"], { "aria-pressed": String(preferencesOf(play).hasSound) }),
    button("Translate this line", ["translateStage"], { disabled: !lineOnStage(state) }),
    overview.has_translation && button("Proofread", ["go", link("proofread")]),
  ];
  const house = { loads: overview.loads, awaited: awaitedPlace(play)?.target, controls };
  return h("div", "play", theatreView(play, house), sidebar(state));
}
