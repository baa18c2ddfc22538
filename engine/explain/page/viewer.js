// Shows the record of one function at a time. Only the rows in sight are in the document, so a function of any
// size is quick. Text from the input only ever becomes text nodes.
//
// A record has `texts`, and flat tables of numbers. Notes and links count from 1, and 0 is none.
//   stages: name, end of its rows, end of its `noted`
//   rows:   key, text, line. A key is the same in all stages: even for an instruction, odd for a block
//   noted:  key, its last note
//   notes:  earlier note, kind, title, text, first link
//   links:  next link, key of the cause, its name, opening words, onward words, rule, text of a last rule
"use strict";

/** @typedef {{key: number, text: string, line: number, change?: string, was?: string}} Row */
/** @typedef {{kind: string, title: string, text: string, link: number}} Note */
/** @typedef {{name: string, rows: Row[], indexOf: Map<number, number>, noted: Map<number, number>,
 *             hues: Map<string, number>, fact?: string, listing?: HTMLElement}} Stage */

const ROW_HEIGHT = 20;
const SPARE_ROWS = 20;
const LINKS_AT_EACH_END = 6;
const HUES = [48, 205, 290, 170, 20, 245, 90, 330];
const KINDS = ["fired", "stopped", "refused", "fact"];
const SIGNS = { added: "+", removed: "\u2212", changed: "~", moved: "\u2195" };
const DETAILS = / :: .*|,? implicit(-def)?( [a-z-]+)* \$\w+|(?<=%[\w.]+):\w+| nofpexcept/g;
const CAUSE = "\x07";

let record;
/** @type {Stage[]} */
let stages = [];
/** @type {{stage?: Stage, key?: number}} */
let selection = {};

// The record

/** @param {number[]} table @param {number} width @param {number} number */
const entry = (table, width, number) => table.slice((number - 1) * width, number * width);

const nextLink = (/** @type {number} */ number) => record.links[(number - 1) * 7];

/** Oldest first. @param {Stage} stage @param {number} key @returns {Note[]} */
function notesOn(stage, key) {
  const notes = [];
  for (let number = stage.noted.get(key); number; ) {
    const [earlier, kind, title, text, link] = entry(record.notes, 5, number);
    notes.push({ kind: KINDS[kind], title: record.texts[title], text: record.texts[text], link });
    number = earlier;
  }
  // A step that is repeated says the same again.
  return [...new Map(notes.reverse().map((note) => [note.text, note])).values()];
}

/** @param {Row[]} rows */
const indexByKey = (rows) => new Map(rows.map((row, index) => [row.key, index]));

/** The members of a longest rising subsequence. @param {number[]} numbers */
function longestRise(numbers) {
  const ends = [];
  const before = new Map();
  for (const number of numbers) {
    let low = 0;
    for (let high = ends.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (ends[middle] < number) low = middle + 1;
      else high = middle;
    }
    before.set(number, ends[low - 1]);
    ends[low] = number;
  }
  const members = new Set();
  for (let number = ends.at(-1); number !== undefined; number = before.get(number)) members.add(number);
  return members;
}

/** Passes clear these hints wholesale, which would drown the real changes. @param {string} text */
const withoutKills = (text) => text.replaceAll(" killed ", " ");

/** The new rows with their changes marked, and the removed ones among them. @param {Row[]} old @param {Row[]} rows */
function compare(old, rows) {
  const oldIndex = indexByKey(old);
  const newIndex = indexByKey(rows);
  const unmoved = longestRise(rows.map((row) => oldIndex.get(row.key)).filter((at) => at !== undefined));
  const merged = [];
  const addRemovedFrom = (/** @type {number} */ start) => {
    for (let at = start; at < old.length && !unmoved.has(at); at++)
      if (!newIndex.has(old[at].key)) merged.push({ ...old[at], change: "removed" });
  };
  addRemovedFrom(0);
  for (const row of rows) {
    const at = oldIndex.get(row.key);
    if (at === undefined) merged.push({ ...row, change: "added" });
    else if (old[at].text !== row.text && withoutKills(old[at].text) !== withoutKills(row.text))
      merged.push({ ...row, change: "changed", was: old[at].text });
    else merged.push(unmoved.has(at) ? row : { ...row, change: "moved" });
    if (unmoved.has(at)) addRemovedFrom(at + 1);
  }
  return merged;
}

