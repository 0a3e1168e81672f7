// Drafts by a language model, from a server that this test plays.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import {
  click,
  field,
  holds,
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

/** `before` may hold a request back, or give the status to fail it with. */
async function model(t, before = () => {}) {
  let requests = 0;
  const server = createServer(async (request, response) => {
    const { lines } = JSON.parse((await json(request)).messages[1].content);
    const status = (await before(requests++)) ?? 200;
    const texts = lines.filter(({ key }) => key).map(({ key }) => [key, `<b>Draft ${requests}`]);
    const message = { content: JSON.stringify(Object.fromEntries(texts)) };
    response
      .writeHead(status)
      .end(JSON.stringify({ choices: [{ message }], usage: { total_tokens: 9 } }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/v1`, requests: () => requests };
}

async function send(page, url) {
  await typeOver(page.getByLabel("Server"), url);
  await typeOver(page.getByLabel("Model"), "m\n");
}

test("a line is drafted, drafted again, and made a person's by typing", async (t) => {
  const [places, server] = [team("あ;い"), await model(t)];
  const page = await open(t, places);
  await click(page, "Draft this line");
  await sees(page, "dialog", "It drafts 1 line, in 1 request");
  await send(page, "localhost");
  await sees(page, "dialog", "must look like");
  assert.equal(server.requests(), 0);
  await send(page, server.url);
  await holds(field(page), "<b>Draft 1");
  await sees(page, ".editor-heading", "machine draft");

  await page.reload();
  await holds(field(page), "<b>Draft 1");
  await press(page, "Control+d");
  await holds(field(page), "<b>Draft 2");
  await press(page, "F8");
  await sees(page, ".notice", "approve it with F7");
  await press(page, "End", "x");
  await isSaved(page);
  await press(page, "Backspace");
  await isSaved(page);
  assert.ok(places.entries()[0].machine);
  // A pause ends the step of undo.
  await page.waitForTimeout(900);
  await page.keyboard.type(", mended");
  await isSaved(page);
  const marks = () => places.entries().map(({ fuzzy, machine }) => Boolean(fuzzy && machine));
  assert.deepEqual(
    [places.entries()[0].message, places.entries()[0].fuzzy],
    ["<b>Draft 2, mended", undefined],
  );
  await press(page, "Control+d");
  await sees(page, ".notice", "never replaces");
  await press(page, "Control+z");
  await isSaved(page);
  assert.deepEqual(marks(), [true, false]);
  await press(page, "F7");
  await isAt(page, "yr1_00:2");
  await isSaved(page);
  assert.deepEqual([marks(), places.entries()[0].tlc], [[false, false], undefined]);
});

test("a draft that is restored from the history is a draft again", async (t) => {
  const [places, server] = [team("あ"), await model(t)];
  const page = await open(t, places);
  await click(page, "Draft this line");
  await send(page, server.url);
  await holds(field(page), "<b>Draft 1");
  await typeOver(field(page), "Mine");
  await isSaved(page);
  await page.reload();
  await click(page, "History");
  await click(page.locator(".event", { hasText: "machine draft" }), "Restore");
  await sees(page, ".editor-heading", "machine draft");
  await isSaved(page);
  assert.equal(places.entries()[0].message, "<b>Draft 1");
  assert.equal(JSON.parse(mitama("status", places.game, places.work, "--json")).total.machine, 1);
});

test("a script is drafted while somebody types, and can be stopped", async (t) => {
  const places = team(Array.from({ length: 30 }, (_, at) => `あ${"い".repeat(at)}`).join(";"));
  let release;
  const typed = new Promise((resolve) => {
    release = resolve;
  });
  const server = await model(t, (number) =>
    number === 0 ? typed : number === 1 ? new Promise(() => {}) : 401,
  );
  const page = await open(t, places);
  await pick(page.getByLabel("Script"), "yr1_00");
  await click(page, "Draft this script");
  await send(page, server.url);
  await sees(page, ".notice", "30 left");
  await field(page).click();
  await page.keyboard.type("Mine");
  release();
  await page.keyboard.type(", all mine", { delay: 60 });
  await sees(page, ".notice", "10 left, 9 tokens used");
  await click(page, "Stop");
  await sees(page, ".notice", "Drafting has stopped");
  await isSaved(page);
  assert.equal(places.entries()[0].message, "Mine, all mine");
  assert.equal(places.entries().filter(({ machine }) => machine).length, 19);

  await click(page, "Draft this script");
  await click(page, "Send and draft");
  await sees(page, ".notice", "MITAMA_API_KEY");
  await click(page, "Close");
  await page.locator(".notice").waitFor({ state: "detached" });
  await pick(page.getByLabel("Show"), "Machine drafts");
  await sees(page, ".row .badge", "machine");
});
