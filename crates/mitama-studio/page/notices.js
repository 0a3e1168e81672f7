// Says whether work is saved, and what stands in the way.

import { link } from "./address.js";
import { button, count, fill, h, japanese, prose, showDialog } from "./dom.js";
import { forget, listeners, overrule, unsaved } from "./edits.js";
import { studio } from "./server.js";
import { remember } from "./undo.js";

/** @import { Child } from "./dom.js" */
/** @import { Edit } from "./edits.js" */
/** @import { Draft } from "./types.js" */

export const saveStatus = h("span", { role: "status" });
export const notices = h("div", { className: "notices", role: "alert" });

let shown = "";

function update() {
  const edits = [...unsaved.values()];
  const failed = edits.filter((edit) => edit.failure);
  const conflicts = edits.filter((edit) => edit.theirs);
  const { troubles, has_translation, translation } = studio.overview;
  const [mood, words] =
    failed.length + conflicts.length > 0
      ? ["error", "Not saved"]
      : edits.length > 0
        ? ["busy", "Saving…"]
        : has_translation
          ? ["good", "Saved"]
          : ["idle", "No translation"];
  saveStatus.className = `save-status ${mood}`;
  saveStatus.title = has_translation ? translation : "";
  if (saveStatus.textContent !== words) saveStatus.textContent = words;

  // Making the notices anew would take the focus from their buttons.
  const reasons = [...new Set(failed.map((edit) => edit.failure))];
  const state = JSON.stringify([studio.isGone, reasons, failed.length, conflicts, troubles]);
  if (state === shown) return;
  shown = state;
  fill(notices, [
    studio.isGone ? gone(failed) : failed.length > 0 && failure(failed, reasons.join("; ")),
    ...conflicts.map(conflict),
    troubles.length > 0 && trouble(troubles),
  ]);
}

/** @param {Child[]} content */
function notice(...content) {
  return h("div", "notice", ...content);
}

/** @param {Edit[]} failed */
function gone(failed) {
  const kept = "Your unsaved text is kept in this browser, and is saved when you start it again.";
  const advice = failed.length > 0 ? kept : "Start it again, and use the tab that it opens.";
  const message = h("p", {}, h("strong", {}, "The studio's program has stopped. "), advice);
  return notice(message, failed.length > 0 && button("Show unsaved text", showUnsaved));
}

/**
 * @param {Edit[]} failed
 * @param {string} reason
 */
function failure(failed, reason) {
  const title = h("strong", {}, `${count(failed.length, "line")} not saved: `);
  const promise = ". The text is kept in this browser, and is saved as soon as it can be.";
  return notice(h("p", {}, title, reason, promise), button("Show unsaved text", showUnsaved));
}

function showUnsaved() {
  const rows = [...unsaved.values()].map(({ id, source, base, mine }) => {
    const discard = button("Discard", () => {
      remember(id, mine, base);
      forget(id);
      row.remove();
    });
    const row = h("li", "unsaved", japanese(source), version(mine), discard);
    return row;
  });
  showDialog("Unsaved text", h("ul", "plain", ...rows));
}

/** @param {Draft} draft */
function version({ text, notes }) {
  return h("blockquote", {}, text || "(no translation)", notes && h("small", {}, `Note: ${notes}`));
}

/** @param {Edit} edit */
function conflict(edit) {
  const { id, source, mine, theirs = mine } = edit;
  const takeTheirs = () => {
    remember(id, mine, theirs);
    for (const listener of listeners.stored) listener(id, theirs);
    forget(id);
  };
  const title = h("strong", {}, "A line was also changed elsewhere: ");
  return notice(
    h("p", {}, title, h("a", { href: link("translate", { id }) }, japanese(source))),
    h(
      "div",
      "version",
      version(mine),
      button("Keep mine", () => overrule(edit)),
    ),
    h("div", "version", version(theirs), button("Take theirs", takeTheirs)),
  );
}

/** @param {string[]} troubles */
function trouble(troubles) {
  const items = () => h("ul", {}, ...troubles.map((text) => h("li", {}, prose(text))));
  const showAll = () => showDialog("Files that cannot be read whole", items());
  return notice(
    h("p", {}, h("strong", {}, "Not everything could be read. "), prose(troubles[0] ?? "")),
    troubles.length > 1 && button(`Show all ${troubles.length}`, showAll),
  );
}

listeners.changed.push(update);
studio.listeners.push(update);
update();
