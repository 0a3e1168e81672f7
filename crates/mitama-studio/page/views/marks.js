// Marks parts of a text: what a search matched, and what differs between two versions.

import { h } from "./tree.js";

/** @import { Child } from "./tree.js" */

/** Above this, a comparison would hold up typing. */
const MOST_COMPARISONS = 250_000;

/**
 * As the search does, this ignores letter case, accents, width, blanks and page breaks.
 * @param {string} text
 */
export function fold(text) {
  return text
    .replace(/[\s￥]/g, "")
    .normalize("NFKC")
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\u0300-\u036F]/g, "");
}

/**
 * @param {string} text
 * @param {string} words
 * @returns {Child[]}
 */
export function withMatches(text, words) {
  const [wanted, letters] = [fold(words), [...text]];
  const folded = letters.map(fold);
  const owners = folded.flatMap((piece, index) =>
    Array.from({ length: piece.length }, () => index),
  );
  const whole = folded.join("");
  /** @type {Child[]} */
  const parts = [];
  let done = 0;
  for (
    let at = wanted ? whole.indexOf(wanted) : -1;
    at >= 0;
    at = whole.indexOf(wanted, at + wanted.length)
  ) {
    const [start, end] = [
      Math.max(done, owners[at] ?? 0),
      (owners[at + wanted.length - 1] ?? 0) + 1,
    ];
    parts.push(
      letters.slice(done, start).join(""),
      h("mark", {}, letters.slice(start, end).join("")),
    );
    done = end;
  }
  return [...parts, letters.slice(done).join("")];
}

/**
 * A word-by-word diff, by the longest common subsequence.
 * @param {string} before
 * @param {string} after
 * @returns {Child[]}
 */
export function withDifferences(before, after) {
  const words = (/** @type {string} */ text) =>
    text.match(/[\u3040-\u9FFF]|[\p{L}\p{M}\p{N}']+|\s+|./gsu) ?? [];
  const [old, now] = [words(before), words(after)];
  if (old.length * now.length > MOST_COMPARISONS) return [after];
  const lengths = new Uint32Array((old.length + 1) * (now.length + 1));
  const common = (/** @type {number} */ i, /** @type {number} */ j) =>
    lengths[i * (now.length + 1) + j] ?? 0;
  for (let i = old.length - 1; i >= 0; i--) {
    for (let j = now.length - 1; j >= 0; j--) {
      lengths[i * (now.length + 1) + j] =
        old[i] === now[j] ? common(i + 1, j + 1) + 1 : Math.max(common(i + 1, j), common(i, j + 1));
    }
  }
  /** @type {[tag: string, text: string][]} */
  const runs = [];
  for (let [i, j] = [0, 0]; i < old.length || j < now.length; ) {
    const isRemoved = i < old.length && (j === now.length || common(i + 1, j) >= common(i, j + 1));
    const tag = old[i] === now[j] ? "" : isRemoved ? "del" : "ins";
    const [word = "", last] = [tag === "del" ? old[i] : now[j], runs.at(-1)];
    if (last?.[0] === tag) last[1] += word;
    else runs.push([tag, word]);
    if (tag !== "ins") i += 1;
    if (tag !== "del") j += 1;
  }
  return runs.map(([tag, text]) => (tag ? h(tag, {}, text) : text));
}
