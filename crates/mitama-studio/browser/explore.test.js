import assert from "node:assert/strict";
import { request } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { open, root, sees, serve, workspace } from "./harness.js";

const inEnglish = () => ({ ...workspace("game"), work: join(root, "docs/sample/english") });
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

test("Mitama is played, forwards and back, in either language", async (t) => {
  const page = await open(t, inEnglish(), "#/play");
  await sees(page, ".text-box", "The sun went down");
  await page.keyboard.press("Space");
  await sees(page, ".text-box", "One boat");
  await page.keyboard.press("l");
  await sees(page, ".text-box", "沖には");
  await page.keyboard.press("s");
  await press(page, "倉で油を探す");
  await sees(page, ".sidebar", "おじいさん");
  await page.locator(".stage").click();
  await press(page, "Win");
  await press(page, "Variables");
  await sees(page, ".sidebar", "flag1");
  await press(page, "Route");
  await sees(page, ".sidebar", "win the battle");
  await page.reload();
  await sees(page, ".text-box", "油があった");
  await page.keyboard.press("ArrowLeft");
  await sees(page, ".banner", "Battle against");
  await page.goBack();
  await sees(page, ".text-box", "油があった");
  assert.equal(await page.locator(".stage-missing li").count(), 0);
});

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

test("Tropical Kiss names what is missing, and reaches a line of a third play-through", async (t) => {
  const page = await open(t, workspace("tropical"), "#/play");
  await sees(page, ".text-box rt", "みつ");
  await sees(page, ".stage-missing", "bg_beach");
  await sees(page, ".stage-missing", "owner_001");
  await page.keyboard.press("Control+k");
  await page.getByLabel("Search for").fill("内緒");
  await page.getByRole("option", { name: "内緒" }).click();
  await page.getByRole("link", { name: "Play from here" }).click();
  await press(page, "Variables");
  await sees(page, ".sidebar", "g_bowls2");
});

test("the findings, the graph and the assets lead to lines", async (t) => {
  const page = await open(t, inEnglish(), "#/checks");
  await page.getByRole("link", { name: "Show it" }).click();
  await sees(page, ".text-box", "壺は空");
  await sees(page, ".doubt", "No player sees yr1_03:9");

  await page.getByRole("link", { name: "Graph" }).click();
  await page.getByRole("link", { name: "yr1_00, 100% translated" }).waitFor();
  await page.getByRole("link", { name: "yr1_02, 0% translated" }).click();
  await sees(page, ".source", "岬の灯台");

  await page.getByRole("link", { name: "Assets" }).click();
  await page.getByRole("option", { name: "S001.xa" }).click();
  await sees(page, ".details", "5.3 seconds");
  await page.getByRole("option", { name: "CG01.bmp" }).click();
  await sees(page, "figcaption", "640 × 480");
  await page.getByRole("link", { name: "yr1_03:2" }).click();
  await sees(page, ".text-box", "船がこっちを");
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
  const overview = `${address}call/overview`;
  assert.equal(await status(address), 200);
  assert.equal(await status(overview, { origin }, "null"), 200);
  assert.equal(await status(`${origin}/`), 403);
  assert.equal(await status(`${origin}/${"0".repeat(32)}/page/main.js`), 403);
  assert.equal(await status(address, { host: `other.test:${port}` }), 403);
  assert.equal(await status(overview, { origin: "http://other.test" }, "null"), 403);
  assert.equal(await status(`${address}page/..%2FCargo.toml`), 404);
  assert.equal(await status(overview, {}, " ".repeat(2 ** 20 + 1)), 413);
});
