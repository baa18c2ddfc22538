// Turns the record of a function, which explain/record.c writes, into stages: the input, and the code after
// each pass with its changes marked.
//
// A record has `texts`, and flat tables of numbers. Items count from 1, and 0 is none. A key names a row, and is
// the same in all stages.
"use strict";

const FIELDS = {
  stages: ["name", "summary", "rowsEnd", "notedEnd"],
  rows: ["key", "text", "line", "depth"],
  // Of a fact, a rule, a clause or an action.
  declarations: ["name", "place", "comment", "text"],
  // A list of notes on a row, by its last note.
  noted: ["key", "last"],
  // `detail` is the value of a fact, or what a clause did to states. `link` starts the chain of a fact's
  // reasons or, in the last four kinds, is the number of a change.
  notes: ["earlier", "kind", "declaration", "text", "detail", "link"],
  // A step of a chain. It has one wording for the start of a chain, and one for further on.
  links: ["next", "causeKey", "cause", "opening", "onward", "declaration"],
  messages: ["stage", "severity", "line", "place", "text"],
};
const TEXT_FIELDS = new Set(["name", "summary", "text", "place", "comment", "detail", "cause", "opening", "onward"]);
const [FIRED, STOPPED, REFUSED, FACT, ANCHOR, INSERTED, ERASED, EDITED] = [0, 1, 2, 3, 4, 5, 6, 7];
const SEVERITIES = ["error", "warning", "note", "remark", "print"];

/** @typedef {{texts: string[]} & Record<keyof FIELDS, number[]>} FunctionRecord */
/** @typedef {{distance: number, block: Row, after: Row}} Move  By how many rows; and where it stood. */
/** @typedef {{key: number, text: string, line: number, depth: number,
 *             change?: "added"|"removed"|"changed", was?: string, move?: Move}} Row */
/** @typedef {{earlier: number, kind: number, declaration: number, text: string, detail: string, link: number}} Note */
/** @typedef {{name: string, place: string, comment: string, text: string}} Declaration */
/** @typedef {{stage: number, severity: number, line: number, place: string, text: string}} Message */
/** @typedef {{record: FunctionRecord, index: number, name: string, summary: string, rows: Row[],
 *             indexOf: Map<number, number>, noted: Map<number, number[]>, messages: Message[],
 *             changes?: Map<number, {key: number, kind: number}[]>}} Stage */

/** @param {FunctionRecord} record @param {keyof FIELDS} table @param {number} number @returns {any} */
function itemOf(record, table, number) {
  const item = {};
  let at = (number - 1) * FIELDS[table].length;
  for (const field of FIELDS[table]) {
    const value = record[table][at++];
    item[field] = TEXT_FIELDS.has(field) ? record.texts[value] : value;
  }
  return item;
}

/** @param {FunctionRecord} record @param {keyof FIELDS} table */
const itemsOf = (record, table, start = 0, end = record[table].length / FIELDS[table].length) =>
  Array.from({ length: end - start }, (_, index) => itemOf(record, table, start + index + 1));

/** @template Key, Item @param {Map<Key, Item[]>} lists @param {Key} key @param {Item} item */
function addTo(lists, key, item) {
  if (lists.has(key)) lists.get(key).push(item);
  else lists.set(key, [item]);
}

/** @param {Stage} stage @param {number} key @returns {Row|undefined} */
const rowAt = (stage, key) => stage.rows[stage.indexOf.get(key)];

/** @param {Stage} stage @param {number} number @returns {Declaration} */
const declarationOf = (stage, number) => itemOf(stage.record, "declarations", number);

/** Oldest first. @param {Stage} stage @param {number} key @returns {Note[]} */
function notesOn(stage, key) {
  const notes = [];
  for (const last of stage.noted.get(key) ?? [])
    for (let number = last; number; number = notes.at(-1).earlier) notes.push(itemOf(stage.record, "notes", number));
  return notes.reverse();
}

// Comparing two stages

/** @param {Row[]} rows */
function indexByKey(rows) {
  const indexOf = new Map();
  rows.forEach((row, index) => indexOf.set(row.key, index));
  return indexOf;
}

/** The members of a longest increasing subsequence. @param {number[]} numbers @returns {Set<number>} */
function longestIncreasing(numbers) {
  const ends = [];
  const before = [];
  for (const number of numbers) {
    let low = 0;
    for (let high = ends.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (ends[middle] < number) low = middle + 1;
      else high = middle;
    }
    before[number] = ends[low - 1];
    ends[low] = number;
  }
  const members = new Set();
  for (let number = ends.at(-1); number !== undefined; number = before[number]) members.add(number);
  return members;
}

/** For each row, the last one up to it that passes the test. @param {Row[]} rows @param {(row: Row) => boolean} test */
function latest(rows, test) {
  let found;
  return rows.map((row) => (found = test(row) ? row : found));
}

/**
 * The old indices of the rows that have not moved. Labels are matched first, since it is the instruction that
 * moves when it crosses one.
 * @param {Row[]} old @param {Row[]} survivors @param {Map<number, number>} oldIndex
 */
