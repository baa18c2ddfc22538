// A column: the heading of a stage, and its rows. Rows are drawn a chunk at a time, as they come into sight, so a
// function of any size is quick. A drawn row stays in the document, so that a selection of text lasts.
"use strict";

const ROW_HEIGHT = 20;
const CHUNK_ROWS = 64;
const MOST_IN_LEGEND = 300;
const SIGNS = { added: "+", removed: "\u2212", changed: "~", moved: "\u2195" };
const DETAILS =
  / :: .*|,? debug-location .*|,? implicit(-def)?( [a-z-]+)* \$\w+|(?<=%[\w.]+):\w+|\b(nofpexcept|killed|renamable) /g;

const tersely = (/** @type {string} */ text) => text.replace(DETAILS, "");

/** @param {Row} row */
function signOf({ change, move }) {
  const arrow = !move ? "" : move.distance ? `${move.distance < 0 ? "\u2191" : "\u2193"}${Math.abs(move.distance)}` : SIGNS.moved;
  return (SIGNS[change] ?? "") + arrow;
}

/** The text, with the words in which it differs from the other marked. @param {string} text @param {string} other */
function withDifference(text, other) {
  const [words, others] = [text, other].map((each) => each.split(/(?<=[ ,])|(?=[ ,])/));
  const most = Math.min(words.length, others.length);
  let [start, kept] = [0, 0];
  while (start < most && words[start] === others[start]) start++;
  while (start + kept < most && words.at(-1 - kept) === others.at(-1 - kept)) kept++;
  const end = words.length - kept;
  return [words.slice(0, start).join(""), span("difference", words.slice(start, end).join("")), words.slice(end).join("")];
}

/** @param {string} text @param {RegExp} pattern  with one group, around all of it */
const withMatches = (text, pattern) => text.split(pattern).map((part, index) => (index % 2 ? element("mark", {}, part) : part));

/** @typedef {{showsDetails: boolean, pattern?: RegExp, color?: string, selectedKey: number}} Look */
/** @typedef {{select: (column: Column, key: number, isStep: boolean) => void,
 *             color: (column: Column, name: string) => void, scrolled: (column: Column) => void}} ColumnEvents */

class Column {
  /** @param {Stage} stage @param {ColumnEvents} events */
  constructor(stage, events) {
    this.stage = stage;
    this.events = events;
    this.facts = factsOf(stage);
    this.defaultFact = mostTelling(this.facts, stage.rows.length);
    this.linesWithMessages = new Set(stage.messages.filter(isProblem).map((message) => message.line));
    /** @type {Look} */
    this.look = { showsDetails: undefined, selectedKey: 0 };
    /** @type {Fact|undefined} */
    this.fact = undefined;
    /** @type {Map<string, number>} */
    this.hues = new Map();
    this.placedAt = 0;

    this.chunks = Array.from({ length: Math.ceil(stage.rows.length / CHUNK_ROWS) }, (_, index) => {
      const height = Math.min(CHUNK_ROWS, stage.rows.length - index * CHUNK_ROWS) * ROW_HEIGHT;
      return element("div", { className: "chunk", style: `height: ${height}px` });
    });
    this.sheet = element("div", { className: "sheet code" }, ...this.chunks);
    this.listing = element("div", { className: "listing", tabIndex: 0, role: "listbox", ariaLabel: stage.name }, this.sheet);
    this.listing.onscroll = () => this.onScroll();
    this.listing.onclick = (event) => this.onClick(event);
    this.listing.onkeydown = (event) => this.onKey(event);
    this.chooser = element("select", { title: "The fact that colours the rows", autocomplete: "off" });
    this.comment = span("comment faint");
    this.legend = element("div", { className: "legend" });
    this.section = element("section", {}, this.heading(), this.listing);
  }

  // The heading

  /** @param {object} properties @param {(row: Row) => boolean} test @param {...(Node|string)} label */
  stepper(properties, test, ...label) {
    const onclick = (/** @type {MouseEvent} */ event) => this.selectNext(test, event.shiftKey ? -1 : 1);
    return element("button", { ...properties, onclick }, ...label);
  }

