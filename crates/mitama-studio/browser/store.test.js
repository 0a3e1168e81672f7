// Columns, changed scripts and the history, with real keys and clicks.

import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import {
  buttonIn,
  click,
  field,
  found,
  holds,
  isSaved,
  mitama,
  open,
  sees,
  serve,
  team,
  visit,
} from "./harness.js";

/** Presses Tab until a button has the focus, and then a key. */
async function tabTo(button, key) {
  await button.waitFor();
  const { keyboard } = button.page();
  for (let tabs = 0; !(await button.evaluate((one) => one === document.activeElement)); tabs++) {
    assert.ok(tabs < 90, "Tab never comes to the button");
    await keyboard.press("Tab");
  }
  await keyboard.press(key);
}

/** Runs a test once for each way to press a button. */
function testWithMouseAndKeys(title, run) {
  test(`${title}, by clicks`, (t) => run(t, (within, name) => buttonIn(within, name).click()));
  for (const key of ["Enter", "Space"]) {
    test(`${title}, by ${key}`, (t) =>
      run(t, (within, name) => tabTo(buttonIn(within, name), key)));
  }
}

async function retype(page, text) {
  await page.keyboard.press("Control+a");
  await page.keyboard.press("Delete");
  await isSaved(page);
  for (const key of text) {
    await page.keyboard.type(key);
    await isSaved(page);
  }
}

testWithMouseAndKeys(
  "slow typing stays in its column, and a button moves to another",
  async (t, press) => {
    const drafts = { TL: "First", TLC: "Second" };
    const places = team("ごめん", ([line]) =>
      Object.assign(line, { message: "Third", column: "Edit", drafts }),
    );
    const page = await open(t, places);
    await holds(field(page), "Third");
    await retype(page, "..So");
    await retype(page, ".No");
    const { message, column, drafts: kept } = places.entries()[0];
    assert.deepEqual([message, column, kept], [".No", "Edit", drafts]);

    await retype(page, "");
    assert.deepEqual(found(places, "Second"), ["yr1_00:1"]);
    await press(page, "TL");
    await holds(field(page), "First");
    await page.keyboard.type("!");
    await isSaved(page);
    assert.deepEqual(places.entries()[0].drafts, { TL: "First!" });
  },
);

test("retyping a speaker's name leaves a line's own name alone", async (t) => {
  const places = team("澪「あ」;澪「い」;澪「う」", (lines) => {
    for (const [at, name] of ["Mio", "Mio", "G"].entries()) lines[at].name = name;
  });
  const page = await open(t, places);
  await holds(page.getByLabel("Speaker's name"), "Mio");
  await page.getByLabel("Speaker's name").click();
  await retype(page, "Go");
  const said = mitama("find", places.game, "", "--translation", places.work);
  assert.deepEqual(said.match(/\w+(?=: )/g), ["Go", "Go", "G"]);
});

for (const [change, script, line] of [
  ["put above it", "はい;朝;はい;昼;はい;夜;はい", 5],
  ["cut above it", "昼;はい;夜;はい", 2],
]) {
  for (const typedBefore of [1, 8, 30]) {
    test(`typing stays on its line when an equal one is ${change} after ${typedBefore} keys`, async (t) => {
      const places = team("朝;はい;昼;はい;夜;はい");
      const page = await open(t, places, "#/translate?script=yr1_00&line=4");
      await sees(page, ".editor-heading", "yr1_00:4");
      const text = "Abcdefghijklmnopqrstuvwxyz0123456789abcdefghijklmnopqrstuvwxyz";
      await page.keyboard.type(text.slice(0, typedBefore), { delay: 80 });
      places.write(script);
      await page.keyboard.type(text.slice(typedBefore), { delay: 80 });
      await sees(page, ".editor-heading", `yr1_00:${line}`);
      await isSaved(page);
      const texts = places.entries().filter(({ message }) => /[a-z]/.test(message));
      assert.deepEqual(
        texts.map(({ message, position }) => [message, position]),
        [[text, `yr1_00:${line}`]],
      );
    });
  }
}

