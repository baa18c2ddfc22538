// The page of -html. All that it shows follows from `view`, which the address mirrors:
//
//   function    its name
//   pass, row   the index of the chosen stage, and the key of the selected row
//   color1, …   the fact that colours that stage, or "-" for none
//   hide        the indices of the hidden stages
//   details     whether they are shown
//   find        the text in the search box
"use strict";

// Browsers ration changes of the address, and a held key would exceed that.
const ADDRESS_DELAY = 150;
const MOST_MESSAGES = 100;

/** @typedef {{name: string, id: string, hasFailed: boolean, hasChanged: boolean, script: Element,
 *             stages?: Stage[]}} FunctionEntry */

/** @type {FunctionEntry[]} */
let entries = [];
/** @type {Address} */
let view = {};
/** @type {{entry?: FunctionEntry, columns: Column[]}} */
let shown = { columns: [] };
/** @type {{query?: string, matches: Match[]}} */
let search = { matches: [] };
let addressTimer = 0;

/** @param {FunctionEntry} entry */
const stagesOf = (entry) => (entry.stages ??= readStages(JSON.parse(entry.script.textContent)));
const inputById = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (byId(id));
const hiddenStages = () => (view.hide ? view.hide.split(",").map(Number) : []);
const visibleColumns = () => shown.columns.filter(({ section }) => !section.hidden);
const chosenColumn = () => visibleColumns().find(({ stage }) => String(stage.index) === view.pass) ?? visibleColumns().at(-1);

/** The view that shows that row. @param {FunctionEntry} entry @param {number} stage @param {number} key @returns {Address} */
function viewOfRow(entry, stage, key) {
  const hide = hiddenStages().filter((index) => index !== stage).join();
  return { ...view, function: entry.id, pass: String(stage), row: String(key), hide };
}

/** @param {Stage} stage @param {number} key */
const fragmentOfRow = (stage, key) => fragmentOf(viewOfRow(shown.entry, stage.index, key));

/** With `isStep`, Back returns to the present view. @param {Address} changes @param {boolean} isStep */
function go(changes, isStep) {
  clearTimeout(addressTimer);
  if (isStep) writeAddress(view, false);
  const old = view;
  view = { ...view, function: shown.entry.id, ...changes };
  if (isStep) writeAddress(view);
  else addressTimer = setTimeout(() => writeAddress(view, false), ADDRESS_DELAY);
  draw(["function", "pass", "row", "hide"].some((name) => view[name] !== old[name]) || "row" in changes);
}

function focusListing() {
  chosenColumn()?.listing.focus({ preventScroll: true });
}

// Drawing

/** @type {ColumnEvents} */
const columnEvents = {
  select({ stage }, key, isStep) {
    go(viewOfRow(shown.entry, stage.index, key), isStep);
    // A button keeps the focus, so that it can be pressed again.
    if (!(document.activeElement instanceof HTMLButtonElement)) focusListing();
  },
  color: ({ stage }, name) => go({ [`color${stage.index}`]: name }, true),
  scrolled(leader) {
    for (const column of visibleColumns()) if (column !== leader) column.follow(leader);
  },
};

/** @param {Stage} stage */
function columnSwitch(stage) {
  const box = element("input", { type: "checkbox", autocomplete: "off" });
  box.onchange = () => {
    const others = hiddenStages().filter((index) => index !== stage.index);
    go({ hide: (box.checked ? others : [...others, stage.index]).join() }, false);
  };
  return element("label", {}, box, stage.name);
}

/** @param {Stage[]} stages */
function drawMessages(stages) {
  const all = stages.flatMap((stage) => stage.messages.map((message) => ({ stage, message })));
  const lines = all.slice(0, MOST_MESSAGES).map(({ stage, message }) => drawMessage(stage, message));
  if (all.length > lines.length) lines.push(paragraph(`and ${all.length - lines.length} more, each at its row`));
  if (shown.entry.hasFailed) {
    const what = stages.length > 1 ? `${stages.at(-1).name} failed. Its column shows the code as it left it.` : "The input was refused.";
    lines.unshift(paragraph(element("b", { className: "error" }, what)));
  }
  byId("messages").replaceChildren(...lines);
}

