// Times the studio as a user meets it: `npm run bench -- GAME [TRANSLATION]`.

import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { field, mitama, open, serve, tool, typeOver, visit, workspace } from "./harness.js";

const SAMPLES = 40;
const [game, translation] = process.argv
  .slice(2)
  .map((path) => resolve(process.env.INIT_CWD, path));

function report(job, times, baseline) {
  const sorted = times.toSorted((a, b) => a - b);
  const [median, worst] = [sorted[sorted.length >> 1], sorted.at(-1)];
  const ratio = (median / baseline).toFixed(2);
  console.log(`| ${job} | ${median.toFixed(0)} ms | ${worst.toFixed(0)} ms | ${ratio}× |`);
}

async function repeat(count, job) {
  const results = [];
  for (let index = 0; index < count; index++) results.push(await job(index));
  return results;
}

async function timed(job) {
  const start = performance.now();
  await job();
  return performance.now() - start;
}

/** Notes when the user acts, and forgets the requests before that. */
function noteActs() {
  const note = ({ timeStamp }) => {
    window.pressedAt = timeStamp;
    performance.clearResourceTimings();
  };
  for (const type of ["keydown", "popstate"]) addEventListener(type, note, { capture: true });
}

/** From the next key until the editor has another line, laid out. */
function watchMove() {
  window.moved = new Promise((done) => {
    const observer = new MutationObserver(() => {
      document.body.getBoundingClientRect();
      done(performance.now() - window.pressedAt);
      observer.disconnect();
    });
    observer.observe(document.querySelector(".editor-heading"), {
      characterData: true,
      subtree: true,
    });
  });
}

/** From the last act until the scene and the picture that it asked for have arrived. */
function sceneAfterAct() {
  const calls = performance.getEntriesByType("resource");
  const ends = calls.filter(({ name }) => /call\/(visit|picture)/.test(name));
  return ends.length
    ? Math.max(...ends.map((call) => call.responseEnd)) - window.pressedAt
    : Infinity;
}

/** From the next key until the text box has it. */
function watchKey(text) {
  const box = document.querySelector(".text-box");
  window.shown = new Promise((done) => {
    const check = () =>
      box.textContent.normalize("NFKC").includes(text) &&
      done(performance.now() - window.pressedAt);
    new MutationObserver(check).observe(box, {
      characterData: true,
      childList: true,
      subtree: true,
    });
  });
}

/** The time of each frame while the list scrolls from end to end. */
async function scroll(frames) {
  const [list, times] = [document.querySelector(".list"), []];
  for (let frame = 0; frame <= frames; frame++) {
    times.push(await new Promise(requestAnimationFrame));
    list.scrollTop = (list.scrollHeight * frame) / frames;
  }
  return times.slice(1).map((time, index) => time - times[index]);
}

test(game, async (t) => {
  const places = { game, work: join(workspace("tropical").folder, "work") };
  if (translation) cpSync(translation, places.work, { recursive: true });
  else mitama("export", game, places.work, "--format", "json");
  const hits = mitama("find", game, "。", "--json").trim().split("\n").map(JSON.parse);
  const lines = hits.filter((hit) => hit.kind === "message");
  const baseline = Math.min(
    ...(await repeat(5, () => timed(() => mitama("find", game, "--unused")))),
  );
  console.log(`| Job | Median | Worst | Against \`mitama find\`, ${baseline.toFixed(0)} ms |`);

  const page = await visit(t, "about:blank");
  await page.addInitScript(noteActs);
  let studio;
  const start = async () => {
    await Promise.all([studio?.stop(), page.goto("about:blank")]);
    return timed(async () => {
      studio = await serve(t, places);
      await page.goto(`${studio.address}#/translate`, { waitUntil: "commit" });
      await page.waitForFunction(() => document.querySelector("textarea"));
    });
  };
  report("from the command to a line that can be typed", await repeat(5, start), baseline);

  await page.waitForTimeout(2000);
  const samples = Math.min(SAMPLES, lines.length - 1);
  const scene = async (index) => {
    const { script, line } = lines[Math.floor(((index + 0.5) * lines.length) / samples)];
    await page.goto(`${studio.address}#/translate?script=${script}&line=${line}`);
    await page.waitForTimeout(600);
    return page.evaluate(sceneAfterAct);
  };
  report("the scene of a line in another script", await repeat(samples, scene), baseline);

  await typeOver(field(page), "");
  const type = async (index) => {
    const typed = "abcdefghijklmnopqrst".slice(0, index + 1);
    await page.evaluate(watchKey, typed);
    await page.keyboard.press(typed.at(-1));
    await page.waitForTimeout(index % 4 ? 120 : 500);
    return page.evaluate(() => window.shown);
  };
  report("a keystroke's preview", await repeat(12, type), baseline);

  while (!(await page.getByLabel("Speaker's name").count())) await page.keyboard.press("Enter");
  await page.getByLabel("Speaker's name").click();
  await page.keyboard.type("x");
  await page.waitForTimeout(310);
  await typeOver(field(page), "");
  report("the same, just as a speaker's new name is saved", await repeat(4, type), baseline);
  await page.waitForTimeout(3000);

  const move = async () => {
    await page.evaluate(watchMove);
    await page.keyboard.press("Enter");
    await page.waitForTimeout(300);
    return page.evaluate(() => window.moved);
  };
  report("Enter, until the next line can be typed", await repeat(SAMPLES, move), baseline);
  const moveToScene = () => move().then(() => page.evaluate(sceneAfterAct));
  report("Enter, until its scene has come", await repeat(SAMPLES, moveToScene), baseline);
  await page.getByLabel("Script").selectOption("game");
  await page.waitForTimeout(1000);
  report("the same in the whole game's list", await repeat(SAMPLES, move), baseline);
  report("a frame of the whole game's list", await page.evaluate(scroll, 200), baseline);
});

test("a mod", async (t) => {
  const work = join(workspace("tropical").folder, "mod");
  tool("arc-extract", join(game, "text.arc"), join(work, "scripts"));
  const script = join(work, "scripts/yr1_00.txt");
  const text = new TextDecoder("shift_jis").decode(readFileSync(script));
  const baseline = Math.min(...(await repeat(5, () => timed(() => mitama("check", game)))));
  const page = await open(t, { game, work }, "#/checks");
  await page.waitForTimeout(3000);
  const save = async (index) => {
    await page.waitForTimeout(1000 + 37 * index);
    writeFileSync(script, `□JMP nowhere${index}x\n${text}`);
    const isShown = (label) => document.body.textContent.toLowerCase().includes(label);
    return timed(() => page.waitForFunction(isShown, `nowhere${index}x`));
  };
  report(
    "from a modder's save to Checks, against `mitama check`",
    await repeat(10, save),
    baseline,
  );
});
