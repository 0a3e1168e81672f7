// A list of any length, of which only the rows in sight are in the page.

import { fill, h } from "./dom.js";

/** Browsers cannot make an element much taller, so a longer list scrolls faster instead. */
const MOST_PIXELS = 8_000_000;
const SPARE_ROWS = 6;

export class List {
  #length = 0;
  #selected = -1;
  #frame = 0;
  #rows = h("div", "rows");
  #extent = h("div", "extent", this.#rows);
  #rowHeight;
  #makeRow;
  #name;

  /**
   * @param {object} settings
   * @param {string} settings.label
   * @param {number} settings.rowHeight
   * @param {(index: number) => HTMLElement} settings.makeRow
   * @param {(index: number) => void} settings.select the user has moved to a row
   * @param {(index: number) => void} settings.activate the user has clicked it, or pressed Enter
   * @param {(first: number, end: number) => void} [settings.drawn]
   */
  constructor({ label, rowHeight, makeRow, select, activate, drawn }) {
    this.#rowHeight = rowHeight;
    this.#makeRow = makeRow;
    this.#name = label.toLowerCase();
    this.drawn = drawn;
    const properties = { className: "list", role: "listbox", ariaLabel: label, tabIndex: 0 };
    this.element = h("div", { ...properties, onscroll: () => this.draw() }, this.#extent);
    // Rows are made anew as data comes, so a click's two halves may meet different elements.
    this.#rows.onmousedown = (event) => {
      if (event.button !== 0) return;
      const row = event.target instanceof Element && event.target.closest("[aria-posinset]");
      if (row) activate(Number(row.ariaPosInSet) - 1);
      event.preventDefault();
    };
    this.element.onkeydown = (event) => {
      const page = Math.floor(this.element.clientHeight / rowHeight);
      /** @type {Record<string, number>} */
      const moves = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page };
      const by = { ...moves, Home: -this.#length, End: this.#length }[event.key];
      if (event.altKey || event.ctrlKey || this.#length === 0) return;
      if (by) select(Math.max(0, Math.min(this.#length - 1, this.#selected + by)));
      else if (event.key === "Enter" && this.#selected >= 0) activate(this.#selected);
      else return;
      event.preventDefault();
    };
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  /** @param {number} length */
  setLength(length) {
    this.#length = length;
    this.#extent.style.height = `${Math.min(length * this.#rowHeight, MOST_PIXELS)}px`;
    this.draw();
  }

  /**
   * Marks a row, or none with -1, and brings it into sight with the row after it.
   * @param {number} index
   */
  setSelected(index) {
    this.#selected = index;
    const top = this.element.scrollTop * this.#speed();
    const latest = (index - 1) * this.#rowHeight;
    const earliest = (index + 2) * this.#rowHeight - this.element.clientHeight;
    const isFar = top > latest + 2 * this.#rowHeight || top < earliest - 2 * this.#rowHeight;
    const wanted = isFar ? (latest + earliest) / 2 : Math.min(latest, Math.max(earliest, top));
    if (index >= 0) this.element.scrollTop = wanted / this.#speed();
    this.draw();
  }

  /** However often it is asked to, it draws once in a frame. */
  draw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#drawNow());
  }

  #drawNow() {
    const { scrollTop, clientHeight } = this.element;
    const top = scrollTop * this.#speed();
    const first = Math.max(0, Math.floor(top / this.#rowHeight) - SPARE_ROWS);
    const last = Math.ceil((top + clientHeight) / this.#rowHeight) + SPARE_ROWS;
    const end = Math.min(this.#length, last);
    const rows = Array.from({ length: end - first }, (_, offset) => this.#row(first + offset));
    fill(this.#rows, rows).style.top = `${first * this.#rowHeight - top + scrollTop}px`;
    this.element.setAttribute("aria-activedescendant", `${this.#name}-${this.#selected}`);
    this.drawn?.(first, end);
  }

  /** @param {number} index */
  #row(index) {
    const row = this.#makeRow(index);
    row.id = `${this.#name}-${index}`;
    row.role = "option";
    row.ariaSelected = String(index === this.#selected);
    row.ariaPosInSet = String(index + 1);
    row.ariaSetSize = String(this.#length);
    row.style.height = `${this.#rowHeight}px`;
    return row;
  }

  #speed() {
    const height = this.#length * this.#rowHeight;
    const { clientHeight } = this.element;
    return height > MOST_PIXELS ? (height - clientHeight) / (MOST_PIXELS - clientHeight) : 1;
  }
}