  heading() {
    const { stage } = this;
    const counts = Object.entries(SIGNS).flatMap(([change, sign]) => {
      const test = (/** @type {Row} */ row) => (change === "moved" ? Boolean(row.move) : row.change === change);
      const count = stage.rows.filter(test).length;
      return count ? [this.stepper({ className: change, title: `Next ${change} row` }, test, `${sign}${count} ${change}`)] : [];
    });
    if (!counts.length) counts.push(span("faint", stage.index ? "no change" : `${stage.rows.length} rows`));
    const title = element("div", {}, element("h2", { title: stage.summary }, stage.name), ...counts);
    this.chooser.append(
      ...this.facts.map(({ declaration: { name }, values }) => new Option(`${name} (${values.size})`, name)),
      new Option("no colours", "-"),
    );
    this.chooser.onchange = () => this.events.color(this, this.chooser.value);
    const colors = element("div", { style: "margin-top: 4px", hidden: !this.facts.length }, this.chooser, this.comment);
    return element("div", { className: "heading" }, title, colors, this.legend);
  }

  drawLegend() {
    const { fact } = this;
    this.chooser.value = fact?.declaration.name ?? "-";
    this.comment.textContent = fact?.declaration.comment ?? "";
    const buttons = [...this.hues].slice(0, MOST_IN_LEGEND).map(([value, hue]) => {
      const test = (/** @type {Row} */ row) => fact.values.get(row.key) === value;
      const count = span("faint", ` \u00d7${fact.counts.get(value)}`);
      return tint(this.stepper({ title: "Next row with this value" }, test, value, count), hue);
    });
    this.legend.replaceChildren(...buttons);
    if (this.hues.size > buttons.length)
      this.legend.append(span("faint", `and ${this.hues.size - buttons.length} more, each named at its row`));
  }

  // The rows

  /** @param {string} text */
  shown(text) {
    return this.look.showsDetails ? text : tersely(text);
  }

  /** @param {Row} row */
  drawRow(row) {
    const text = this.shown(row.text);
    const { pattern } = this.look;
    const parts = pattern?.test(text) ? withMatches(text, pattern) : row.was ? withDifference(text, this.shown(row.was)) : [text];
    const sign = span(`sign ${row.change ?? "moved"}`);
    sign.dataset.sign = signOf(row);
    const hasMessage = row.line && row.change !== "added" && this.linesWithMessages.has(row.line);
    const classes = ["row", !row.depth && "label", row.change, row.move && "has-moved", hasMessage && "has-message"];
    const properties = { className: classes.filter(Boolean).join(" "), id: this.idOf(row.key), role: "option" };
    const made = element("div", properties, sign, "  ".repeat(row.depth), span("text", ...parts));
    Object.assign(made.dataset, { key: row.key, line: row.line || "" });
    const value = this.fact?.values.get(row.key);
    if (value && this.hues.size > 1) made.appendChild(span("value")).dataset.value = value;
    return tint(made, this.hues.get(value));
  }

  /** @param {number} key */
  idOf(key) {
    return `row-${this.stage.index}-${key}`;
  }

  /** @param {number} index */
  drawChunk(index) {
    if (this.chunks[index]?.firstChild !== null) return;
    const rows = this.stage.rows.slice(index * CHUNK_ROWS, (index + 1) * CHUNK_ROWS);
    this.chunks[index].append(...rows.map((row) => this.drawRow(row)));
  }

  drawVisible() {
    const { scrollTop, clientHeight } = this.listing;
    if (!clientHeight) return;
    const chunkAt = (/** @type {number} */ y) => Math.floor(y / ROW_HEIGHT / CHUNK_ROWS);
    for (let index = chunkAt(scrollTop - clientHeight); index <= chunkAt(scrollTop + 2 * clientHeight); index++)
      this.drawChunk(index);
    this.markSelected(true);
  }

  /** A selection may reach over rows that were never in sight. */
  drawSelectedText() {
    this.chunks.forEach((chunk, index) => getSelection().containsNode(chunk, true) && this.drawChunk(index));
  }

  /** @param {boolean} isSelected */
  markSelected(isSelected) {
    const drawn = byId(this.idOf(this.look.selectedKey));
    drawn?.classList.toggle("selected", isSelected);
    drawn?.setAttribute("aria-selected", String(isSelected));
    this.listing.setAttribute("aria-activedescendant", drawn?.id ?? "");
  }

  /** Rows that are not drawn yet count too, so that the listing scrolls as far sideways everywhere. */
  fitSheet() {
    let [text, sign, line] = [0, 1, 0];
    for (const row of this.stage.rows) {
      if (row.text.length > text) text = Math.max(text, this.shown(row.text).length);
      if (row.move) sign = Math.max(sign, signOf(row).length);
      line = Math.max(line, row.line);
    }
    const marginsAndValue = 36;
    this.sheet.style.width = `${text + sign + marginsAndValue}ch`;
    this.sheet.style.setProperty("--lines", `${String(line).length + 1}ch`);
    this.sheet.style.setProperty("--signs", `${sign + 0.5}ch`);
  }

