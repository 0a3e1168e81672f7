// Times the reader as a player meets it: `npm run bench:reader -- GAME`. The game has only a `text.arc`..

import { randomBytes } from "node:crypto";
import { cpSync, linkSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { browser, click, mitama, press, sees, tool, workspace } from "./harness.js";
import { choose, hasten, openMenu, openReader, release } from "./reading.js";

const scripts = resolve(process.env.INIT_CWD, process.argv[2]);
const [OPENINGS, TURNS, SKIPPED] = [5, 150, 2500];

/** Gives the game the sample's pictures and music under its own names, and 700 MB of voices. */
function dressUp() {
  const { folder, game: sample } = workspace("game");
  const [game, parts] = [join(folder, "whole"), join(folder, "parts")];
  cpSync(join(scripts, "text.arc"), join(game, "text.arc"));
  for (const [archive, to] of [
    [join(game, "text.arc"), "text"],
    [join(sample, "mitama.arc"), "art"],
    [join(sample, "bgm.arc"), "art"],
  ]) {
    tool("arc-extract", archive, join(parts, to));
  }
  const read = (name) =>
    new TextDecoder("shift_jis").decode(readFileSync(join(parts, "text", name)));
  const text = readdirSync(join(parts, "text")).map(read).join("\n").normalize("NFKC");
  const named = (pattern, like) =>
    [...text.matchAll(pattern)].map(([, name, slot]) => [name.toUpperCase(), like(slot)]);
  writeFileSync(join(parts, "art/noise.xa"), randomBytes(100_000));
  const archives = {
    "mitama.arc": named(/□BMP (\w+)( [LRC])?/g, (slot) => (slot ? "t01_1.bmp" : "bg001.bmp")),
    "bgm.arc": named(/□MUS (\w+)/g, () => "S001.xa"),
    "kunoichi.arc": Array.from({ length: 7000 }, (_, index) => [`V${index}`, "noise.xa"]),
  };
  for (const [archive, entries] of Object.entries(archives)) {
    mkdirSync(join(parts, archive));
    for (const [name, like] of new Map(entries))
      linkSync(
        join(parts, "art", like),
        join(parts, archive, name + like.slice(like.indexOf("."))),
      );
    tool("arc-pack", join(parts, archive), join(game, archive));
  }
  return game;
}

/** About as long as a real translation, and with letters that need the table. */
const french = (text) =>
  text.replace(
    /[\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Han}]{1,3}/gu,
    (run) => `${["été", "la", "maison", "où", "pluie"][run.codePointAt(0) % 5]} `,
  );

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function report(job, times, baseline) {
  const [usual, worst] = [median(times), Math.max(...times)];
  console.log(
    `| ${job} | ${usual.toFixed(0)} ms | ${worst.toFixed(0)} ms | ${(usual / baseline).toFixed(2)}× |`,
  );
}

/** The peak resident size of the browser's largest tab, with its workers. It needs Linux. */
async function megabytes() {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send(
    "SystemInfo.getProcessInfo",
  );
  const tabs = processInfo.filter(({ type }) => type === "renderer");
  const sizeOf = (field) =>
    Math.round(
      Math.max(
        ...tabs.map(({ id }) =>
          Number(readFileSync(`/proc/${id}/status`, "utf8").match(`${field}:\\s*(\\d+)`)[1]),
        ),
      ) / 1000,
    );
  return `${sizeOf("RssAnon")} MB of its own now, and at most ${sizeOf("VmHWM")} MB with the browser's code`;
}

/** Starts a new game as soon as it can, and gives the time from the folder to the first line. */
function watchOpening() {
  window.opened = new Promise((done) => {
    let chosenAt;
    addEventListener(
      "change",
      ({ timeStamp }) => {
        chosenAt = timeStamp;
      },
      { capture: true },
    );
    new MutationObserver(() => {
      if (document.querySelector(".text-box")) done(performance.now() - chosenAt);
      else document.querySelector(".title-screen .choice")?.click();
    }).observe(document.body, { childList: true, subtree: true });
  });
}

