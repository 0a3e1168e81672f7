// Searching, and looking at scripts, the graph, the findings and the archives.

import { focusOn, stepped, within } from "./state.js";
import { reveal, scrolled, viewportOf } from "./viewports.js";

/** @import { Search } from "../types.js" */
/** @import { State } from "./state.js" */

const [LEAST_ZOOM, MOST_ZOOM] = [0.02, 4];

/**
 * @param {State} state
 * @returns {Search | null}
 */
export function queryOf({ search: { kind, words, speaker } }) {
  const [text, who] = [words.trim(), speaker.trim()];
  if (kind === "unused") return "unused";
  if (kind === "text") return text || who ? { text: { text, speaker: who || null } } : null;
  if (!text) return null;
  return kind === "variable" ? { variable: text } : { asset: text };
}

/** @param {State} state */
export function listedAssets({ answers, assets: { kind, words } }) {
  const wanted = words.trim().toLowerCase();
  return (answers.assets?.value ?? []).filter((asset) => {
    const isOfKind = { edited: asset.edit !== null, marked: asset.is_marked }[kind];
    return (isOfKind ?? asset.kind.startsWith(kind)) && asset.path.toLowerCase().includes(wanted);
  });
}

/** @param {State} state */
export function shownAsset(state) {
  const all = state.answers.assets?.value ?? [];
  if (state.assets.path) return all.find((asset) => asset.path === state.assets.path);
  return all.find((asset) => asset.kind === "picture") ?? all[0];
}

/** @param {State} state */
export function revealAsset(state) {
  const row = listedAssets(state).findIndex((asset) => asset.path === state.assets.path);
  return row < 0 ? state : reveal(state, "files", row);
}

export const exploreActs = {
  /**
   * @param {State} state
   * @param {Partial<State["search"]>} query
   * @returns {State}
   */
  search: (state, query) =>
    scrolled(within(state, "search", { ...query, selected: -1 }), "hits", { top: 0 }),

  /**
   * @param {State} state
   * @param {number} selected
   * @returns {State}
   */
  selectHit: (state, selected) => reveal(within(state, "search", { selected }), "hits", selected),

  /**
   * @param {State} state
   * @returns {State}
   */
  enterHits: (state) => focusOn(exploreActs.selectHit(state, 0), "hits"),

  /**
   * @param {State} state
   * @param {string} name
   * @param {number} line
   * @param {number | null} finding
   * @returns {State}
   */
  showStatement: (state, name, line, finding) =>
    reveal(within(state, "script", { name, line, finding }), "statements", line - 1),

  /**
   * @param {State} state
   * @param {string} script to draw the inside of, or none for the whole story
   * @param {string} marked the script whose box to go to
   * @returns {State}
   */
  showGraph: (state, script, marked) =>
    stepped(within(state, "graph", { script, marked, isPlaced: false })),

  /**
   * @param {State} state
   * @returns {State}
   */
  graphPlaced: (state) => within(state, "graph", { isPlaced: true }),

  /**
   * Keeps one point of the viewport where it is, which is the middle by default.
   * @param {State} state
   * @param {number} factor
   * @param {{ x: number, y: number }} [point]
   * @returns {State}
   */
  zoom(state, factor, point) {
    const { top, left, width, height } = viewportOf(state, "graph");
    const { x, y } = point ?? { x: width / 2, y: height / 2 };
    const zoom = Math.max(LEAST_ZOOM, Math.min(MOST_ZOOM, state.graph.zoom * factor));
    const ratio = zoom / state.graph.zoom;
    const moved = {
      left: Math.max(0, (left + x) * ratio - x),
      top: Math.max(0, (top + y) * ratio - y),
    };
    return scrolled(within(state, "graph", { zoom }), "graph", moved);
  },

  /**
   * @param {State} state
   * @returns {State}
   */
  showMoreFindings: (state) => within(state, "checks", { shown: 2 * state.checks.shown }),

  /**
   * @param {State} state
   * @param {Partial<State["assets"]>} filter
   * @returns {State}
   */
  filterAssets: (state, filter) => scrolled(within(state, "assets", filter), "files", { top: 0 }),

  /**
   * @param {State} state
   * @param {string} path
   * @param {boolean} plays
   * @returns {State}
   */
  showAsset(state, path, plays) {
    const next = revealAsset(stepped(within(state, "assets", { path })));
    const isSound = plays && shownAsset(next)?.kind === "sound";
    return {
      ...next,
      audio: isSound ? { kind: "asset", path, isOriginal: false } : { kind: "silence" },
    };
  },
};
