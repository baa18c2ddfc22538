// The page of -compare. Its data is the report of -json, in which each function also has a diff. The address
// holds the chosen metric and function, and the filter.
"use strict";

/**
 * @typedef {Record<string, ?number>} Values
 * @typedef {{file: string, name: string, changed: boolean, before: Values, after: Values, diff: string}} Compared
 * @typedef {{title: string, more_is_better: boolean, before: number, after: number, mean_ratio: number,
 *            helped: number, hurt: number}} Metric
 * @typedef {{pass: string, name: string, fired: number, refused: number,
 *            refusals: {reason: string, count: number}[]}} Clause
 * @type {{files: number, metrics: Record<string, Metric>, functions: Compared[], clauses: Clause[],
 *         failures: {file: string, messages: string}[]}}
 */
let report;

const MOST_ROWS = 500;

// Numbers

const figure = (/** @type {?number} */ value) => value?.toLocaleString("en") ?? "?";

/** @param {number} before @param {number} after */
function percentage(before, after) {
  if (before === after) return "0";
  return before ? `${after > before ? "+" : ""}${((after / before - 1) * 100).toFixed(2)}%` : "new";
}

/** The class that colours a change. @param {string} key @param {number} before @param {number} after */
function verdict(key, before, after) {
  if (before === after) return "faint";
  return after > before === report.metrics[key].more_is_better ? "added" : "removed";
}

/** @param {string} key @param {?number} before @param {?number} after */
const change = (key, before, after) =>
  before === null || after === null ? "" : span(verdict(key, before, after), percentage(before, after));

const isMeasured = (/** @type {Compared} */ each, /** @type {string} */ key) =>
  each.before[key] !== null && each.after[key] !== null;

/** Relative, where a rise from 0 counts as one from 1. @param {Compared} each @param {string} key */
const growth = (each, key) =>
  isMeasured(each, key) ? (each.after[key] - each.before[key]) / Math.max(each.before[key], 1) : 0;

// Tables

/** @param {string} className @param {...(Node|string)} cells */
const row = (className, ...cells) => element("tr", { className }, ...cells.map((cell) => element("td", {}, cell)));

/** @param {Address} address @param {boolean} isCurrent @param {...(Node|string)} children */
const link = (address, isCurrent, ...children) =>
  element("a", { href: fragmentOf({ ...readAddress(), ...address }), ariaCurrent: `${isCurrent}` }, ...children);

/** It keeps the focus on the row that had it. @param {string} id @param {Node[]} rows */
function fillTable(id, rows) {
  const body = byId(id).querySelector("tbody");
  const hadFocus = body.contains(document.activeElement);
  body.replaceChildren(...rows);
  if (hadFocus) /** @type {?HTMLElement} */ (body.querySelector('[aria-current="true"]'))?.focus();
}

/** @param {string} chosenKey */
function showMetrics(chosenKey) {
  fillTable("metrics", Object.entries(report.metrics).map(([key, metric]) =>
    row("", link({ metric: key }, key === chosenKey, metric.title), figure(metric.before), figure(metric.after),
        change(key, metric.before, metric.after), change(key, 1, metric.mean_ratio), figure(metric.helped),
        figure(metric.hurt))));
}

const addressOf = (/** @type {Compared} */ each) => ({ file: each.file, function: each.name });

/** The most hurt come first, and those that have not changed last. @param {string} key @param {string} filter */
function listFunctions(key, filter) {
  const harm = (/** @type {Compared} */ each) => growth(each, key) * (report.metrics[key].more_is_better ? -1 : 1);
  const rank = (/** @type {Compared} */ each) => (harm(each) ? 2 : Number(each.changed));
  return report.functions
    .filter((each) => `${each.name} ${each.file}`.toLowerCase().includes(filter.toLowerCase()))
    .sort((a, b) => rank(b) - rank(a) || harm(b) - harm(a));
}

/** @param {Compared[]} listed @param {string} key @param {Compared} [chosen] */
function showFunctions(listed, key, chosen) {
  const shown = listed.slice(0, MOST_ROWS);
  byId("count").textContent = shown.length < listed.length ? `the first ${MOST_ROWS} of ${listed.length}` : "";
  fillTable("functions", shown.map((each) =>
    row("", link(addressOf(each), each === chosen, each.name, span("faint", each.file)), figure(each.before[key]),
        figure(each.after[key]), change(key, each.before[key], each.after[key]))));
}

/** @param {Compared} [chosen] */
function showDiff(chosen) {
  byId("chosen").textContent = chosen ? `${chosen.name} in ${chosen.file}` : "No function matches";
  const moved = Object.keys(report.metrics).filter((key) => chosen && growth(chosen, key));
  byId("changes").replaceChildren(...moved.map((key) => {
    const [before, after] = [chosen.before[key], chosen.after[key]];
    return span(verdict(key, before, after), `${report.metrics[key].title} ${figure(before)} → ${figure(after)}`);
  }));
  /** @type {Record<string, string>} */
  const classes = { "+": "added", "-": "removed", "@": "faint" };
  const lines = document.createDocumentFragment();
  for (const line of chosen?.diff.split(/^/m) ?? []) lines.append(classes[line[0]] ? span(classes[line[0]], line) : line);
  byId("diff").replaceChildren(chosen?.diff === "" ? "Its code has not changed." : lines);
  byId("diff").hidden = !chosen;
}

