// The glossary, repeats, replacing, review, spelling and conflicts.

import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  click,
  field,
  follow,
  holds,
  inEnglish,
  isAt,
  isSaved,
  mitama,
  open,
  pick,
  press,
  sees,
  team,
  typeOver,
} from "./harness.js";

const messages = (places) => places.entries().map(({ message }) => message);
const totals = ({ game, work }) => JSON.parse(mitama("status", game, work, "--json")).total;
const filled =
  (...texts) =>
  (all) =>
    texts.map((text, at) => Object.assign(all[at], text && { message: text }));
const isClosed = (page) => page.locator("dialog").waitFor({ state: "detached" });

async function become(page, role) {
  await page.locator(".who").click();
  await typeOver(page.getByLabel("Your name"), "Bo");
  await pick(page.getByLabel("Your role"), role);
  await click(page, "Save");
}

test("a term is added from a selection, marked, inserted, checked and dismissed", async (t) => {
  const places = team("神社;<b>神社</b>へ行く");
  const page = await open(t, places);
  await page.locator(".source").click({ clickCount: 3 });
  await press(page, "Control+g");
  await holds(page.getByLabel("Japanese"), "神社");
  await page.keyboard.type("<i>shrine\n");
  await isClosed(page);
  await sees(page, ".source mark", "神社");

  await follow(page, "Team");
  await click(page, "Glossary");
  await page.locator(".term-row", { hasText: "<i>shrine" }).click();
  await typeOver(page.getByLabel("Translation"), "shrine");
  await press(page, "Tab");
  await page.keyboard.type("temple\n");
  await isClosed(page);
  assert.match(
    readFileSync(join(places.work, "glossary.csv"), "utf8"),
    /\r\n神社,shrine,temple,,\r\n$/,
  );

  await follow(page, "Translate");
  await sees(page, ".chip", "神社 → shrine");
  await page.keyboard.type("A .");
  await press(page, "ArrowLeft", "Control+i");
  await page.keyboard.type("s\nA temple");
  await sees(page, ".context", "temple is to be avoided");
  await click(page, "Not here");
  await page.locator(".chip.faulty").waitFor({ state: "detached" });
  assert.deepEqual(messages(places), ["A shrines.", "A temple"]);
  assert.doesNotMatch(mitama("status", places.game, places.work, "--json"), /"glossary"/);
});

test("terms are added and removed with the buttons", async (t) => {
  const places = team("神社;川");
  const terms = () => readFileSync(join(places.work, "glossary.csv"), "utf8");
  const add = async (page, source, translation) => {
    await typeOver(page.getByLabel("Japanese"), source);
    await typeOver(page.locator("dialog").getByLabel("Translation"), translation);
    await click(page, "Save term");
    await isClosed(page);
  };
  const page = await open(t, places);
  await click(page, "Add term");
  await add(page, "神社", "shrine");
  await follow(page, "Team");
  await click(page, "Glossary");
  await click(page, "Add a term");
  await add(page, "川", "river");
  assert.match(terms(), /神社,shrine.*\r\n川,river/);
  await page.locator(".term-row", { hasText: "shrine" }).click();
  await click(page, "Remove term");
  await isClosed(page);
  assert.doesNotMatch(terms(), /shrine/);
  assert.match(terms(), /river/);
});

test("a line comes back although its review and its change were made elsewhere", async (t) => {
  const places = team("あ", (all) =>
    Object.assign(all[0], { message: "Old", drafts: { TLC: "." } }),
  );
  const page = await open(t, places);
  await sees(page, ".line .badge", "checked");
  writeFileSync(places.file, readFileSync(places.file, "utf8").replace("Old", "New"));
  await sees(page, ".stages", "review again");
  assert.equal(totals(places).checked, 0);
});

test("similar lines are taken with a key, and repeats and corrections go to the copies", async (t) => {
  const places = team(
    "明日は山へ行こう;明日は川へ行こう;あ;明日は川へ行こう;い;明日は川へ行こう",
    filled(null, "Teh river"),
  );
  const page = await open(t, places);
  await sees(page, ".suggestion ins", "山");
  await press(page, "Control+m");
  await holds(field(page), "Teh river");

  await follow(page, "Team");
  await click(page, "Fill in the repeats");
  await click(page, "Change 2 lines");
  await sees(page, ".notice", "Changed 2 lines.");
  await follow(page, "Translate");
  await press(page, "Enter");
  await typeOver(field(page), "The river");
  await click(page, "Correct the copies");
  await page.locator(".change").last().click();
  await click(page, "Change 1 line");
  await isClosed(page);
  assert.deepEqual(messages(places), [
    "Teh river",
    "The river",
    "あ",
    "The river",
    "い",
    "Teh river",
  ]);
});