/** @param {FunctionEntry} entry */
function drawFunction(entry) {
  const stages = stagesOf(entry);
  shown = { entry, columns: stages.map((stage) => new Column(stage, columnEvents)) };
  byId("stages").replaceChildren(...shown.columns.map((column) => column.section));
  byId("columns").replaceChildren(span("faint", "Columns"), ...stages.map(columnSwitch));
  drawMessages(stages);
}

function drawColumns() {
  const hidden = shown.columns.map(({ stage }) => hiddenStages().includes(stage.index));
  const look = { showsDetails: Boolean(view.details), pattern: patternOf(view.find ?? ""), selectedKey: Number(view.row) };
  byId("columns").querySelectorAll("input").forEach((box, index) => {
    const column = shown.columns[index];
    column.section.hidden = hidden[index] && hidden.includes(false);
    box.checked = !column.section.hidden;
    box.disabled = box.checked && hidden.filter((isHidden) => !isHidden).length === 1;
    column.setLook({ ...look, color: view[`color${index}`] });
  });
}

function drawSelection() {
  const key = Number(view.row);
  const chosen = [chosenColumn(), ...visibleColumns()].find(({ stage }) => stage.indexOf.has(key));
  const leader = chosen ?? chosenColumn();
  leader.listing.scrollIntoView({ block: "nearest", inline: "nearest" });
  chosen?.reveal(key);
  for (const column of visibleColumns()) if (column !== leader) column.follow(leader, key);
  byId("reasons").replaceChildren(...(chosen ? drawReasons(stagesOf(shown.entry), chosen.stage, key) : drawHelp()));
  byId("reasons").scrollTop = 0;
}

/** Links are part of the address, so those that stay on the screen must follow it. */
function renewLinks() {
  for (const link of document.querySelectorAll("a")) {
    const { pass, row } = Object.fromEntries(new URLSearchParams(link.hash.slice(1)));
    link.href = fragmentOf(viewOfRow(shown.entry, Number(pass), Number(row)));
  }
}

/** @param {boolean} hasNewSelection */
function draw(hasNewSelection) {
  const entry = entries.find(({ id }) => id === view.function) ?? firstOfInterest();
  if (entry !== shown.entry) drawFunction(entry);
  inputById("function").value = entry.id;
  inputById("details").checked = Boolean(view.details);
  if (inputById("search").value !== (view.find ?? "")) inputById("search").value = view.find ?? "";
  drawColumns();
  if (hasNewSelection) drawSelection();
  for (const column of shown.columns) column.drawVisible();
  renewLinks();
  drawCount();
}

function firstOfInterest() {
  return entries.find((entry) => entry.hasFailed) ?? entries.find((entry) => entry.hasChanged) ?? entries[0];
}

// Searching

function currentMatches() {
  if (search.query !== view.find) search = { query: view.find, matches: findMatches(entries, view.find ?? "") };
  return search.matches;
}

const selectedMatch = () => currentMatches().findIndex(({ entry, key }) => entry === shown.entry && key === Number(view.row));

function drawCount() {
  const { length } = currentMatches();
  const functions = new Set(currentMatches().map((match) => match.entry));
  const count = selectedMatch() < 0 ? `${length || "no"} ${length === 1 ? "match" : "matches"}` : `${selectedMatch() + 1} of ${length}`;
  const where = functions.size > 1 ? ` in ${functions.size} functions` : length && !functions.has(shown.entry) ? " in another function" : "";
  byId("count").textContent = view.find?.trim() ? count + where : "";
}