function showClauses() {
  byId("clauses").hidden = !report.clauses.length;
  fillTable("clauses", report.clauses.flatMap((clause) => [
    row("", `${clause.pass}: ${clause.name}`, figure(clause.fired), figure(clause.refused)),
    ...clause.refusals.map((refusal) => row("reason", refusal.reason, "", figure(refusal.count))),
  ]));
}

function showFailures() {
  byId("failures").hidden = !report.failures.length;
  for (const failure of report.failures)
    byId("failures").append(element("h3", {}, failure.file), element("pre", {}, failure.messages));
}

// The plot

const PLOT = { left: 56, right: 625, top: 12, bottom: 315 };

/** @param {string} tag @param {Record<string, string|number>} attributes @param {...(Node|string)} children */
function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, `${value}`);
  made.append(...children);
  return made;
}

/** The least of 1, 2 and 5 times a power of ten that is no less than the value. @param {number} value */
function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return [1, 2, 5, 10].find((factor) => factor * power >= value) * power;
}

/** @param {Compared[]} listed @param {string} key @param {Compared} [chosen] */
function showPlot(listed, key, chosen) {
  const points = listed.filter((each) => isMeasured(each, key));
  const decade = (/** @type {Compared} */ each) => Math.log10(Math.max(each.before[key], 1));
  const decades = points.reduce((most, each) => Math.max(most, Math.ceil(decade(each))), 1);
  const reach = roundUp(points.reduce((most, each) => Math.max(most, Math.abs(growth(each, key))), 0.01));
  const x = (/** @type {number} */ power) => PLOT.left + ((PLOT.right - PLOT.left) * power) / decades;
  const y = (/** @type {number} */ ratio) => PLOT.top + ((PLOT.bottom - PLOT.top) * (1 - ratio / reach)) / 2;

  const plot = byId("plot");
  plot.replaceChildren();
  for (let power = 0; power <= decades; power++)
    plot.append(shape("line", { x1: x(power), x2: x(power), y1: PLOT.top, y2: PLOT.bottom }),
                shape("text", { x: x(power), y: PLOT.bottom + 16, "text-anchor": "middle" }, figure(10 ** power)));
  for (const ratio of [-reach, -reach / 2, 0, reach / 2, reach])
    plot.append(shape("line", { class: ratio ? "" : "zero", x1: PLOT.left, x2: PLOT.right, y1: y(ratio), y2: y(ratio) }),
                shape("text", { x: PLOT.left - 6, y: y(ratio) + 4, "text-anchor": "end" },
                      `${ratio > 0 ? "+" : ""}${figure(ratio * 100)}%`));
  // Backwards, so that functions which have changed lie on top.
  for (const each of points.reverse()) {
    const [before, after] = [each.before[key], each.after[key]];
    const dot = shape("circle", { class: `${verdict(key, before, after)} ${each === chosen ? "current" : ""}`,
                                  cx: x(decade(each)), cy: y(growth(each, key)), r: 4 },
                      shape("title", {}, `${each.name} in ${each.file}: ${figure(before)} → ${figure(after)}`));
    dot.addEventListener("click", () => goTo(addressOf(each)));
    plot.append(dot);
  }
  byId("caption").textContent = `The change in ${report.metrics[key].title} of each function, against its figure before`;
}

// The whole

function show() {
  const address = readAddress();
  const key = Object.hasOwn(report.metrics, address.metric) ? address.metric : "instructions";
  const filter = /** @type {HTMLInputElement} */ (byId("filter"));
  filter.value = address.filter ?? "";
  const listed = listFunctions(key, filter.value);
  const chosen = listed.find((each) => each.file === address.file && each.name === address.function) ?? listed[0];
  showMetrics(key);
  showPlot(listed, key, chosen);
  showFunctions(listed, key, chosen);
  showDiff(chosen);
}

/** @param {Address} address */
function goTo(address, isStep = true) {
  writeAddress({ ...readAddress(), ...address }, isStep);
  show();
}

document.addEventListener("DOMContentLoaded", () => {
  [report] = readData("comparison");
  const changed = report.functions.filter((each) => each.changed).length;
  byId("heading").textContent =
    `functions: ${figure(report.functions.length)}, changed: ${figure(changed)}, files: ${figure(report.files)}`;
  document.title = "mirflow -compare";
  const filter = /** @type {HTMLInputElement} */ (byId("filter"));
  filter.addEventListener("input", () => goTo({ filter: filter.value }, false));
  window.addEventListener("popstate", show);
  showClauses();
  showFailures();
  show();
});