test("typing does not go on in another line when its own is deleted", async (t) => {
  const places = team("朝;はい;昼;はい;夜");
  const page = await open(t, places, "#/translate?script=yr1_00&line=2");
  await sees(page, ".editor-heading", "yr1_00:2");
  places.write("昼;はい;夜");
  await page.keyboard.type("and on ".repeat(5), { delay: 80 });
  await sees(page, ".editor", "has changed or gone");
  await holds(field(page), "and on ".repeat(5));
  assert.deepEqual(found(places, "on"), []);

  await click(page, "Build game");
  await sees(page, "dialog", "would be left out");
  await click(page, "Go on without it");
  await sees(page, "dialog", "still leads");
  await click(page.locator("dialog"), "Close");
  await click(page, "Move my text there");
  await isSaved(page);
  assert.deepEqual(found(places, "and on and on"), ["yr1_00:2"]);
});

test("unsaved text can be read, and discarded", async (t) => {
  const places = team("あ");
  writeFileSync(`${places.work}/~$yr1_00.json`, "");
  const page = await open(t, places);
  await page.keyboard.type("Stuck");
  await click(page, "Show unsaved text");
  await sees(page, "dialog blockquote", "Stuck");
  await click(page, "Discard");
  await isSaved(page);
  await page.keyboard.press("Escape");
  await holds(field(page), "");
  await page.keyboard.press("Control+z");
  await holds(field(page), "Stuck");
});

testWithMouseAndKeys("the history gives a replaced text back after a restart", async (t, press) => {
  const places = team("あ", ([line]) => Object.assign(line, { message: "Precious" }));
  const first = await serve(t, places);
  const page = await visit(t, first.address);
  await holds(field(page), "Precious");
  await retype(page, "X");
  await first.stop();

  const again = await open(t, places);
  await press(again, "History");
  await press(again.locator(".event", { hasText: "Precious" }), "Restore");
  await holds(field(again), "Precious");
  await isSaved(again);
  assert.deepEqual(found(places, "Precious"), ["yr1_00:1"]);
});

testWithMouseAndKeys("a line that an older copy fills is emptied again", async (t, press) => {
  const places = team("あ;い");
  const page = await open(t, places);
  await sees(page, ".editor-heading", "yr1_00:1");
  await page.keyboard.type("Wrong");
  await isSaved(page);
  const older = readFileSync(places.file);
  await page.keyboard.press("Control+a");
  await page.keyboard.press("Delete");
  await isSaved(page);
  writeFileSync(places.file, older);
  await press(page, "Get them back");
  await sees(page, "dialog", "The file has “Wrong” now");
  await press(page, "Restore");
  await sees(page, "dialog", "No text is missing");
  assert.equal(places.entries()[0].message, "あ");
});

test("a mark that an older copy takes away is put back", async (t) => {
  const places = team("あ;い");
  const page = await open(t, places);
  await sees(page, ".editor-heading", "yr1_00:1");
  await page.keyboard.type("Unsure");
  await isSaved(page);
  const older = readFileSync(places.file);
  await page.getByText("Needs work", { exact: true }).click();
  await isSaved(page);
  writeFileSync(places.file, older);
  await click(page, "Get them back");
  await sees(page, "dialog", "In the file, it no longer needs work");
  await click(page, "Restore");
  await sees(page, "dialog", "No text is missing");
  assert.deepEqual([places.entries()[0].message, places.entries()[0].fuzzy], ["Unsure", true]);
  await click(page.locator("dialog"), "Close");
  await page.keyboard.press("Control+z");
  await sees(page, ".notice", "Put back 1 line");
  assert.deepEqual([places.entries()[0].message, places.entries()[0].fuzzy], ["Unsure", undefined]);
});

