// The reader shows exactly what `mitama play` does, and text stays text.

import assert from "node:assert/strict";
import { cpSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { click, mitama, press, sees, tool, workspace } from "./harness.js";
import {
  choose,
  eventsOf,
  gameOf,
  give,
  hasten,
  openMenu,
  openReader,
  playsAs,
  reads,
  release,
  start,
} from "./reading.js";

const SEEDS = Number(process.env.READER_SEEDS ?? 3);
const SETTINGS = 'wrap = 16\nlines = 2\ncharacters = "substitute"\n';

function french(text, sort) {
  if (sort === "name") return `Zoé${text.length}`;
  return text
    .split("￥")
    .map((page) => `Où ${"été là-bas ".repeat(page.length % 7)}${page.length}`)
    .join("￥");
}

for (const sample of ["game", "tropical"]) {
  test(`random routes of the ${sample} sample read as they play: bare, with a zip, and patched`, async (t) => {
    const { folder, game } = workspace(sample);
    const [{ zip }, patched] = [release(game, french, SETTINGS), join(folder, "patched")];
    cpSync(game, patched, { recursive: true });
    tool("mitama-apply", zip, patched);
    for (const [chosen, patch, played] of [
      [game, null, game],
      [game, zip, patched],
      [patched, null, patched],
    ]) {
      const page = await openReader(t);
      await give(page, chosen, patch);
      await hasten(page, true);
      const globals = join(folder, `${readdirSync(folder).length}.sav`);
      for (let seed = 1; seed <= SEEDS; seed++) {
        await playsAs(page, eventsOf(played, "--seed", String(seed), "--globals", globals));
      }
    }
  });
}

test("markup in a game, a patch or a file's name stays text", async (t) => {
  const tag = (name) => `<img src=x onerror=alert(${name})>`;
  const game = gameOf({
    yr1_00: `□STS ${tag(1)};<b>澪</b>「${tag(2)}」;□SLT;「</script><i>あ」 a;□a;終`,
  });
  const { zip } = release(game, (text) => `<u>${text}`, 'wrap = "none"');
  writeFileSync(join(game, "<s>.zip"), "no zip");
  const page = await openReader(t);
  await give(page, game);
  await sees(page, ".foyer", "<s>.zip");
  await choose(page, "Add a translation", zip);
  await hasten(page);
  await click(page, "New game");
  await reads(page, `<u><b>澪</b><u>${tag(2)}`);
  await press(page, "l", "l", "q", "Space");
  await sees(page, ".choice", "<u></script><i>あ");
  for (const [name, text] of [
    ["Saves", tag(2)],
    ["Backlog", "<u><b>澪</b>"],
  ]) {
    await openMenu(page, name);
    await sees(page, ".menu", text);
    assert.equal(await page.locator("main :is(img, u, i, s, script)").count(), 0);
  }
});

test("the original, the translation or both are shown, with ruby, and text can be selected", async (t) => {
  const { game } = workspace("tropical");
  const page = await start(t, game, release(game, french, SETTINGS).zip);
  await reads(page, "Où");
  await press(page, "l");
  await sees(page, ".text-box rt", "みつ");
  await openMenu(page, "Preferences");
  await click(page, "Both");
  await click(page, "Close");
  await reads(page, /Où.*いらっしゃい/s);

  const { x, y } = await page.locator(".page").first().boundingBox();
  await page.mouse.move(x + 1, y + 12);
  await page.mouse.down();
  await page.mouse.move(x + 120, y + 12, { steps: 4 });
  await page.mouse.up();
  assert.match(await page.evaluate(() => getSelection().toString()), /^Où/);
  await page.waitForTimeout(200);
  assert.equal(await page.evaluate(() => getSelection().isCollapsed), false);
});

test("a wrong folder, a wrong edition and a damaged file are explained", async (t) => {
  const [{ folder, game }, tropical] = [workspace("game"), workspace("tropical")];
  mitama("export", game, join(folder, "work"), "--format", "po");
  const page = await openReader(t);
  await choose(page, "Choose the folder", join(folder, "work"));
  await sees(page, "[role=alert]", "There is no game here");

  writeFileSync(join(game, "bgm.arc"), "nonsense");
  await choose(page, "Add a translation", release(tropical.game, french, SETTINGS).zip);
  await choose(
    page,
    "Choose its files",
    readdirSync(game).map((name) => join(game, name)),
  );
  await sees(page, ".foyer", /for a game that has Scenario.dat.*damaged.*bgm.arc/s);
  await click(page, "New game");
  await reads(page, "日が沈んでも");
  await sees(page, ".stage-missing", "S001");
});

test("a folder can be dropped", async (t) => {
  const { game } = workspace("game");
  const page = await openReader(t);
  const browser = await page.context().newCDPSession(page);
  const data = {
    items: [],
    files: [game, release(game, french, SETTINGS).zip],
    dragOperationsMask: 1,
  };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await browser.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
  await click(page, "New game");
  await reads(page, "Où");
});
