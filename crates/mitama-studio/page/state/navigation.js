// From an address to the state that shows it, and back.

import { link, parse } from "./address.js";
import { byId, known, linesOf, NAMES, nearest, scriptsOf } from "./book.js";
import { saveNow } from "./edits.js";
import { exploreActs } from "./explore.js";
import { FILTERS, listAnew, select } from "./lines.js";
import { focusTheatre, leap, playAddress } from "./play.js";
import { beginProofreading } from "./review.js";
import { focusOn, stepped, TEAM_PANES, VIEWS, within } from "./state.js";
import { teamActs } from "./team.js";

/** @import { Address } from "./address.js" */
/** @import { State, View } from "./state.js" */

/**
 * @param {State} state
 * @param {View} view
 */
export function addressOf(state, view = state.view) {
  const { translate, search, script, graph, assets } = state;
  const { line, scope, filter, page } = translate;
  switch (view) {
    case "translate":
      return link(view, {
        script: line?.script,
        line: line?.line,
        id: line?.id,
        in: scope === null ? "game" : null,
        filter: filter === "all" ? null : filter,
        page,
      });
    case "play":
      return playAddress(state.play);
    case "search":
      return link(view, { kind: search.kind, q: search.words, speaker: search.speaker });
    case "script":
      return link(view, { script: script.name, line: script.line, finding: script.finding });
    case "graph":
      return link(view, { script: graph.script, find: graph.marked });
    case "assets":
      return link(view, { file: assets.path });
    case "team":
      return link(view, { show: state.team.pane });
    case "checks":
    case "proofread":
      return link(view);
  }
}

/**
 * @param {State} state
 * @param {Address} address
 */
function openTranslate(state, { isBare, text, number }) {
  const { book, translate } = state;
  if (isBare && translate.line) return focusOn(state, translate.isPastEnd ? "past-end" : "text");
  const script = book.sheets.has(text("script")) ? text("script") : text("script").toLowerCase();
  const placed = script ? nearest(book, script, number("line") ?? 0) : undefined;
  const line = byId(book, text("id")) ?? placed ?? linesOf(book, null)[0];
  if (!line) return state;
  const scope = text("in") === "game" && line.sheet !== NAMES ? null : line.sheet;
  const filter = FILTERS.find((one) => one === text("filter")) ?? "all";
  const isListed = translate.line && scope === translate.scope && filter === translate.filter;
  const next = select(isListed ? state : listAnew(state, scope, filter), line);
  return focusOn(within(next, "translate", { page: number("page") }), "text");
}

/** @param {string} json */
function globalsOf(json) {
  try {
    return JSON.parse(json || "{}");
  } catch {
    // The server says that the address is damaged.
    return json;
  }
}

/**
 * @param {State} state
 * @param {Address} address
 * @param {string} whole
 */
function openPlay(state, { isBare, text, number }, whole) {
  if (isBare || whole === playAddress(state.play)) return focusTheatre(state);
  if (text("report")) return leap(state, { report: text("report") }, whole);
  const [finding, entry] = [number("finding"), byId(state.book, text("id"))];
  if (finding !== null) return leap(state, { finding }, whole);
  const along = {
    start: text("start"),
    sketch: text("sketch") || null,
    globals: globalsOf(text("globals")),
    route: text("route"),
    page: number("page") ?? 0,
    max_steps: number("max_steps"),
  };
  const place = {
    target: text("at"),
    line: entry ? known(entry) : null,
    along: along.start ? along : null,
  };
  return leap(state, entry || place.target ? { place } : "opening", whole, number("part") ?? 0);
}

/**
 * A view that is named alone stays as it was left.
 * @param {State} state
 * @param {string} whole
 * @returns {State}
 */
function open(state, whole) {
  const address = parse(whole);
  const { isBare, text, number } = address;
  const view =
    [...VIEWS, /** @type {const} */ ("proofread")].find((one) => one === address.view) ??
    "translate";
  // The end of a proofreading is not the end of the list of lines.
  const left =
    state.view === "proofread" ? within(state, "translate", { isPastEnd: false }) : state;
  const next = { ...saveNow(left), view, dialog: null };
  const { search, graph, script } = state;
  switch (view) {
    case "translate":
      return openTranslate(next, address);
    case "play":
      return openPlay(next, address, whole);
    case "search": {
      const query = { kind: text("kind") || "text", words: text("q"), speaker: text("speaker") };
      const isKnown = isBare || whole === addressOf(state, view);
      const shown = isKnown ? next : exploreActs.search(next, query);
      return focusOn(shown, isKnown && !isBare && search.selected >= 0 ? "hits" : "words");
    }
    case "script": {
      const name =
        text("script") || script.name || state.translate.line?.script || scriptsOf(state.book)[0];
      const line = isBare
        ? script.name
          ? script.line
          : state.translate.line?.line
        : number("line");
      const finding = isBare ? script.finding : number("finding");
      const isKnown = script.name && (isBare || whole === addressOf(state, view));
      return focusOn(
        isKnown ? next : exploreActs.showStatement(next, name ?? "", line || 1, finding),
        "statements",
      );
    }
    case "graph": {
      const isKnown = whole === addressOf(state, view) || (isBare && !graph.script);
      return isKnown ? next : exploreActs.showGraph(next, text("script"), text("find"));
    }
    case "assets":
      return isBare || text("file") === state.assets.path
        ? next
        : exploreActs.showAsset(next, text("file"), false);
    case "team": {
      const pane = TEAM_PANES.find((one) => one === text("show")) ?? state.team.pane;
      const shown = pane === state.team.pane ? next : teamActs.lookAtTeam(next, { pane });
      return focusOn(shown, pane === "glossary" ? "term-search" : "words");
    }
    case "proofread":
      return beginProofreading(next);
    case "checks":
      return next;
  }
}

export const navigationActs = {
  /**
   * The browser has come to an address by itself.
   * @param {State} state
   * @param {string} address
   * @returns {State}
   */
  restore: (state, address) => ({ ...open(state, address), steps: state.steps }),

  /**
   * @param {State} state
   * @param {string} address
   * @returns {State}
   */
  go: (state, address) => stepped(open(state, address)),

  /**
   * @param {State} state
   * @param {number} selected
   * @param {string} address
   * @returns {State}
   */
  openHit: (state, selected, address) =>
    stepped(open(within(state, "search", { selected }), address)),

  /**
   * @param {State} state
   * @param {View} view
   * @returns {State}
   */
  switchTo: (state, view) =>
    stepped(open(state, view === "graph" ? addressOf(state, view) : link(view))),
};
