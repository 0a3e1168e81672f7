// Calls to the server, and what it last said of the files.

/** @import { Calls, MediaCalls, Progress } from "./types.js" */

const POLL_MILLISECONDS = 1000;

export class ServerGone extends Error {
  message = "the studio's program has stopped";
}

/**
 * @param {string} name
 * @param {unknown} request
 */
async function post(name, request) {
  const sent = fetch(`call/${name}`, { method: "POST", body: JSON.stringify(request) });
  const response = await sent.catch(() => null);
  // A studio that was started again has another secret.
  if (!response || response.status === 403) throw new ServerGone();
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * @template {keyof Calls} Name
 * @param {Name} name
 * @param {Calls[Name][0]} request
 * @returns {Promise<Calls[Name][1]>}
 */
export async function call(name, request) {
  return (await post(name, request)).json();
}

/**
 * @template {keyof MediaCalls} Name
 * @param {Name} name
 * @param {MediaCalls[Name]} request
 */
export function media(name, request) {
  return post(name, request);
}

/**
 * Of several requests for the same thing, only the answer to the last may be shown. Each call of
 * the result starts a turn, and gives a test of whether that is still the latest.
 */
export function turns() {
  let latest = 0;
  return () => {
    const own = ++latest;
    return () => own === latest;
  };
}

/**
 * @typedef {object} News
 * @property {boolean} loaded files were read anew, so anything may differ
 * @property {boolean} saved a line was saved, here or in another tab
 * @property {boolean} analysed the analysis has just finished
 */

export const studio = {
  overview: await call("overview", null),
  /** @type {Progress[]} */
  progress: [],
  isGone: false,
  /** @type {((news: News) => void)[]} */
  listeners: [],
};

const pollTurn = turns();

export async function poll() {
  const isLatest = pollTurn();
  const old = studio.overview;
  const now = await call("overview", null).catch(() => null);
  const loaded = now !== null && now.loads !== old.loads;
  const saved = now !== null && now.saves !== old.saves;
  const progress = loaded || saved ? await call("progress", null).catch(() => null) : null;
  if (!isLatest()) return;
  studio.isGone = now === null;
  studio.overview = now ?? old;
  studio.progress = progress ?? studio.progress;
  const analysed = studio.overview.is_analysed && !old.is_analysed;
  for (const listener of studio.listeners) listener({ loaded, saved, analysed });
}

export async function keepPolling() {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    await poll();
  }
}
