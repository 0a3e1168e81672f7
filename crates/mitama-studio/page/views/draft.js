// Asking a language model for drafts, and how far it has come.

import { link } from "../state/address.js";
import { answerTo } from "../state/asking.js";
import { controls, form, submit } from "./forms.js";
import { anchor, button, count, failure, h, prose } from "./tree.js";

/** @import { DraftRun, DraftScope } from "../types.js" */
/** @import { State } from "../state/state.js" */
/** @import { Child } from "./tree.js" */

/** @param {State} state */
function cost(state) {
  const answer = answerTo(state, "estimate");
  const isCurrent = answer?.ticket === state.asks.estimate?.ticket;
  if (!answer?.value || !isCurrent)
    return failure(isCurrent ? answer?.error : undefined) || h("p", "muted", "Counting…");
  const { repeated, drafted, requests, characters, first_request, first_scene } = answer.value;
  if (repeated + drafted === 0) return h("p", {}, "Every line here has a text already.");
  return [
    h(
      "p",
      {},
      `It drafts ${count(drafted, "line")}, in ${count(requests, "request")} of ${count(characters, "character")} in all.`,
      repeated > 0 && ` Your own work fills ${count(repeated, "more line")}.`,
    ),
    first_request &&
      h(
        "details",
        {},
        h("summary", {}, "The first request"),
        h("pre", {}, first_request, first_scene && `\n\nAfter the names:\n\n${first_scene}`),
      ),
  ];
}

/**
 * @param {State} state
 * @param {DraftScope} scope
 * @returns {[title: string, content: Child]}
 */
export function draftDialog(state, scope) {
  const { text } = controls(state, {});
  const what = scope === "game" ? "the game" : "script" in scope ? scope.script : "this line";
  const content = form(
    "draft",
    ["startDraft"],
    h(
      "p",
      {},
      "The game's text, your translations, the glossary and style.md are sent to the server that you name. ",
      !state.overview.settings.language &&
        "The drafts are in English, since Settings names no language.",
    ),
    text("Server", "server", "http://localhost:8080/v1", "draft-server"),
    text("Model", "model", "its name on that server"),
    h("p", "muted", "If it needs a key, set MITAMA_API_KEY before you start the studio."),
    cost(state),
    h("div", {}, submit("Send and draft")),
    failure(state.answers.job?.error),
  );
  return [`Draft ${what} by machine`, content];
}

/** @param {DraftRun} run */
function summary({ progress: { repeated, drafted, left, tokens }, failed }) {
  const parts = [
    `${count(drafted, "line")} drafted`,
    repeated > 0 && `${count(repeated, "repeat")} filled`,
    failed > 0 && `${failed.toLocaleString("en")} failed`,
    left > 0 && `${left.toLocaleString("en")} left`,
    tokens > 0 && `${count(tokens, "token")} used`,
  ];
  return `${parts.filter(Boolean).join(", ")}. `;
}

/**
 * One line that went well speaks for itself.
 * @param {State} state
 */
export function draftNotice({ overview: { draft: run } }) {
  const isWell = run?.is_over && !run.error && run.failed === 0;
  if (!run || (isWell && run.progress.drafted === 1 && !run.is_stopped)) return null;
  const { is_over, is_stopped, error, progress } = run;
  const title = !is_over
    ? "Drafting…"
    : error || is_stopped
      ? "Drafting has stopped."
      : "Drafting is done.";
  const failures = progress.failures.map(({ id, place, message }) =>
    h("li", {}, anchor(place, link("translate", { id: id ?? "" })), ": ", prose(message)),
  );
  return h(
    "div",
    { key: "draft", class: `notice ${isWell ? "good" : is_over ? "" : "busy"}` },
    h(
      "p",
      { "aria-live": is_over ? null : "off" },
      h("strong", {}, title),
      " ",
      summary(run),
      prose(error ? `Why: ${error}` : progress.waiting ? `Waiting, since ${progress.waiting}` : ""),
    ),
    button(is_over ? "Close" : "Stop", ["closeDraft"], { disabled: is_stopped && !is_over }),
    failures.length > 0 &&
      h("details", {}, h("summary", {}, "Lines that failed"), h("ul", {}, failures)),
  );
}