/** @returns {Stage[]} */
function readStages() {
  const all = [];
  let previous;
  for (let at = 0, row = 0, note = 0; at < record.stages.length; at += 3) {
    const [name, rowsEnd, notedEnd] = record.stages.slice(at, at + 3);
    const plain = [];
    const noted = new Map();
    for (; row < rowsEnd; row += 3)
      plain.push({ key: record.rows[row], text: record.texts[record.rows[row + 1]], line: record.rows[row + 2] });
    for (; note < notedEnd; note += 2) noted.set(record.noted[note], record.noted[note + 1]);
    const rows = previous ? compare(previous, plain) : plain;
    all.push({ name: record.texts[name], rows, indexOf: indexByKey(rows), noted, hues: new Map() });
    previous = plain;
  }
  return all;
}

// Colours

/** Without making objects, since this runs for every row.
 * @param {number|undefined} last @param {(title: number, text: number, link: number) => void} visit */
function visitFacts(last, visit) {
  const { notes } = record;
  for (let at = ((last ?? 0) - 1) * 5; at >= 0; at = (notes[at] - 1) * 5)
    if (KINDS[notes[at + 1]] === "fact") visit(notes[at + 2], notes[at + 3], notes[at + 4]);
}

/** The names of its facts: first those that spread, and otherwise in their order. @param {Stage} stage */
function factsOf(stage) {
  const spreads = new Map();
  const visit = (/** @type {number} */ title, /** @type {number} */ _text, /** @type {number} */ link) =>
    spreads.get(title) || spreads.set(title, Boolean(link && nextLink(link)));
  for (const last of stage.noted.values()) visitFacts(last, visit);
  const titles = [...spreads.keys()].sort((a, b) => spreads.get(b) - spreads.get(a) || a - b);
  return titles.map((title) => record.texts[title]);
}

/** What the chosen fact is at a row, such as "has wqm". @param {Stage} stage @param {number} key */
function valueAt(stage, key) {
  const values = [];
  visitFacts(stage.noted.get(key), (title, text) => {
    if (record.texts[title] === stage.fact) values.push(record.texts[text].slice(record.texts[text].indexOf(" ") + 1));
  });
  return values.length > 1 ? [...new Set(values)].sort().join(", ") : (values[0] ?? "");
}

/** @param {HTMLElement} target @param {number|undefined} hue */
function tint(target, hue) {
  if (hue !== undefined) {
    target.classList.add("tinted");
    target.style.setProperty("--hue", String(hue));
  }
  return target;
}

/** @param {Stage} stage @param {string} fact @param {HTMLElement} legend */
function colorBy(stage, fact, legend) {
  stage.fact = fact;
  stage.hues.clear();
  for (const key of stage.noted.keys()) {
    const value = valueAt(stage, key);
    if (value && !stage.hues.has(value)) stage.hues.set(value, HUES[stage.hues.size % HUES.length]);
  }
  const shown = [...stage.hues].slice(0, HUES.length);
  legend.replaceChildren(...shown.map(([value, hue]) => tint(span("", value), hue)));
  if (stage.hues.size > shown.length) legend.append(`and ${stage.hues.size - shown.length} more`);
}

// Columns

/** @param {string} text */
function tersely(text) {
  return byId("terse").checked ? withoutKills(text).replace(DETAILS, "") : text;
}

/** @param {Stage} stage @param {Row} row */
function drawRow(stage, row) {
  const classes = ["row", row.key % 2 ? "label" : "", row.change ?? "", row.key === selection.key ? "selected" : ""];
  const made = element(
    "div",
    { className: classes.filter(Boolean).join(" "), onclick: () => select(stage, row.key) },
    span("line", row.line ? String(row.line) : ""),
    span("sign", SIGNS[row.change] ?? ""),
    span("text", tersely(row.text)),
  );
  return tint(made, stage.hues.get(valueAt(stage, row.key)));
}