test("a replacement is previewed, limited to a speaker, and is one step of undo", async (t) => {
  const places = team("澪「あ」;澪「い」;楓「う」", filled("Cat, cathedral", "A CAT", "cat"));
  const page = await open(t, places);
  await page.keyboard.type("!");
  await press(page, "Control+h");
  await page.keyboard.type("cat");
  await press(page, "Tab");
  await page.keyboard.type("dog");
  await sees(page, ".change ins", "DOG");
  await pick(page.getByLabel("Said by"), "澪");
  await click(page, "Change 2 lines");
  await isClosed(page);
  assert.deepEqual(messages(places), ["Dog, cathedral!", "A DOG", "cat"]);
  await press(page, "Control+z");
  await sees(page, ".notice", "Put back 2 lines.");
  assert.deepEqual(messages(places), ["Cat, cathedral!", "A CAT", "cat"]);
  await click(page, "Redo");
  await holds(field(page), "Dog, cathedral!");

  await follow(page, "Team");
  await click(page, "Replace everywhere");
  await typeOver(page.getByLabel("Find", { exact: true }), "cathedral");
  await typeOver(page.getByLabel("Replace with"), "tower");
  await sees(page, ".change ins", "tower");
  await click(page, "Change 1 line");
  await isClosed(page);
  assert.equal(messages(places)[0], "Dog, tower!");
});

test("one key approves, and a line comes back when its translation changes", async (t) => {
  const places = team("あ;い;う", filled("A", "B"));
  const page = await open(t, places);
  await become(page, "Checker");
  await press(page, "F7", "F2");
  await page.keyboard.type("!");
  await press(page, "F7", "F7");
  await isSaved(page);
  assert.equal(totals(places).checked, 2);

  await press(page, "Alt+ArrowUp", "Alt+ArrowUp");
  await click(page, "TL");
  await page.keyboard.type("?");
  await sees(page, ".stages", "review again");
  await pick(page.getByLabel("Show"), "To review");
  await sees(page, ".line", "B!");
  assert.equal(await page.locator(".line").count(), 1);
  await click(page, "Approve");
  await sees(page, ".line .badge", "checked");
  await follow(page, "Team");
  await sees(page, ".counts tr", /^Bo120$/);
  await sees(page, ".counts tr", /yr1_00:3/);
});

test("proofreading approves each page that is turned, and corrects in place", async (t) => {
  const places = inEnglish();
  const page = await open(t, places);
  await become(page, "Editor");
  await follow(page, "Play");
  await click(page, "Proofread");
  await sees(page, ".proofread", "left for Edit");
  const first = await field(page).inputValue();
  await page.keyboard.type(" Fixed.");
  await sees(page, ".preview", "Dusk Fixed.");
  await press(page, "Enter");
  await page.keyboard.down("Alt");
  await press(page, "ArrowDown");
  await page.keyboard.up("Alt");
  await press(page, ...Array(80).fill("Enter"));
  await sees(page, ".empty", "That was the last line");
  await isSaved(page);
  const { translated, edited } = totals(places);
  assert.equal(edited, translated - 1);
  assert.equal(
    JSON.parse(
      mitama("find", places.game, "Fixed.", "--translation", places.work, "--json"),
    ).text.replaceAll("\n", " "),
    `${first} Fixed.`,
  );

  await click(page, "Look for more");
  await sees(page, ".proofread", "only leads in");
  await press(page, ...Array(8).fill("Enter"));
  await isSaved(page);
  await click(page, "Look for more");
  await sees(page, ".empty", "Nothing is left");
});

test("an unknown word is added with one key, or leads to its line", async (t) => {
  const places = team("あ;い", filled("Nya nya cat", "Teh cat"));
  writeFileSync(join(places.work, "en.aff"), "SET UTF-8\n");
  writeFileSync(join(places.work, "en.dic"), "1\ncat\n");
  const page = await open(t, places);
  await click(page, "Settings");
  await typeOver(page.getByLabel("Spelling dictionary"), "en.dic\n");
  await isClosed(page);
  await follow(page, "Team");
  await click(page, "Spelling");
  await sees(page, ".word", "2 times");
  await press(page, "a");
  await page.locator(".word", { hasText: "Nya" }).waitFor({ state: "detached" });
  await follow(page, "yr1_00:2");
  await isAt(page, "yr1_00:2");
  assert.doesNotMatch(mitama("status", places.game, places.work, "--json"), /Nya/);
});

test("a merge's conflicts are listed and settled", async (t) => {
  const places = team("あ;い;う");
  const [base, theirs] = ["base", "theirs"].map((name) => join(places.work, "..", `${name}.json`));
  const typed = (word) =>
    JSON.stringify(
      places.entries().map((entry, at) => (at > 0 ? { ...entry, message: word } : entry)),
    );
  cpSync(places.file, base);
  writeFileSync(theirs, typed("Theirs"));
  writeFileSync(places.file, typed("Ours"));
  assert.throws(() => mitama("merge", base, places.file, theirs), /2 conflicts/);
  const page = await open(t, places);
  await pick(page.getByLabel("Show"), "In conflict");
  await click(page, "Take this");
  await press(page, "Enter");
  await page.keyboard.type(", mended");
  await click(page, "Keep this");
  await isSaved(page);
  const left = places.entries().map(({ message, notes, fuzzy }) => [message, notes ?? fuzzy]);
  assert.deepEqual(left.slice(1), [
    ["Theirs", undefined],
    ["Ours, mended", undefined],
  ]);
});

