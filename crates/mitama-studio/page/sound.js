// Music, voices and effects.

import { media, studio } from "./server.js";

/** @import { Cue } from "./types.js" */

const MUSIC_VOLUME = 0.5;

/** @type {AudioContext | undefined} */
let context;

/** A browser stays silent until the user has done something. */
function audio() {
  context ??= new AudioContext();
  context.resume();
  return context;
}
for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => context?.resume());

/** Plays one sound at a time. */
export class Channel {
  /** @type {AudioBufferSourceNode | undefined} */
  #source;
  #turn = 0;

  /**
   * Gives the sound's length in seconds, and throws if it cannot be played.
   * @param {Promise<Response>} request
   * @param {{ loops?: boolean, volume?: number }} how
   */
  async play(request, { loops = false, volume = 1 } = {}) {
    this.stop();
    const turn = this.#turn;
    const response = await request;
    const buffer = await audio().decodeAudioData(await response.arrayBuffer());
    if (turn === this.#turn) {
      const loopStart = Number(response.headers.get("x-loop-start"));
      const looping = { loop: loops, loopStart, loopEnd: buffer.duration };
      this.#source = new AudioBufferSourceNode(audio(), { buffer, ...looping });
      this.#source.connect(new GainNode(audio(), { gain: volume })).connect(audio().destination);
      this.#source.start();
    }
    return buffer.duration;
  }

  stop() {
    this.#turn += 1;
    this.#source?.stop();
    this.#source = undefined;
  }
}

const music = new Channel();
const voice = new Channel();
/** @type {Channel[]} */
let effects = [];
/** @type {{ key: string, failed: Promise<string[]> } | undefined} */
let track;

/**
 * Gives the cue's name if it cannot be played.
 * @param {Channel} channel
 * @param {Cue} cue
 */
function play(channel, cue) {
  const how = cue.kind === "music" ? { loops: true, volume: MUSIC_VOLUME } : {};
  return channel.play(media("sound", cue), how).then(
    () => [],
    () => [cue.name],
  );
}

/**
 * Plays a scene's cues, and gives the names of those that cannot be. Music goes on unless it changes.
 * @param {Cue[]} cues
 */
export async function playScene(cues) {
  const wanted = cues.find((cue) => cue.kind === "music");
  const key = `${studio.overview.loads} ${wanted?.name}`;
  if (!wanted) music.stop();
  if (track?.key !== key) track = wanted && { key, failed: play(music, wanted) };
  voice.stop();
  const others = cues.filter((cue) => cue.kind !== "music");
  const failures = others.map((cue) => {
    if (cue.kind === "voice") return play(voice, cue);
    const channel = new Channel();
    effects = [...effects.slice(-15), channel];
    return play(channel, cue);
  });
  return (await Promise.all([track?.failed ?? [], ...failures])).flat();
}

/**
 * Plays voices one after another, and gives the names of those that cannot be played.
 * @param {string[]} names
 */
export async function playVoices(names) {
  const failed = [];
  const run = ++voiceRun;
  for (const name of names) {
    if (run !== voiceRun) break;
    const seconds = await voice.play(media("sound", { name, kind: "voice" })).catch(() => null);
    if (seconds === null) failed.push(name);
    else if (name !== names.at(-1)) await new Promise((done) => setTimeout(done, seconds * 1000));
  }
  return failed;
}
let voiceRun = 0;

export function silence() {
  track = undefined;
  voiceRun += 1;
  for (const channel of [music, voice, ...effects]) channel.stop();
}
