// Opens `mitama-reader.html` from a file, as a player does.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import {
  browser,
  buttonIn,
  click,
  mitama,
  press,
  root,
  sees,
  visit,
  workspace,
} from "./harness.js";

const file = process.env.MITAMA_READER ?? join(root, "target/dist/mitama-reader.html");
assert.ok(existsSync(file), "run `cargo xtask reader` first");
export const READER = pathToFileURL(file).href;

export const UPRIGHT = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
export const SIDEWAYS = { ...UPRIGHT, viewport: { width: 640, height: 360 } };

/** Any request that leaves the page fails the test. */
export async function openReader(
  t,
  options = { viewport: { width: 1024, height: 700 } },
  prepare = () => {},
) {
  const context = await browser.newContext({
    permissions: ["clipboard-read", "clipboard-write"],
    ...options,
  });
  const requests = [];
  context.on(
    "request",
    (request) =>
      /^(data|blob):/.test(request.url()) ||
      request.url() === READER ||
      requests.push(request.url()),
  );
  t.after(() =>
    assert.deepEqual(
      requests.filter((url) => !url.startsWith("http://127.0.0.1")),
      [],
    ),
  );
  await context.addInitScript(prepare);
  return visit(t, READER, context);
}

/** Clicks the button, and answers the browser's dialog. */
export async function choose(page, label, files) {
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    page.locator(".picker", { hasText: label }).click(),
  ]);
  const chosen = chooser.setFiles(files);
  // For a folder, Playwright's own wait can time out on a busy machine. The caller waits for the outcome.
  if (label === "Choose the folder") chosen.catch(() => {});
  else await chosen;
}

export async function give(page, game, zip) {
  if (zip) await choose(page, "Add a translation", zip);
  await choose(page, "Choose the folder", game);
  await page.locator(".title-screen").waitFor();
}

/** Makes each press turn a page, and has the reader ask about battles and dice if it `asks`. */
export async function hasten(page, asks = false) {
  await click(page, "Preferences");
  await page.getByLabel("Text speed").press("End");
  await page.getByLabel("Text waits").uncheck();
  for (const label of ["Ask who wins", "Ask what the dice"])
    await page.getByLabel(label).setChecked(asks);
  await press(page, "Escape");
}

export async function start(t, game, zip, options) {
  const page = await openReader(t, options);
  await give(page, game, zip);
  await hasten(page);
  await page.locator("#choice-0").click();
  return page;
}

/** A game of loose scripts, in which `;` stands for a line end, beside the sample's archives. */
export function gameOf(scripts) {
  const { folder, game } = workspace("game");
  const own = join(folder, "own");
  mkdirSync(own);
  for (const name of readdirSync(game).filter((name) => name !== "text.arc"))
    writeFileSync(join(own, name), readFileSync(join(game, name)));
  for (const [name, text] of Object.entries(scripts))
    writeFileSync(join(own, `${name}.txt`), `\uFEFF${text.replaceAll(";", "\n")}`);
  return own;
}

let releases = 0;

/** Gives the zip, and the translation's folder. `translate` gets each text and each name. */
export function release(game, translate, settings = "") {
  releases += 1;
  const work = `${game}-work${releases}`;
  mitama("export", game, work, "--format", "json");
  for (const name of readdirSync(work).filter((name) => name.endsWith(".json"))) {
    const entries = JSON.parse(readFileSync(join(work, name), "utf8"));
    for (const entry of entries) {
      entry.message = translate(entry.message, "text") ?? entry.message;
      if (entry.name) entry.name = translate(entry.name, "name") ?? entry.name;
    }
    writeFileSync(join(work, name), JSON.stringify(entries));
  }
  writeFileSync(join(work, "mitama.toml"), settings);
  mitama("release", game, work, "-o", `${work}.zip`);
  return { zip: `${work}.zip`, work };
}

export const reads = (page, text) => sees(page, ".text-box", text);

export async function openMenu(page, name) {
  if (!(await page.locator(".menu").count())) await click(page, "Menu");
  await click(page.locator(".menu nav"), name);
}

/** Gives the path of the file that a button downloads. */
export async function download(within, name, folder) {
  const button = buttonIn(within, name);
  const [file] = await Promise.all([button.page().waitForEvent("download"), button.click()]);
  const path = join(folder, file.suggestedFilename());
  await file.saveAs(path);
  return path;
}

export const eventsOf = (...words) =>
  mitama("play", ...words, "--json")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** Waits until the stage has this speaker and text, or these options. */
function shows(page, wanted) {
  const isShown = (wanted) => {
    const textOf = (element) => {
      const copy = element.cloneNode(true);
      for (const extra of copy.querySelectorAll("rt, kbd, .unseen")) extra.remove();
      return copy.textContent;
    };
    window.shown = [...document.querySelectorAll(".speaker, .page, .choice")].map(textOf);
    return JSON.stringify(window.shown) === JSON.stringify(wanted);
  };
  return page
    .waitForFunction(isShown, wanted)
    .catch(async () => assert.deepEqual(await page.evaluate(() => window.shown), wanted));
}

/** Follows the events of `mitama play` from the title screen to the end. */
export async function playsAs(page, events) {
  await click(page, "New game");
  for (const { event, speaker, text, options, decision } of events) {
    if (event === "say") {
      await shows(page, speaker ? [speaker, text] : [text]);
      await press(page, "Space");
    } else if (event === "menu") {
      await shows(page, options);
      await page
        .locator(".choice")
        .nth(Number(decision) - 1)
        .click();
    } else if (event === "battle") {
      await page.locator(".choice", { hasText: decision }).click();
    } else if (event === "roll") {
      await page.locator("#roll:focus").waitFor();
      await page.keyboard.type(decision.slice(1));
      await click(page, "Take this roll");
    }
  }
  await click(page, "Return to the title");
}