/** The first match is on the line that was asked for or else, if it can be, in this function. @param {number} direction */
function goToMatch(direction) {
  const matches = currentMatches();
  if (!matches.length) return;
  const isOnLine = ({ entry, key, stages }) => rowAt(stagesOf(entry)[stages[0]], key).line === Number(view.find);
  const first = Math.max(0, matches.findIndex((match) => isOnLine(match) || match.entry === shown.entry));
  const { entry, key, stages } = matches.at(selectedMatch() < 0 ? first : (selectedMatch() + direction) % matches.length);
  const visible = stages.filter((index) => !hiddenStages().includes(index));
  const stage = visible.find((index) => index === chosenColumn().stage.index) ?? visible[0] ?? stages[0];
  go(viewOfRow(entry, stage, key), selectedMatch() < 0 || entry !== shown.entry);
}

/** @param {KeyboardEvent} event */
function onSearchKey(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Enter") goToMatch(event.shiftKey ? -1 : 1);
  else if (event.key === "Escape") focusListing();
  else if (step) chosenColumn().stepBy(step);
  else return;
  event.preventDefault();
}

// The page

/** @param {number} height */
function resizeReasons(height) {
  byId("reasons").style.height = `${Math.max(2 * ROW_HEIGHT, Math.min(height, 0.75 * innerHeight))}px`;
}

function connectControls() {
  inputById("function").onchange = () => go({ function: inputById("function").value, row: "" }, true);
  inputById("details").onchange = () => go({ details: inputById("details").checked ? "1" : "" }, false);
  inputById("search").oninput = () => go({ find: inputById("search").value }, false);
  byId("search").onkeydown = onSearchKey;
  byId("next").onclick = () => goToMatch(1);
  byId("previous").onclick = () => goToMatch(-1);

  const splitter = byId("splitter");
  splitter.onpointerdown = ({ pointerId }) => splitter.setPointerCapture(pointerId);
  splitter.onpointermove = ({ pointerId, clientY }) => splitter.hasPointerCapture(pointerId) && resizeReasons(innerHeight - clientY);
  splitter.onkeydown = ({ key }) => resizeReasons(byId("reasons").offsetHeight + 2 * ROW_HEIGHT * ({ ArrowUp: 1, ArrowDown: -1 }[key] ?? 0));
  new ResizeObserver(() => shown.columns.forEach((column) => column.drawVisible())).observe(byId("stages"));

  addEventListener("copy", () => shown.columns.forEach((column) => column.drawSelectedText()));
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === byId("search")) return;
    inputById("search").focus();
    inputById("search").select();
    event.preventDefault();
  });
  // A link must not be followed before the address is up to date, or Back would return to an older view.
  addEventListener("click", () => writeAddress(view, false), { capture: true });
  addEventListener("popstate", followAddress);
}

/** At the start, after a link, and after Back. */
function followAddress() {
  clearTimeout(addressTimer);
  view = readAddress();
  draw(true);
  // Following a link takes the focus away, after this event.
  setTimeout(focusListing);
}

function readEntries() {
  const scripts = document.querySelectorAll("script.record");
  const uses = new Map();
  return readData("function").map((entry, index) => {
    uses.set(entry.name, (uses.get(entry.name) ?? 0) + 1);
    return { ...entry, script: scripts[index], id: uses.get(entry.name) > 1 ? `${entry.name} ${uses.get(entry.name)}` : entry.name };
  });
}

addEventListener("DOMContentLoaded", () => {
  const [file] = readData("file");
  byId("file").textContent = file.name + (file.unread ? ` (${file.unread} of its functions could not be read)` : "");
  document.title = `${file.name} \u2013 mirflow`;
  entries = readEntries();
  if (!entries.length) return byId("reasons").append("The file has no functions.");
  for (const { id, hasFailed, hasChanged } of entries)
    byId("function").append(new Option(id + (hasFailed ? " \u2013 failed" : hasChanged ? " \u2013 changed" : ""), id));
  connectControls();
  followAddress();
});
