// The reader's backend. One worker plays, and a second solves, so that solving never holds up a page.

import { listen } from "./dom.js";
import { packedIn } from "./files.js";

/** @import { Chosen } from "../state/reader.js" */
/** @import { Backend } from "./backend.js" */

/** @typedef {{ files: Chosen[], patch: File | null }} Game */

const SOLVED = ["reach", "trail"];
/** An idle solver gives its memory back after this long. */
const IDLE_MILLISECONDS = 20_000;

const program = packedIn("worker").then(([script, module]) => ({
  address: URL.createObjectURL(new Blob([script?.file ?? ""], { type: "text/javascript" })),
  module: module?.file,
}));

/** A worker, which answers its messages in order. */
class Helper {
  #worker = program.then(({ address, module }) => {
    const worker = new Worker(address);
    listen(worker, "message", (/** @type {MessageEvent} */ { data }) => this.#take(data));
    listen(worker, "error", () => this.stop("this browser cannot run the reader; try a newer one"));
    worker.postMessage(module);
    return worker;
  });
  /** @type {{ resolve: (value: any) => void, reject: (error: Error) => void }[]} */
  #waiting = [];
  /** @type {string | null} */
  #stopped = null;

  get isStopped() {
    return this.#stopped !== null;
  }

  get isIdle() {
    return this.#waiting.length === 0;
  }

  /**
   * @param {import("../worker.js").Order} order
   * @returns {Promise<any>}
   */
  async send(order) {
    const worker = await this.#worker;
    if (this.#stopped) throw new Error(this.#stopped);
    worker.postMessage(order);
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  /** @param {string} reason */
  stop(reason) {
    this.#stopped ??= reason;
    this.#worker.then((worker) => worker.terminate());
    for (const { reject } of this.#waiting.splice(0)) reject(new Error(reason));
  }

  /** @param {{ value?: unknown, error?: string, isFatal?: boolean }} answer */
  #take({ value, error, isFatal }) {
    if (isFatal) return this.stop(`the reader ran out of memory or met a fault (${error})`);
    const waiter = this.#waiting.shift();
    if (error === undefined) waiter?.resolve(value);
    else waiter?.reject(new Error(error));
  }
}

export function workers() {
  /** @type {Game} */
  let game = { files: [], patch: null };
  /** @type {{ player?: Helper, solver?: Helper }} The player gets ready while the user chooses. */
  let helpers = { player: new Helper() };
  let isUsed = false;
  /** The solver then needs only the original. */
  let playsTheOriginal = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let idleTimer;

  /**
   * One that has stopped is started again.
   * @param {"player" | "solver"} role
   */
  function helper(role) {
    const running = helpers[role];
    if (running && !running.isStopped) return running;
    const fresh = new Helper();
    helpers[role] = fresh;
    fresh
      .send({ open: game, isOriginal: role === "solver" && playsTheOriginal })
      .catch((error) => fresh.stop(error.message));
    return fresh;
  }

  function restSolverLater() {
    clearTimeout(idleTimer);
    idleTimer = setTimeout(
      () => helpers.solver?.isIdle && helpers.solver.stop("it is idle"),
      IDLE_MILLISECONDS,
    );
  }

  /** @type {Backend} */
  const backend = {
    call(name, request) {
      const order = { name, body: JSON.stringify(request) };
      const answer = SOLVED.includes(name)
        ? helper("solver").send(order).finally(restSolverLater)
        : helper("player").send(order);
      return answer.then(({ bytes }) => JSON.parse(new TextDecoder().decode(bytes)));
    },
    async media(name, request) {
      const { bytes, mime, loopStart } = await helper("player").send({
        name,
        body: JSON.stringify(request),
      });
      return { file: new Blob([bytes], { type: mime }), loopStart };
    },
  };

  /**
   * Gives what was damaged, missing or passed over.
   * @param {Game} chosen
   * @returns {Promise<string[]>}
   */
  async function open(chosen) {
    // WebAssembly never gives memory back, so each game has workers of its own.
    if (isUsed) {
      for (const old of Object.values(helpers)) old.stop("another game was opened");
      helpers = { player: new Helper() };
    }
    [game, isUsed] = [chosen, true];
    const notes = await (helpers.player ?? new Helper()).send({ open: chosen, isOriginal: false });
    const contents = await backend.call("contents", null);
    playsTheOriginal = contents.has_both_languages && !contents.is_mod;
    return notes;
  }

  return { backend, open };
}
