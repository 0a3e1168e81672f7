// The findings of `mitama check`.

import { link } from "../address.js";
import { button, count, emptiness, fill, h, messageOf, prose } from "../dom.js";
import { call, turns } from "../server.js";

/** @import { View } from "../address.js" */
/** @import { Finding, Report } from "../types.js" */

const AT_A_TIME = 200;

const element = h("div", "column scrolls checks");
const checkTurn = turns();

/** @param {[number, Finding]} numbered */
function card([index, { severity, code, script, line, message, because }]) {
  const isDead = code === "unreachable";
  return h(
    "li",
    "finding",
    h("span", `badge ${severity}`, severity),
    h(
      "div",
      {},
      h("strong", {}, `${script}:${line}`),
      h("span", "muted", ` ${code}`),
      h("p", {}, prose(message)),
      because && h("p", "muted", "Why: ", prose(because)),
    ),
    h(
      "a",
      { className: "button", href: link("play", { finding: index }) },
      isDead ? "Show it" : "Play up to it",
    ),
  );
}

/** @param {Report} report */
function describe({ findings, notes, summary }) {
  /** @type {[number, string][]} */
  const figures = [
    [summary.scripts, "scripts"],
    [summary.reached, "messages reached"],
    [summary.unreachable, "unreachable"],
    [summary.undecided, "undecided"],
    [summary.endings, "endings"],
  ];
  const isError = (/** @type {Finding} */ finding) => Number(finding.severity === "error");
  const waiting = [...findings.entries()].sort(([, a], [, b]) => isError(b) - isError(a));
  const cards = h("ul", "plain");
  const more = button("", () => showMore());
  const showMore = () => {
    cards.append(...waiting.splice(0, AT_A_TIME).map(card));
    more.hidden = waiting.length === 0;
    more.textContent = `Show more of ${count(waiting.length, "other finding")}`;
  };
  showMore();
  return [
    h(
      "div",
      "figures",
      ...figures.map(([number, what]) =>
        h("div", {}, h("strong", {}, number.toLocaleString("en")), what),
      ),
    ),
    findings.length === 0 &&
      emptiness("Nothing is wrong", "No reference is broken, and every line can be reached."),
    cards,
    more,
    ...notes.map((note) => h("p", "muted note", "Note: ", prose(note))),
  ];
}

async function load() {
  const isLatest = checkTurn();
  if (!element.hasChildNodes())
    fill(element, [emptiness("Checking the game…", "You can work in the other views meanwhile.")]);
  const report = await call("check", null).catch(messageOf);
  if (!isLatest()) return;
  fill(
    element,
    typeof report === "string"
      ? [emptiness("The game could not be checked", report)]
      : describe(report),
  );
}

/** @type {View} */
export const checks = {
  title: "Checks",
  element,
  show: load,
  refresh: ({ loaded }) => loaded && load(),
};