test("a conflict that a copy from before the merge takes away comes back as one", async (t) => {
  const places = team("あ;い", (all) => Object.assign(all[0], { message: "Old" }));
  const [base, theirs] = ["-base", "-theirs"].map((ending) => places.work + ending);
  for (const copy of [base, theirs]) cpSync(places.work, copy, { recursive: true });
  const first = await open(t, { ...places, work: theirs });
  await holds(field(first), "Old");
  await first.keyboard.press("Control+a");
  await first.keyboard.press("Delete");
  await isSaved(first);
  const page = await open(t, places);
  await holds(field(page), "Old");
  await retype(page, "New");
  const unmerged = readFileSync(places.file);
  assert.throws(() => mitama("merge", base, places.work, theirs), /1 conflict/);
  await sees(page, ".rivals", "(nothing)");

  writeFileSync(places.file, unmerged);
  await click(page, "Get them back");
  await sees(page, "dialog", "comes back as a conflict");
  await click(page, "Restore");
  await sees(page, "dialog", "No text is missing");
  await click(page.locator("dialog"), "Close");
  await click(page, "Take this");
  await isSaved(page);
  assert.deepEqual([places.entries()[0].message, places.entries()[0].notes], ["あ", undefined]);
  assert.doesNotMatch(mitama("status", places.game, places.work, "--json"), /vanished|disputed/);
});

testWithMouseAndKeys(
  "an older copy is named, and what it lost is restored or left out",
  async (t, press) => {
    const places = team("あ;い;う;え");
    const older = readFileSync(places.file);
    const page = await open(t, places);
    await sees(page, ".editor-heading", "yr1_00:1");
    await page.keyboard.type("One\nTwo\nThree\nFour");
    await isSaved(page);
    writeFileSync(places.file, older);
    await sees(page, ".notice", "lost 4 texts");
    await press(page, "Get them back");
    await press(page, "Leave out");
    await sees(page, ".notice", "lost 3 texts");
    await page.locator("dialog li", { hasText: "One" }).waitFor({ state: "detached" });
    await press(page, "Restore");
    await sees(page, ".notice", "lost 2 texts");
    await page.locator("dialog li", { hasText: "Two" }).waitFor({ state: "detached" });
    await press(page, "Restore all");
    await sees(page, "dialog", "No text is missing");
    await press(page.locator("dialog"), "Close");
    await holds(field(page), "Four");
    assert.deepEqual(
      places.entries().map(({ message }) => message),
      ["あ", "Two", "Three", "Four"],
    );

    writeFileSync(places.file, older);
    await press(page, "Get them back");
    await press(page, "Leave all out");
    await page.locator(".notice", { hasText: "lost" }).waitFor({ state: "detached" });
    assert.deepEqual(readFileSync(places.file), older);
  },
);

test("the history gives a text back that was typed over a moment ago", async (t) => {
  const places = team("あ", ([line]) => Object.assign(line, { message: "Good" }));
  const page = await open(t, places);
  await holds(field(page), "Good");
  await page.keyboard.type(" oops");
  await buttonIn(page, "History").click();
  await buttonIn(page.locator(".event", { hasText: "replaced" }), "Restore").click();
  await holds(field(page), "Good");
  await isSaved(page);
  assert.equal(places.entries()[0].message, "Good");
});

test("text that release 0.1 left in the browser is saved", async (t) => {
  const places = team("あ");
  const page = await open(t, places);
  const [base, mine] = [null, "Left over"].map((text) => ({ text, fuzzy: false, notes: "" }));
  const edit = { id: places.entries()[0].id, source: "あ", base, mine };
  const stored = [`unsaved ${places.work} closed ${edit.id}`, JSON.stringify(edit)];
  await page.evaluate(([key, value]) => localStorage.setItem(key, value), stored);
  await holds(field(page), "Left over");
  await isSaved(page);
  assert.deepEqual(found(places, "Left over"), ["yr1_00:1"]);
});
