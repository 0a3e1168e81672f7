// A plain stand-in for the server. Each line has a true identity, which is its key.

const NO_WORK = {
  tl: null,
  tlc: null,
  edit: null,
  name: null,
  notes: null,
  fuzzy: false,
  machine: null,
};

/** The story is an endless chain of this many pages and a menu. */
export const PAGES = 3;

export class Server {
  revision = 1;
  scripts = new Map();
  /** The key that each id stood for, under each stamp. */
  #keys = new Map();
  #lastKey = 0;

  constructor(random) {
    for (const name of ["a", "b", "empty", "c", "d"]) {
      const length = name === "empty" ? 0 : 1 + random.below(name === "b" ? 30 : 4);
      const lines = Array.from({ length }, () => this.newLine(random));
      // Some scripts are finished, and so hold nothing for the filter “Untranslated”.
      if (random.below(3) === 0) for (const line of lines) line.work.tl = "done";
      this.scripts.set(name, { lines, version: 0 });
      this.edited(name);
    }
  }

  get lines() {
    return [...this.scripts.values()].flatMap((script) => script.lines);
  }

  newLine(random) {
    this.#lastKey += 1;
    return {
      key: this.#lastKey,
      source: random.pick(["はい", "いいえ", `文${this.#lastKey}`]),
      work: { ...NO_WORK },
    };
  }

  /** Ids count equal lines, so an edit passes them from one line to another. */
  edited(name) {
    const script = this.scripts.get(name);
    script.version += 1;
    for (const [at, line] of script.lines.entries()) {
      const equals = script.lines.slice(0, at).filter(({ source }) => source === line.source);
      Object.assign(line, {
        id: `${name}:${line.source}:${equals.length}`,
        stamp: `v${script.version}`,
        script,
      });
      this.#keys.set(`${line.id} ${line.stamp}`, line.key);
    }
    this.touched(script);
  }

  touched(script) {
    this.revision += 1;
    script.revision = this.revision;
  }

  /** Gives what the page would get: a value, or an error. */
  answer(call, request) {
    const method = { news: this.#news, save: this.#save, visit: this.#visit }[call];
    try {
      return method
        ? { value: structuredClone(method.call(this, request)) }
        : { error: "not modelled", isGone: false };
    } catch (error) {
      return { error: error.message, isGone: false };
    }
  }

  #news(known) {
    const cells = ({ key, id, stamp, source, work }, at) => {
      const texts = [work.tl, work.tlc, work.edit, work.name, work.notes];
      return [
        key,
        id,
        stamp,
        null,
        at + 1,
        "message",
        null,
        null,
        source,
        standing(work),
        texts,
        work.fuzzy,
        null,
        [false, false, false],
        null,
      ];
    };
    const changed = [...this.scripts]
      .filter(([, script]) => script.revision > known)
      .map(([name, { lines }]) => ({ name, lines: lines.map(cells) }));
    const overview = {
      game: "game",
      translation: "work",
      has_translation: true,
      is_analysed: true,
      text_box: { cells: 60, lines: 3 },
      settings: {},
      plain_languages: [],
      troubles: [],
      damaged_archives: [],
      missing: 0,
      loads: 0,
    };
    const book = { revision: this.revision, names: ["", ...this.scripts.keys()], changed };
    return { overview, book: this.revision > known ? book : null };
  }

  #save({ line: { id, stamp }, base, mine }) {
    const line = this.lines.find(({ key }) => key === this.#keys.get(`${id} ${stamp}`));
    if (!line) throw new Error("the line is gone");
    const parts = Object.keys(NO_WORK).filter((part) => base[part] !== mine[part]);
    const is_conflict = parts.some((part) => ![base[part], mine[part]].includes(line.work[part]));
    if (!is_conflict) {
      for (const part of parts) line.work[part] = mine[part];
      this.touched(line.script);
    }
    const [{ work }, reviewed] = [line, { checked: false, edited: false }];
    return { work, standing: standing(work), reviewed, revision: this.revision, is_conflict };
  }

  #visit(to) {
    const from = to.step?.from ?? to.place?.along ?? { route: "", page: 0 };
    const bookmark = {
      start: "a",
      sketch: null,
      globals: {},
      max_steps: null,
      ...moved(from, to.step?.step),
    };
    const wording = { id: null, source: "", pages: null };
    const beat =
      bookmark.page < PAGES
        ? { kind: "page", speaker: null, name: null, text: wording, ruby: [], voices: [] }
        : { kind: "menu", options: [wording, wording] };
    const scene = {
      bookmark,
      script: "a",
      line: 1,
      beat,
      title: null,
      cuts: [],
      place: `line/a/${bookmark.page}`,
      marks: [],
      ahead: [],
      moments: [],
      music: null,
      globals: {},
      missing: [],
    };
    return { scene, doubt: null };
  }
}

function standing({ tl, fuzzy }) {
  return tl ? (fuzzy ? "fuzzy" : "translated") : "untranslated";
}

/** Where a move leads in the story. */
export function moved({ route, page }, move) {
  const taken = route ? route.split(",") : [];
  if (move?.next) return { route, page: Math.min(PAGES, page + move.next) };
  if (move?.choose !== undefined) return { route: [...taken, move.choose + 1].join(), page: 0 };
  if (!move?.back || (page === 0 && taken.length === 0)) return { route, page };
  return page > 0 ? { route, page: page - 1 } : { route: taken.slice(0, -1).join(), page: PAGES };
}
