// A mod's scripts, a release's name, and pictures with text.

import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  click,
  follow,
  inEnglish,
  mitama,
  open,
  pick,
  root,
  sees,
  tool,
  typeOver,
  workspace,
} from "./harness.js";
import { eventsOf, give, hasten, openReader, playsAs } from "./reading.js";

test("Checks, Graph and Script follow the modder's editor", async (t) => {
  const places = workspace("game");
  const work = join(places.folder, "mod");
  cpSync(join(root, "docs/sample/mod"), work, { recursive: true });
  const script = join(work, "scripts/yr1_04.txt");
  const text = readFileSync(script, "utf8");
  const page = await open(t, { ...places, work });
  await follow(page, "Checks");
  await sees(page, ".empty", "The mod breaks nothing");

  writeFileSync(script, text.replace("□鐘\n", "□鐘\n□ＬＯＤ　ＹＲ９\n"));
  await sees(page, ".finding", "could reach this ending");
  await sees(page, ".finding", "missing-script");
  await click(page, "Release");
  await sees(page, ".report", "Nothing was written");
  await click(page, "Close");
  await follow(page, "Graph");
  await sees(page, "svg text", /yr1_04.*changed, 2 lost/);

  writeFileSync(script, `${text}é`);
  await sees(page, ".notice", "yr1_04.txt:13");
  await click(page, "Build game");
  await sees(page, ".report", "yr1_04.txt:13");
  await click(page, "Close");
  writeFileSync(script, text);
  await page.locator(".notice").waitFor({ state: "detached" });
  await click(page, "Release");
  await sees(page, ".report", "Hand it to players");
  assert.doesNotMatch(await page.locator(".report").innerText(), /Translated/);
  await click(page, "Close");
  await follow(page, "Script");
  await pick(page.getByLabel("Script"), "yr1_04");
  await sees(page, ".statement.changed", "猫を探しに行く");
  assert.equal(await page.locator(".statement.changed").count(), 7);
});

test("a build that is copied over the game stops a release, until the game is put back", async (t) => {
  const places = workspace("game");
  const work = join(places.folder, "mod");
  cpSync(join(root, "docs/sample/mod"), work, { recursive: true });
  const archive = join(places.game, "text.arc");
  const untouched = readFileSync(archive);
  const page = await open(t, { ...places, work });
  await click(page, "Build game");
  await sees(page, ".report", "Wrote 2 files");
  cpSync(await page.locator(".paths code", { hasText: "text.arc" }).innerText(), archive);
  await click(page, "Close");
  await follow(page, "Checks");
  await sees(page, ".finding", "text.arc: this is a trial build");
  assert.equal(await page.locator(".checks .empty").count(), 0);
  await click(page, "Release");
  await sees(page, ".report", "this is a trial build");
  await sees(page, ".report", "Nothing was written");
  await click(page, "Close");
  writeFileSync(archive, untouched);
  await page.locator(".finding", { hasText: "trial build" }).waitFor({ state: "detached" });
  await click(page, "Release");
  await sees(page, ".report", "Wrote 1 file");
});

test("a mod's zip plays in the reader, under its name", async (t) => {
  const { folder, game } = workspace("game");
  const zip = join(folder, "mod.zip");
  mitama("release", game, join(root, "docs/sample/mod"), "-o", zip);
  const page = await openReader(t);
  await give(page, game, zip);
  await sees(page, ".credits", "The Cat at Dawn 1.0");
  await hasten(page, true);
  await playsAs(page, eventsOf(game, "--mod", join(root, "docs/sample/mod"), "--route", "2,r0,2"));
});

test("a picture is marked and copied, and counts once it is edited", async (t) => {
  const places = inEnglish();
  const pictures = () => JSON.parse(mitama("status", places.game, places.work, "--json")).pictures;
  const page = await open(t, places);
  await follow(page, "Assets");
  await click(page, "Mark as needing translation");
  await sees(page, ".file", "to translate");
  await click(page, "Make a copy to edit");
  await sees(page, ".notice", "bg001.png");
  assert.deepEqual(pictures(), { marked: 1, translated: 0 });
  const patch = (name) =>
    JSON.parse(mitama("patch", places.game, places.work, "-o", join(places.folder, name), "--json"))
      .files;
  assert.equal(patch("unedited").length, 1);

  const copy = join(places.work, "assets/mitama.arc/bg001.png");
  cpSync(join(root, "docs/sample/mod/assets/mitama.arc/CG02.png"), copy);
  await sees(page, ".file", /translated$/);
  assert.deepEqual([pictures(), patch("edited").length], [{ marked: 1, translated: 1 }, 2]);
  await click(page, "It has no text to translate");
  await sees(page, ".file", "replaced");
});

test("a release is named in the settings", async (t) => {
  const places = inEnglish();
  const page = await open(t, places);
  await click(page, "Settings");
  await typeOver(page.getByLabel("Title"), "<i>Light");
  await typeOver(page.getByLabel("Version"), "1.10");
  await typeOver(page.getByLabel("Authors"), "Ana, Bo\n");
  await page.locator("dialog").waitFor({ state: "detached" });
  await click(page, "Release");
  await sees(page, ".report", "Wrote 1 file");
  assert.match(
    String(tool("mitama-apply", `${places.work}.zip`, places.game)),
    /<i>Light 1.10, by Ana and Bo/,
  );
  assert.match(
    readFileSync(join(places.work, "mitama.toml"), "utf8"),
    /release = "1.10"\nauthors = \["Ana", "Bo"\]/,
  );
});