  /** @param {Look} look */
  setLook(look) {
    const old = this.look;
    const named = this.facts.find(({ declaration }) => declaration.name === look.color);
    const fact = look.color === "-" ? undefined : (named ?? this.defaultFact);
    this.markSelected(false);
    this.look = look;
    if (look.showsDetails !== old.showsDetails) this.fitSheet();
    if (fact === this.fact && look.showsDetails === old.showsDetails && look.pattern?.source === old.pattern?.source) return;
    for (const chunk of this.chunks) chunk.replaceChildren();
    if (fact !== this.fact || old.showsDetails === undefined) {
      this.fact = fact;
      this.hues = fact ? huesOf(fact) : new Map();
      this.drawLegend();
    }
  }

  // Scrolling

  /** How far below the top of the listing the row is; NaN if the stage has no such row. @param {number} key */
  heightOf(key) {
    return this.stage.indexOf.get(key) * ROW_HEIGHT - this.listing.scrollTop;
  }

  /** @param {number} key @param {number} height */
  placeRow(key, height) {
    if (!this.stage.indexOf.has(key)) return;
    this.listing.scrollTop = this.stage.indexOf.get(key) * ROW_HEIGHT - height;
    this.placedAt = this.listing.scrollTop;
  }

  /** @param {number} key */
  reveal(key) {
    const lowest = this.listing.clientHeight - ROW_HEIGHT;
    const height = this.heightOf(key);
    const nearest = Math.max(0, Math.min(lowest, height));
    this.placeRow(key, Math.abs(height - nearest) <= ROW_HEIGHT ? nearest : Math.floor(lowest / 2));
  }

  /** Scrolls to the code that the other column shows, by the row with that key or else by the first that both have.
   * @param {Column} other @param {number} [key] */
  follow(other, key) {
    const { rows } = other.stage;
    const isShared = (/** @type {Row} */ row) => !row.move && this.stage.indexOf.has(row.key) && !rowAt(this.stage, row.key).move;
    let index = Math.floor(other.listing.scrollTop / ROW_HEIGHT);
    while (index < rows.length - 1 && !isShared(rows[index])) index++;
    const anchor = this.stage.indexOf.has(key) ? key : rows[index]?.key;
    this.placeRow(anchor, other.heightOf(anchor));
  }

  // Input

  onScroll() {
    this.drawVisible();
    if (this.listing.scrollTop === this.placedAt) return;
    this.placedAt = this.listing.scrollTop;
    this.events.scrolled(this);
  }

  /** @param {MouseEvent} event */
  onClick({ target }) {
    const row = target instanceof Element && target.closest(".row");
    if (row instanceof HTMLElement && getSelection().isCollapsed) this.events.select(this, Number(row.dataset.key), true);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const page = Math.floor(this.listing.clientHeight / ROW_HEIGHT) - 1;
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity }[event.key];
    const direction = { n: 1, N: -1 }[event.key];
    const hasControl = event.ctrlKey || event.metaKey || event.altKey;
    if (hasControl && event.key === "a") getSelection().selectAllChildren(this.sheet);
    else if (step && !hasControl) this.stepBy(step);
    else if (direction && !hasControl) this.selectNext((row) => Boolean(row.change || row.move), direction);
    else return;
    event.preventDefault();
  }

  /** Without a selected row, it starts from the first in sight. */
  selectedIndex() {
    return this.stage.indexOf.get(this.look.selectedKey) ?? Math.ceil(this.listing.scrollTop / ROW_HEIGHT) - 1;
  }

  /** @param {number} step */
  stepBy(step) {
    const { rows } = this.stage;
    const row = rows[Math.max(0, Math.min(rows.length - 1, this.selectedIndex() + step))];
    if (row) this.events.select(this, row.key, false);
  }

  /** Selects the next row that passes the test, and wraps round. @param {(row: Row) => boolean} test @param {number} direction */
  selectNext(test, direction) {
    const { rows } = this.stage;
    const start = this.selectedIndex();
    for (let distance = 1; distance <= rows.length; distance++) {
      const row = rows.at((start + direction * distance) % rows.length);
      if (test(row)) return this.events.select(this, row.key, false);
    }
  }
}