for (const [theirName, choice, chosen] of [
  ["Miyo", "Take this", "Miyo"],
  ["Miyo", "Keep this", "Meo"],
  ["", "Take this", "澪"],
]) {
  test(`a speaker's name is settled as ${chosen} on any of their lines, in one step`, async (t) => {
    const places = team("澪「あ」;澪「い」", (all) => {
      for (const entry of all) Object.assign(entry, { name: "Mio", message: "Text" });
    });
    const [base, theirs] = ["-base", "-theirs"].map((ending) => places.work + ending);
    for (const copy of [base, theirs]) cpSync(places.work, copy, { recursive: true });
    let page;
    for (const [work, name] of [
      [theirs, theirName],
      [places.work, "Meo"],
    ]) {
      page = await open(t, { ...places, work });
      await page.getByLabel("Speaker's name").click();
      await press(page, "Control+a", "Delete");
      await page.keyboard.type(name);
      await isSaved(page);
    }
    assert.throws(() => mitama("merge", base, places.work, theirs), /conflict/);
    const status = () => mitama("status", places.game, places.work, "--json");
    const disputes = () => JSON.parse(status()).findings.map(({ message }) => message);
    const before = disputes();

    await click(page, choice);
    await sees(page, ".notice", "Changed");
    assert.deepEqual(disputes(), []);
    assert.match(mitama("play", places.game, "--translation", places.work), RegExp(chosen));
    await page.getByRole("button", { name: "Undo" }).first().click();
    await sees(page, ".notice", "Put back");
    assert.deepEqual(disputes(), before);
    await sees(page, ".rivals", "Meo");
  });
}

test("F7 approves in the column that was picked for the line", async (t) => {
  const places = team("あ;い", filled("A", "B"));
  const page = await open(t, places);
  await isAt(page, "yr1_00:1");
  await click(page, "Edit");
  await press(page, "F7", "F7");
  await isSaved(page);
  assert.deepEqual([totals(places).checked, totals(places).edited], [1, 1]);
});

test("undo takes back the approval of a line that had come back for review", async (t) => {
  const places = team("あ;い", filled("A", "B"));
  const page = await open(t, places);
  const checked = () => isSaved(page).then(() => totals(places).checked);
  await isAt(page, "yr1_00:1");
  await click(page, "TLC");
  await page.keyboard.type("Checked");
  await isSaved(page);
  await click(page, "TL");
  await page.keyboard.type("!");
  await isSaved(page);
  await click(page, "TLC");
  await press(page, "F7");
  assert.equal(await checked(), 1);
  await press(page, "Control+z");
  await isAt(page, "yr1_00:1");
  assert.equal(await checked(), 0);
  assert.match(readFileSync(places.file, "utf8"), /A!|!A/);
  await press(page, "Control+y");
  assert.equal(await checked(), 1);
  await press(page, "Control+z", "Control+y", "Control+z");
  assert.equal(await checked(), 0);
});

test("an approval comes back when the change that took it away is undone, and in no other way", async (t) => {
  const places = team("あ", filled("A"));
  const page = await open(t, places);
  const checked = () => isSaved(page).then(() => totals(places).checked);
  await isAt(page, "yr1_00:1");
  await click(page, "TLC");
  await page.keyboard.type(".");
  assert.equal(await checked(), 1);
  await click(page, "TL");
  await page.keyboard.type("x");
  assert.equal(await checked(), 0);
  await page.getByText("History", { exact: true }).click();
  await sees(page, '[aria-label="History"]', "TLC");
  const approvals = page.locator('[aria-label="History"] li', { hasText: "TLC" });
  assert.equal(await approvals.getByRole("button").count(), 0);
  await press(page, "Control+z");
  assert.equal(await checked(), 1);
  await press(page, "Control+y");
  assert.equal(await checked(), 0);
});

async function proofreadTwoLines(t) {
  const places = team("あ;い", filled("A", "B"));
  const page = await open(t, places);
  await become(page, "Checker");
  await follow(page, "Play");
  await click(page, "Proofread");
  await sees(page, ".proofread", "2 lines left");
  return { places, page };
}

test("a line that the proofreader passes over is not approved", async (t) => {
  const { places, page } = await proofreadTwoLines(t);
  await click(page, "Pass over");
  await holds(field(page), "B");
  await click(page, "Turn the page");
  await isSaved(page);
  assert.equal(totals(places).checked, 1);
});

test("a line that the proofreader marks as needing work is not approved", async (t) => {
  const { places, page } = await proofreadTwoLines(t);
  await press(page, "F8", "Enter");
  await click(page, "Turn the page");
  await isSaved(page);
  assert.deepEqual([totals(places).fuzzy, totals(places).checked], [1, 1]);
});
