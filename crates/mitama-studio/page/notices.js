// Says whether work is saved, and what stands in the way.

import { link } from "./address.js";
import { button, count, fill, h, japanese, prose, showDialog } from "./dom.js";
import { COLUMN_NAMES, COLUMNS, forget, listeners, overrule, unsaved } from "./edits.js";
import { showMissing } from "./history.js";
import { studio } from "./server.js";
import { remember } from "./undo.js";

/** @import { Child } from "./dom.js" */
/** @import { Edit } from "./edits.js" */
/** @import { Work } from "./types.js" */

export const saveStatus = h("span", { role: "status" });
export const notices = h("div", { className: "notices", role: "alert" });

let shown = "";

function update() {
  const edits = [...unsaved.values()];
  const failed = edits.filter((edit) => edit.failure);
  const conflicts = edits.filter((edit) => edit.theirs);
  const { troubles, missing, has_translation, translation } = studio.overview;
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
  const state = JSON.stringify([
    studio.isGone,
    reasons,
    failed.length,
    conflicts,
    troubles,
    missing,
  ]);
  if (state === shown) return;
  shown = state;
  fill(notices, [
    studio.isGone ? gone(failed) : failed.length > 0 && failure(failed, reasons.join("; ")),
    ...conflicts.map(conflict),
    missing > 0 && lost(missing),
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
  const rows = [...unsaved.values()].map((edit) => {
    const discard = button("Discard", () => {
      remember(edit, edit.mine, edit.base);
      forget(edit);
      row.remove();
    });
    const row = h("li", "unsaved", japanese(edit.source), version(edit.mine, edit), discard);
    return row;
  });
  showDialog("Unsaved text", h("ul", "plain", ...rows));
}

/**
 * The columns of some work that an edit has changed.
 * @param {Work} work
 * @param {Edit} edit
 */
function version(work, { base, mine }) {
  const columns = COLUMNS.filter((column) => base[column] !== mine[column]);
  const texts = columns.flatMap((column) => [
    work[column] || "(nothing)",
    h("small", {}, COLUMN_NAMES[column]),
  ]);
  return h(
    "blockquote",
    {},
    ...(texts.length > 0 ? texts : [mine.fuzzy ? "Needs work" : "Needs no work"]),
  );
}

/** @param {Edit} edit */
function conflict(edit) {
  const { id, source, mine, theirs = mine } = edit;
  const takeTheirs = () => {
    remember(edit, mine, theirs);
    for (const listener of listeners.stored) listener(edit, theirs);
    forget(edit);
  };
  const title = h("strong", {}, "A line was also changed elsewhere: ");
  return notice(
    h("p", {}, title, h("a", { href: link("translate", { id }) }, japanese(source))),
    h(
      "div",
      "version",
      version(mine, edit),
      button("Keep mine", () => overrule(edit)),
    ),
    h("div", "version", version(theirs, edit), button("Take theirs", takeTheirs)),
  );
}

/** @param {number} missing */
function lost(missing) {
  const title = h("strong", {}, `The files have lost ${count(missing, "text")}. `);
  const cause = "Another program may have saved an older copy. The history still has every one.";
  return notice(h("p", {}, title, cause), button("Get them back", showMissing));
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