function findUnmoved(old, survivors, oldIndex) {
  const inOrder = (/** @type {Row[]} */ rows) => longestIncreasing(rows.map((row) => oldIndex.get(row.key)));
  const labels = inOrder(survivors.filter((row) => !row.depth));
  const isFixedLabel = (/** @type {Row} */ row) => !row.depth && labels.has(oldIndex.get(row.key));
  const [oldLabels, newLabels] = [latest(old, isFixedLabel), latest(survivors, isFixedLabel)];
  return inOrder(survivors.filter((row, index) => oldLabels[oldIndex.get(row.key)]?.key === newLabels[index]?.key));
}

/** Passes clear these hints wholesale, which would drown the real changes. @param {string} text */
const withoutKills = (text) => text.replaceAll(" killed ", " ");

/** Marks the changes in `rows`, and returns them with the removed ones in between. @param {Row[]} old @param {Row[]} rows */
function compareRows(old, rows) {
  const [oldIndex, newIndex] = [indexByKey(old), indexByKey(rows)];
  const survivors = rows.filter((row) => oldIndex.has(row.key));
  const oldRank = indexByKey(old.filter((row) => newIndex.has(row.key)));
  const unmoved = findUnmoved(old, survivors, oldIndex);
  const oldBlocks = latest(old, (row) => !row.depth);
  survivors.forEach((row, rank) => {
    const at = oldIndex.get(row.key);
    if (old[at].text !== row.text && withoutKills(old[at].text) !== withoutKills(row.text))
      Object.assign(row, { change: "changed", was: old[at].text });
    if (!unmoved.has(at)) row.move = { distance: rank - oldRank.get(row.key), block: oldBlocks[at], after: old[at - 1] };
  });

  const merged = [];
  const addRemovedFrom = (/** @type {number} */ start) => {
    for (let at = start; at < old.length && !unmoved.has(at); at++) {
      const { key, text, line, depth } = old[at];
      if (!newIndex.has(key)) merged.push({ key, text, line, depth, change: "removed" });
    }
  };
  addRemovedFrom(0);
  for (const row of rows) {
    const at = oldIndex.get(row.key);
    if (at === undefined) row.change = "added";
    merged.push(row);
    if (unmoved.has(at)) addRemovedFrom(at + 1);
  }
  return merged;
}

/** @param {FunctionRecord} record @returns {Stage[]} */
function readStages(record) {
  const messages = itemsOf(record, "messages");
  let previous = { rows: null, rowsEnd: 0, notedEnd: 0 };
  return itemsOf(record, "stages").map(({ name, summary, rowsEnd, notedEnd }, index) => {
    const present = itemsOf(record, "rows", previous.rowsEnd, rowsEnd);
    const rows = previous.rows ? compareRows(previous.rows, present) : present;
    const noted = new Map();
    for (const { key, last } of itemsOf(record, "noted", previous.notedEnd, notedEnd)) addTo(noted, key, last);
    previous = { rows: present, rowsEnd, notedEnd };
    const own = messages.filter((message) => message.stage === index);
    return { record, index, name, summary, rows, indexOf: indexByKey(rows), noted, messages: own };
  });
}

// Where a row came from, and what became of it

/** For each change of the pass, its anchor and the rows that it edited. @param {Stage} stage */
function changesOf(stage) {
  if (stage.changes) return stage.changes;
  stage.changes = new Map();
  for (const key of stage.noted.keys())
    for (const { kind, link } of notesOn(stage, key))
      if (kind >= ANCHOR) addTo(stage.changes, link, { key, kind });
  return stage.changes;
}

/**
 * The clauses that added a row, the rows at which they fired, and the rows that it replaced; or the reverse for
 * a removed row. The way leads through instructions that the pass both made and erased, which are in no stage.
 * @param {Stage} stage @param {Row} row @returns {{authors: number[], anchors: Row[], counterparts: Row[]}}
 */
function lineageOf(stage, row) {
  const [own, other] = row.change === "added" ? [INSERTED, ERASED] : [ERASED, INSERTED];
  const authors = new Set();
  const anchors = [];
  const keys = new Set([row.key]);
  for (const key of keys) {
    const note = (key === row.key || !rowAt(stage, key)) && notesOn(stage, key).find(({ kind }) => kind === own);
    if (!note) continue;
    authors.add(note.declaration);
    for (const edit of changesOf(stage).get(note.link))
      if (edit.kind === other) keys.add(edit.key);
      else if (edit.kind === ANCHOR) anchors.push(edit.key);
  }
  // C code keeps no account of its edits, but gives a new instruction the line of the one that it stands for.
  const isCounterpart = (/** @type {Row} */ each) => (authors.size ? keys.has(each.key) : row.line && each.line === row.line);
  const change = row.change === "added" ? "removed" : "added";
  return {
    authors: [...authors],
    anchors: anchors.filter((key) => !keys.has(key) && rowAt(stage, key)).map((key) => rowAt(stage, key)),
    counterparts: stage.rows.filter((each) => each.change === change && isCounterpart(each)),
  };
}