/** @param {Stage} stage */
function draw(stage) {
  const { scrollTop, clientHeight, firstChild: sheet } = stage.listing;
  const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS);
  const end = Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT) + SPARE_ROWS;
  sheet.style.paddingTop = `${first * ROW_HEIGHT}px`;
  sheet.replaceChildren(...stage.rows.slice(first, end).map((row) => drawRow(stage, row)));
}

/** Selects the next row that passes the test, and goes round. @param {Stage} stage @param {(row: Row) => boolean} test */
function selectNext(stage, test, step = 1) {
  const count = stage.rows.length;
  const start = stage.indexOf.get(selection.key) ?? -1;
  for (let distance = 1; distance <= count; distance++) {
    const row = stage.rows[(start + step * distance + 2 * count) % count];
    if (test(row)) {
      select(stage, row.key);
      return true;
    }
  }
  return false;
}

/** @param {Stage} stage */
function changeButtons(stage) {
  const buttons = Object.entries(SIGNS).flatMap(([change, sign]) => {
    const test = (/** @type {Row} */ row) => row.change === change;
    const count = stage.rows.filter(test).length;
    const properties = { className: change, title: `Next ${change} row`, onclick: () => selectNext(stage, test) };
    return count ? [element("button", properties, `${sign}${count}`)] : [];
  });
  return buttons.length || stage === stages[0] ? buttons : [span("faint", "no change")];
}

/** @param {Stage} stage */
function factChooser(stage) {
  const facts = factsOf(stage);
  if (!facts.length) return [];
  const legend = span("legend");
  const chooser = element("select", { title: "The fact that colours the rows" }, ...facts.map((fact) => new Option(fact)));
  chooser.onchange = () => {
    colorBy(stage, chooser.value, legend);
    draw(stage);
  };
  colorBy(stage, facts[0], legend);
  return [chooser, legend];
}

/** @param {Stage} stage */
function column(stage) {
  const sheet = element("div", { className: "sheet" });
  sheet.style.height = `${stage.rows.length * ROW_HEIGHT}px`;
  stage.listing = element("div", { className: "listing", tabIndex: 0, onscroll: () => draw(stage) }, sheet);
  stage.listing.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && selectNext(stage, () => true, step)) event.preventDefault();
  };
  const heading = element(
    "div",
    { className: "heading" },
    element("div", {}, element("h2", {}, stage.name), ...changeButtons(stage)),
    element("div", {}, ...factChooser(stage)),
  );
  return element("section", {}, heading, stage.listing);
}

// Reasons

/** @param {Stage} stage @param {number} key @param {string} name */
function jumpTo(stage, key, name) {
  const onclick = (/** @type {Event} */ event) => {
    event.preventDefault();
    select(stage, key);
  };
  return stage.indexOf.has(key) ? element("a", { href: "#", onclick }, name) : name;
}

/** @param {Stage} stage @param {number} number @param {boolean} opens */
function drawLink(stage, number, opens) {
  const [, key, ...texts] = entry(record.links, 7, number);
  const [cause, opening, onward, rule, ruleText] = texts.map((text) => record.texts[text]);
  const [start, end] = (opens ? opening : onward).split(CAUSE);
  const words = end === undefined ? [start] : [start, jumpTo(stage, key, cause), end];
  const item = element("li", {}, ...(start ? [...words, span("faint", rule)] : []));
  if (ruleText) item.append(element("p", {}, "by the rule at ", element("code", {}, ruleText)));
  return item;
}

/** @param {Stage} stage @param {number} first */
function drawChain(stage, first) {
  const links = [];
  for (let number = first; number; number = nextLink(number)) links.push(number);
  const leaving = links.findIndex((number) => record.texts[entry(record.links, 7, number)[3]].includes(CAUSE));
  const opening = new Set(leaving < 0 ? links : links.slice(0, leaving + 1));
  const items = (/** @type {number[]} */ some) => some.map((number) => drawLink(stage, number, opening.has(number)));
  if (links.length <= 2 * LINKS_AT_EACH_END + 1) return element("ol", {}, ...items(links));
  const [, key, cause] = entry(record.links, 7, links.at(-LINKS_AT_EACH_END - 1));
  const skipped = links.length - 2 * LINKS_AT_EACH_END;
  const gap = element("li", {}, `and so on for ${skipped} steps, to `, jumpTo(stage, key, record.texts[cause]));
  return element("ol", {}, ...items(links.slice(0, LINKS_AT_EACH_END)), gap, ...items(links.slice(-LINKS_AT_EACH_END)));
}

