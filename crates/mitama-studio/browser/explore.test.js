// Search, the graph, the findings, the assets, and the scripts that they all lead to.

import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import {
  click,
  field,
  follow,
  holds,
  inEnglish,
  isAt,
  open,
  pick,
  press,
  sees,
  serve,
  team,
  tool,
  typeOver,
  workspace,
} from "./harness.js";

const marks = (page, text) => sees(page, ".statement[aria-selected=true]", text);
const scrollOf = (locator) => locator.evaluate(({ scrollTop }) => scrollTop);

/** Turns the wheel over something, and gives how far that has scrolled once it is still. */
async function wheel(locator) {
  await locator.hover();
  await locator.page().mouse.wheel(0, 700);
  await locator.page().waitForTimeout(400);
  return scrollOf(locator);
}

test("each quick step has its address at once, and a held key makes just one", async (t) => {
  const page = await open(t, inEnglish(), "#/translate?script=yr1_00&line=1");
  const steps = () => page.evaluate(() => history.length);
  const isAtRow = (row) => page.locator(`[aria-selected=true][aria-posinset="${row}"]`).waitFor();
  await isAtRow(1);
  await page.locator('[aria-posinset="6"] .number').waitFor();
  const before = await steps();
  await page.keyboard.press("Alt+ArrowDown");
  await page.keyboard.press("Alt+ArrowDown");
  await isAtRow(3);
  assert.equal(await steps(), before + 2);

  await page.keyboard.down("Alt");
  await page.keyboard.down("ArrowDown");
  const first = await page.evaluate(() => location.hash);
  await page.keyboard.down("ArrowDown");
  await page.keyboard.down("ArrowDown");
  await page.waitForFunction((old) => location.hash !== old, first);
  assert.equal(await steps(), before + 3);
  await page.reload();
  await isAtRow(6);
});

test("a hit on a statement shows that statement, and says why the scene lies elsewhere", async (t) => {
  const page = await open(t, inEnglish());
  await press(page, "Control+k");
  await page.keyboard.type("1");
  await pick(page.getByLabel("Find"), "A variable");
  await page.getByRole("option", { name: "yr1_02:15" }).click();
  await marks(page, "ＦＣＫ");
  await sees(page, ".preview", "Line 15 waits for no click");
  await follow(page.locator(".preview"), "yr1_04:3");
  await marks(page, "灯がだめなら");
  await press(page, "ArrowUp", "ArrowDown");
  await click(page, "Play from here");
  await sees(page, ".sidebar h2", "yr1_04:3");
  await follow(page, "yr1_04:3");
  await click(page, "Translate this line");
  await isAt(page, "yr1_04:3");
  await follow(page.locator(".excerpt"), "1");
  await marks(page, "霧の鐘");
  await pick(page.getByLabel("Script"), "yr1_00");
  await marks(page, "灯台守の夜");
});

test("search marks its matches, finds fuzzy text, and stays as it was left", async (t) => {
  const script = Array.from({ length: 80 }, (_, index) => `澪「行${index}」`).join(";");
  const places = team(script, (lines) =>
    Object.assign(lines[3], { message: "An UNSURE\ntext", fuzzy: true }),
  );
  const page = await open(t, places, "#/search");
  await page.keyboard.type("unsure te");
  await sees(page, ".hit:has-text('needs work') mark", "UNSURE");
  await page.locator("[aria-busy=false]").waitFor();
  await press(page, "Enter", "Enter");
  await isAt(page, "yr1_00:4");

  await press(page, "Control+k");
  await page.keyboard.type("行");
  await typeOver(page.getByLabel("Said by"), "澪");
  await sees(page, "[role=status]", "80 results");
  const [list, top] = [page.getByRole("listbox"), await wheel(page.getByRole("listbox"))];
  assert.ok(top > 0);
  await page.getByRole("option", { name: "行16" }).dblclick();
  await isAt(page, "yr1_00:17");
  await page.keyboard.type("Mine");
  await holds(field(page), "Mine");
  await page.goBack();
  await sees(page, "[aria-selected=true]", "Mine");
  places.write(`${script};澪「行く」`);
  await sees(page, "[role=status]", "81 results");
  assert.equal(await scrollOf(list), top);
  await typeOver(page.getByLabel("Search for"), "");
  assert.equal(await scrollOf(list), 0);
  await follow(page, "yr1_00:2");
  await marks(page, "行1");
});

test("a finding shows its line, and the list of them stays as it was left", async (t) => {
  const places = team(
    Array.from({ length: 210 }, (_, index) => `□UPD odd${index}`)
      .join(";")
      .concat(";あ"),
  );
  const page = await open(t, places, "#/checks");
  await sees(page, ".finding .quote", "□UPD odd0");
  await page.getByRole("button", { name: /^Show more/ }).click();
  const last = page.locator(".finding", { hasText: "odd209" });
  await last.scrollIntoViewIfNeeded();
  await page.waitForTimeout(200);
  const top = await scrollOf(page.locator(".checks"));
  await follow(last, "Show it");
  await marks(page, "odd209");
  await sees(page, ".preview .remark", "transition");
  await page.goBack();
  await last.waitFor();
  assert.equal(await scrollOf(page.locator(".checks")), top);
  await page.goForward();
  await click(page, "Play from here");
  await sees(page, ".text-box", "あ");
});