/** From the next key until the stage has other words, laid out. */
function watchTurn() {
  window.turned = new Promise((done) => {
    let pressedAt;
    addEventListener(
      "keydown",
      ({ timeStamp }) => {
        pressedAt = timeStamp;
      },
      { capture: true, once: true },
    );
    const observer = new MutationObserver(() => {
      document.body.getBoundingClientRect();
      done(performance.now() - pressedAt);
      observer.disconnect();
    });
    observer.observe(document.querySelector(".words"), {
      characterData: true,
      childList: true,
      subtree: true,
    });
    // Two pages in a row may be the same.
    setTimeout(done, 1000, null);
  });
}

/** Skips and answers menus, until so many of the game's pages have gone by. Gives the pages a second. */
async function skipThrough(wanted) {
  const button = (name) =>
    [...document.querySelectorAll(".controls button")].find((one) => one.textContent === name);
  const { postMessage } = Worker.prototype;
  let [pages, turns] = [0, 0];
  Worker.prototype.postMessage = function (order) {
    if (order.name === "visit") pages += JSON.parse(order.body).step?.step.next ?? 0;
    postMessage.call(this, order);
  };
  const start = performance.now();
  while (pages < wanted) {
    await new Promise((done) => setTimeout(done, 1));
    if (button("Skip")?.getAttribute("aria-pressed") === "true") continue;
    const choices = document.querySelectorAll(".choice:not(.minor)");
    turns += 1;
    if (choices.length > 0)
      choices[button("Skip") ? turns % choices.length : choices.length - 1].click();
    button("Skip")?.click();
  }
  if (button("Skip")?.getAttribute("aria-pressed") === "true") button("Skip").click();
  return (1000 * pages) / (performance.now() - start);
}

async function turnPages(page, count) {
  const times = [];
  while (times.length < count) {
    await page.waitForTimeout(60);
    if (await page.locator(".choice").count()) {
      await page.locator(".choice").first().click();
      continue;
    }
    await page.evaluate(watchTurn);
    await press(page, "Space");
    times.push(...[await page.evaluate(() => window.turned)].filter(Boolean));
  }
  return times;
}

test(scripts, async (t) => {
  const game = dressUp();
  const { zip } = release(game, french, 'characters = "substitute"');
  const timed = () => {
    const start = performance.now();
    mitama("check", scripts);
    return performance.now() - start;
  };
  const baseline = Math.min(timed(), timed(), timed());
  console.log(`| Job | Median | Worst | Against \`mitama check\`, ${baseline.toFixed(0)} ms |`);

  let page;
  const openings = [];
  for (let count = 0; count < OPENINGS; count++) {
    await page?.context().close();
    page = await openReader(t);
    await choose(page, "Add a translation", zip);
    await page.waitForTimeout(1000);
    await page.evaluate(watchOpening);
    await choose(page, "Choose the folder", game);
    openings.push(await page.evaluate(() => window.opened));
  }
  report("from choosing the folder to the first line", openings, baseline);

  // A reload in the instant of the first line would cut off the first write to the browser's storage.
  await page.waitForTimeout(500);
  await page.reload();
  await choose(page, "Add a translation", zip);
  await choose(page, "Choose the folder", game);
  await hasten(page);
  await click(page, "Continue");
  await openMenu(page, "Preferences");
  await page.getByLabel("Skip unread").check();
  await press(page, "Escape");
  const speed = await page.evaluate(skipThrough, SKIPPED);
  report(`a page turn, after ${SKIPPED} pages`, await turnPages(page, TURNS), baseline);
  console.log(`Skipping: ${speed.toFixed(0)} pages a second. Memory: ${await megabytes()}.`);

  const start = performance.now();
  await openMenu(page, "Progress");
  await press(page, "Escape");
  report("a page turn, while the solver starts", await turnPages(page, 10), baseline);
  await openMenu(page, "Progress");
  await sees(page, ".tally", "%");
  console.log(
    `The solver answered within ${(performance.now() - start).toFixed(0)} ms. Memory: ${await megabytes()}.`,
  );
});