/** @param {Stage} stage @param {Note} note */
function drawNote(stage, note) {
  if (note.kind !== "fact") return element("p", {}, span(note.kind, note.text), span("faint", note.title));
  return element("div", {}, element("b", {}, note.text), drawChain(stage, note.link));
}

/** What one pass has to say about a row. @param {Stage} stage @param {number} key */
function drawStory(stage, key) {
  const row = stage.rows[stage.indexOf.get(key)];
  const lines = notesOn(stage, key).map((note) => drawNote(stage, note));
  if (row?.was) lines.push(element("p", {}, span("changed", "changed from "), element("code", {}, row.was)));
  else if (row?.change) lines.push(element("p", { className: row.change }, `${row.change} by this pass`));
  return lines.length ? [element("h3", {}, stage.name), ...lines] : [];
}

/** Brings the row to the same height in every column. @param {Stage} chosen @param {number} key */
function align(chosen, key) {
  const { scrollTop, clientHeight } = chosen.listing;
  let height = chosen.indexOf.get(key) * ROW_HEIGHT - scrollTop;
  if (height < 0 || height > clientHeight - ROW_HEIGHT) height = Math.floor(clientHeight / 2);
  for (const stage of stages)
    if (stage.indexOf.has(key)) stage.listing.scrollTop = stage.indexOf.get(key) * ROW_HEIGHT - height;
}

/** @param {Stage} chosen @param {number} key */
function select(chosen, key) {
  selection = { stage: chosen, key };
  align(chosen, key);
  stages.forEach(draw);
  const story = [chosen, ...stages.filter((stage) => stage !== chosen)].flatMap((stage) => drawStory(stage, key));
  const title = element("h2", {}, element("code", {}, chosen.rows[chosen.indexOf.get(key)].text));
  byId("reasons").replaceChildren(title, ...(story.length ? story : ["No pass has anything to say about it."]));
  byId("reasons").scrollTop = 0;
}

// The page

/** @param {string} query */
function search(query) {
  const test = (/** @type {Row} */ row) => (/^\d+$/.test(query) ? row.line === Number(query) : row.text.includes(query));
  const order = [selection.stage ?? stages.at(-1), ...stages];
  if (!order.some((stage) => selectNext(stage, test))) byId("reasons").replaceChildren(`Nothing here matches ${query}.`);
}

/** @param {Element} script */
function showFunction(script) {
  record = JSON.parse(script.textContent);
  stages = readStages();
  selection = {};
  byId("stages").replaceChildren(...stages.map(column));
  stages.forEach(draw);
  byId("reasons").replaceChildren("Click an instruction to see its facts, their reasons, and the clauses that were tried.");
}

addEventListener("DOMContentLoaded", () => {
  const namesOf = (/** @type {string} */ kind) =>
    [...document.querySelectorAll(`script.${kind}`)].map((script) => JSON.parse(script.textContent));
  const records = document.querySelectorAll("script.record");
  const options = document.createDocumentFragment();
  for (const name of namesOf("function")) options.append(new Option(name));
  byId("function").append(options);
  byId("function").onchange = () => showFunction(records[byId("function").selectedIndex]);
  byId("file").textContent = namesOf("file")[0];
  document.title = `${namesOf("file")[0]} \u2013 mirflow`;
  byId("search").onkeydown = (event) => {
    if (event.key === "Enter" && event.target.value) search(event.target.value.trim());
  };
  byId("terse").onchange = onresize = () => stages.forEach(draw);
  if (records.length) showFunction(records[0]);
  else byId("reasons").append("The file has no functions.");
});