test("the graph finds any script, zooms, and leads on by keys too", async (t) => {
  const places = inEnglish();
  writeFileSync(join(places.game, "silent.txt"), "\uFEFF□WAIT 1\n□END");
  const page = await open(t, places, "#/graph");
  await page.getByRole("link", { name: "yr1_00, 100% translated" }).waitFor();
  await pick(page.getByLabel("Find a script"), "silent");
  await page.locator('rect.marked[aria-label="silent"]').waitFor();

  const width = () => page.locator("svg").evaluate((svg) => svg.getBoundingClientRect().width);
  await page.getByRole("region", { name: "The graph" }).focus();
  for (const [zoom, direction] of [
    [() => press(page, "+"), 1],
    [() => press(page, "-"), -1],
    [() => click(page, "Zoom in"), 1],
    [() => click(page, "Zoom out"), -1],
    [() => click(page, "Fit"), 1],
  ]) {
    const before = await width();
    await zoom();
    assert.equal(Math.sign((await width()) - before), direction);
  }
  await page.getByRole("link", { name: /^yr1_00/ }).focus();
  await press(page, "Tab", "Enter");
  await marks(page, "網元の倉");
  await follow(page, "Graph of its inside");
  await page.getByRole("link", { name: /^lines? 8/ }).click();
  await marks(page, "ＷＩＮ");
  await follow(page, "Find in the graph");
  await page.locator('rect.marked[aria-label^="yr1_01"]').waitFor();
  await pick(page.getByLabel("Graph of"), "yr1_00");
  await page.getByRole("link", { name: "lines 18–20" }).waitFor();
});

test("an edited asset is marked, and stands beside the game's own", async (t) => {
  const places = inEnglish();
  const [art, edits] = [join(places.folder, "art"), join(places.work, "assets/mitama.arc")];
  tool("arc-extract", join(places.game, "mitama.arc"), art, "--convert");
  mkdirSync(edits, { recursive: true });
  for (const name of ["CG01.png", "new.bmp"])
    copyFileSync(join(art, "t01_1.png"), join(edits, name));
  const page = await open(t, places, "#/assets");
  await page.getByRole("option", { name: "S001.xa" }).click();
  await sees(page, ".details", "5.3 seconds");
  await click(page, "Stop");
  await Promise.all([
    page.waitForRequest("**/call/asset"),
    click(page.locator(".details"), "Play"),
  ]);
  await pick(page.getByLabel("Show"), "Edited");
  await sees(page, ".file", "new.bmpadded");
  await typeOver(page.getByLabel("Name"), "cg");
  await page.getByRole("option", { name: "CG01.bmp replaced" }).click();
  await sees(page, "figcaption", "The game's own 640 × 480");
  await sees(page, "figcaption", /Yours (?!640)\d+ ×/);
  await follow(page, "yr1_03:2");
  await sees(page, ".text-box", "船がこっちを");
  await page.goBack();
  await holds(page.getByLabel("Name"), "cg");
});

test("a damaged archive is not taken for a game without pictures", async (t) => {
  const places = workspace("tropical");
  for (const name of ["Graphic.pak", "Voice.pak"]) writeFileSync(join(places.game, name), "junk");
  const page = await open(t, places, "#/assets");
  await sees(page, ".listing", /An archive is damaged.*Graphic\.pak/);
  await click(page, "Show all 2");
  await sees(page, "dialog", "Voice.pak");
});

test("every view fits a window of 680 pixels", async (t) => {
  const page = await open(t, inEnglish(), "#/translate?script=yr1_00&line=10");
  await page.setViewportSize({ width: 680, height: 640 });
  for (const name of ["Play", "Search", "Graph", "Checks", "Assets", "Script", "Translate"]) {
    await follow(page.getByRole("navigation"), name);
    await page.waitForTimeout(300);
    const outside = await page
      .locator("button, select, input, textarea, .stage")
      .evaluateAll((all) =>
        all
          .filter((one) => one.getBoundingClientRect().right > innerWidth)
          .map((one) => one.outerHTML),
      );
    const overflow = await page.evaluate(() => document.documentElement.scrollHeight - innerHeight);
    assert.deepEqual([name, outside, overflow], [name, [], 0]);
  }
});

test("only the page's own requests are served", async (t) => {
  const { address } = await serve(t, workspace("game"));
  const { origin, port } = new URL(address);
  const status = (url, headers, body) =>
    new Promise((resolve, reject) => {
      const sent = request(url, { method: body ? "POST" : "GET", headers });
      sent
        .on("response", (answer) => resolve(answer.resume().statusCode))
        .on("error", reject)
        .end(body);
    });
  const news = `${address}call/news`;
  assert.equal(await status(address), 200);
  assert.equal(await status(news, { origin }, "0"), 200);
  assert.equal(await status(`${origin}/`), 403);
  assert.equal(await status(`${origin}/${"0".repeat(32)}/page/main.js`), 403);
  assert.equal(await status(address, { host: `other.test:${port}` }), 403);
  assert.equal(await status(news, { origin: "http://other.test" }, "0"), 403);
  assert.equal(await status(`${address}page/..%2FCargo.toml`), 404);
  assert.equal(await status(news, {}, " ".repeat(2 ** 27 + 1)), 413);
});
