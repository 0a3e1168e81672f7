// Every shortcut, and the list of them that the user sees.

import { showsEditor, VIEWS } from "../state/state.js";
import { editable } from "../state/typing.js";
import { addTermAct } from "./advice.js";
import { lineVoiceAct, nextPage } from "./preview.js";
import { actOf, FIELDS, shortcutList, TEXT_FIELDS, targetOf } from "./shortcuts.js";
import { THEATRE_KEYS, theatreActsFor } from "./theatre/keys.js";

/** @import { State, View } from "../state/state.js" */
/** @import { Act } from "../state/acts.js" */
/** @import { Shortcut } from "./shortcuts.js" */

export const ZOOM_STEP = 1.3;

/** A key that is held down must not approve what nobody has read. */
const APPROVING = ["turn", "approveAndGoOn", "addWord"];

/** @type {[View | "everywhere", Shortcut<State>[]][]} */
const SHORTCUTS = [
  [
    "proofread",
    [
      {
        keys: ["Enter"],
        does: "Turn the page, and approve the line",
        only: ".editor *, body",
        act: (state) => ["turn", state.translate.line && nextPage(state, state.translate.line)],
      },
      {
        keys: ["Alt+Up", "Alt+Down"],
        does: "Go back, or pass over a line",
        act: (_, key) => ["pass", key === "Alt+Up" ? -1 : 1],
      },
    ],
  ],
  [
    "translate",
    [
      {
        keys: ["Enter"],
        does: "Go to the next line",
        only: ".editor *, body",
        act: () => ["next"],
      },
      { keys: ["Shift+Enter"], does: "Break the line", act: () => null },
      {
        keys: ["Ctrl+Enter"],
        does: "Go to the next untranslated line",
        act: () => ["nextUntranslated"],
      },
      {
        keys: ["Alt+Up", "Alt+Down"],
        does: "Go up or down a line",
        act: (_, key) => ["move", key === "Alt+Up" ? -1 : 1],
      },
      {
        keys: ["F2"],
        does: "Copy the column before yours, or else the source",
        act: () => ["copyEarlier"],
      },
      { keys: ["F4"], does: "Play the voice", act: lineVoiceAct },
      { keys: ["F7"], does: "Approve the line, and go on", act: () => ["approveAndGoOn"] },
      { keys: ["Ctrl+I"], does: "Insert a term of the glossary", act: () => ["insertTerm"] },
      { keys: ["Ctrl+G"], does: "Add the selection to the glossary", act: addTermAct },
      {
        keys: ["Ctrl+M"],
        does: "Take the text of a similar line, or of the next",
        act: () => ["takeSuggestion"],
      },
      { keys: ["Ctrl+D"], does: "Have a machine draft this line", act: () => ["draftLine"] },
      { keys: ["F8"], does: "Mark as needing work, or unmark", act: () => ["toggleFuzzy"] },
      {
        keys: ["F9"],
        does: "Play from this line",
        act: ({ translate: { line } }) => line && ["playFrom", line],
      },
      { keys: ["Ctrl+Z"], does: "Undo", except: "form *", act: () => ["revert", "undo"] },
      {
        keys: ["Ctrl+Y", "Ctrl+Shift+Z"],
        does: "Redo",
        except: "form *",
        act: () => ["revert", "redo"],
      },
    ],
  ],
  [
    "play",
    [
      {
        keys: ["T", "F9"],
        does: "Translate this line",
        except: TEXT_FIELDS,
        act: () => ["translateStage"],
      },
    ],
  ],
  [
    "graph",
    [
      {
        keys: ["+", "=", "Shift++"],
        does: "Zoom in, as Ctrl and the wheel do",
        except: FIELDS,
        act: () => ["zoom", ZOOM_STEP],
      },
      { keys: ["-"], does: "Zoom out", except: FIELDS, act: () => ["zoom", 1 / ZOOM_STEP] },
    ],
  ],
  [
    "team",
    [
      {
        keys: ["A"],
        does: "Add the selected word to the team's list",
        except: FIELDS,
        act: ({ team }) => (team.pane === "spelling" ? ["addWord", team.selected] : null),
      },
      {
        keys: ["Ctrl+Z"],
        does: "Take back an added word, or a change to many lines",
        except: FIELDS,
        act: ({ done, team, outcome }) => {
          if (team.pane === "spelling" && !outcome) return ["takeBackWord"];
          return "changes" in (done.at(-1) ?? {}) ? ["revert", "undo"] : null;
        },
      },
    ],
  ],
  [
    "everywhere",
    [
      {
        keys: ["Ctrl+H"],
        does: "Replace everywhere",
        act: ({ overview }) => (overview.has_translation ? ["replace", {}] : null),
      },
      {
        keys: VIEWS.map((_, index) => `Alt+${index + 1}`),
        does: "Switch views",
        act: (_, key) => ["switchTo", VIEWS[Number(key.at(-1)) - 1] ?? "translate"],
      },
      { keys: ["Ctrl+K"], does: "Search", act: () => ["switchTo", "search"] },
      { keys: ["Ctrl+S"], does: "Save now, although it happens by itself", act: () => ["saveNow"] },
      {
        keys: ["F1"],
        does: "Show these shortcuts",
        act: () => ["showDialog", { kind: "shortcuts" }],
      },
    ],
  ],
];

/**
 * Whether a key would type or paste something, while the focus is on nothing that takes it.
 * @param {KeyboardEvent} event
 * @param {Element} target
 */
function typesIntoNothing(event, target) {
  const { key, ctrlKey, metaKey, altKey } = event;
  const isCommand = (ctrlKey || metaKey || altKey) && !event.getModifierState("AltGraph");
  const types = key.length === 1 || ["Dead", "Process", "Backspace"].includes(key);
  // A closed menu would take letters for a choice among its options.
  const isTaken = target.matches(key === " " ? `${FIELDS}, button` : "input, textarea");
  return !isTaken && (isCommand ? !altKey && event.code === "KeyV" : types);
}

/**
 * @param {State} state
 * @param {KeyboardEvent} event a key that goes down or up
 * @returns {Act[]}
 */
export function actsForKey(state, event) {
  const inTheatre = state.view === "play" && !state.dialog ? theatreActsFor(state.play, event) : [];
  const isTaken =
    event.defaultPrevented || state.dialog || (state.view === "play" && state.play.menu);
  if (isTaken || event.type !== "keydown") return inTheatre;
  const isEditing = showsEditor(state) && editable(state);
  if (isEditing && typesIntoNothing(event, targetOf(event))) return [["focusOn", "text"]];
  const views = [state.view, showsEditor(state) && "translate", "everywhere"];
  const groups = SHORTCUTS.filter(([view]) => views.includes(view));
  const act = actOf(
    groups.flatMap(([, shortcuts]) => shortcuts),
    state,
    event,
  );
  return act && !(event.repeat && APPROVING.includes(act[0])) ? [...inTheatre, act] : inTheatre;
}

export function allShortcuts() {
  return shortcutList(
    SHORTCUTS.map(([view, own]) => [view, view === "play" ? [...THEATRE_KEYS, ...own] : own]),
  );
}
