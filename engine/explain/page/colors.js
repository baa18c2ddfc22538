// Colours the rows of a stage by the values of one fact.
"use strict";

const FEW_VALUES = 12;
const MOST_VALUES_ON_A_ROW = 3;
// However many hues are taken in steps of this angle, they lie far apart and never repeat.
const GOLDEN_ANGLE = 137.508;
const [FIRST_HUE, LOW_HUE] = [48, 220];

/** @typedef {{declaration: Declaration, values: Map<number, string>, counts: Map<string, number>}} Fact
 *  Its value at each row that has one, and how many rows have each value. */

/** A row may have several, for its operands or as flags. @param {string[]} values */
function joinValues(values) {
  const distinct = values.length > 1 ? [...new Set(values)].sort() : values;
  return distinct.length > MOST_VALUES_ON_A_ROW ? "various" : distinct.join(", ");
}

/** In the order of their declarations. @param {Stage} stage @returns {Fact[]} */
function factsOf(stage) {
  const { notes, texts } = stage.record;
  const width = FIELDS.notes.length;
  const [kind, declaration, detail] = ["kind", "declaration", "detail"].map((field) => FIELDS.notes.indexOf(field));
  /** @type {Map<number, Map<number, string[]>>} */
  const found = new Map();
  // This meets every note of every row, so it reads the table in place.
  for (const [key, lists] of stage.noted)
    for (const last of stage.indexOf.has(key) ? lists : [])
      for (let at = (last - 1) * width; at >= 0 && notes[at + kind] !== STOPPED; at = (notes[at] - 1) * width) {
        if (notes[at + kind] !== FACT) continue;
        if (!found.has(notes[at + declaration])) found.set(notes[at + declaration], new Map());
        addTo(found.get(notes[at + declaration]), key, texts[notes[at + detail]]);
      }
  return [...found.keys()].sort((a, b) => a - b).map((number) => {
    const fact = { declaration: declarationOf(stage, number), values: new Map(), counts: new Map() };
    for (const [key, values] of found.get(number)) {
      const value = joinValues(values);
      fact.values.set(key, value);
      fact.counts.set(value, (fact.counts.get(value) ?? 0) + 1);
    }
    return fact;
  });
}

/**
 * The fact whose colours tell the most rows apart. One that tints few rows says little, and so does one that
 * tints all alike, or each in its own way. None is better than one that tints a single row.
 * @param {Fact[]} facts @param {number} rowCount
 */
function mostTelling(facts, rowCount) {
  const score = (/** @type {Fact} */ { values, counts }) => {
    const commonest = [...counts.values()].reduce((a, b) => Math.max(a, b));
    const contrast = Math.min(values.size, rowCount - commonest) + values.size / (rowCount + 1);
    return contrast * Math.min(1, FEW_VALUES / counts.size);
  };
  const candidates = facts.filter(({ values }) => values.size > 1);
  return candidates.reduce((best, fact) => (score(fact) > score(best) ? fact : best), candidates[0]);
}

/** Numbers go from blue to red, and other values by how common they are. @param {Fact} fact @returns {Map<string, number>} */
function huesOf({ counts }) {
  const values = [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a));
  const numbers = values.filter((value) => /^-?\d+$/.test(value)).sort((a, b) => Number(a) - Number(b));
  if (numbers.length < values.length || numbers.length < 2)
    return new Map(values.map((value, index) => [value, (FIRST_HUE + GOLDEN_ANGLE * index) % 360]));
  return new Map(numbers.map((value, index) => [value, LOW_HUE * (1 - index / (numbers.length - 1))]));
}

/** @template {HTMLElement} Target @param {Target} target @param {number|undefined} hue */
function tint(target, hue) {
  if (hue !== undefined) {
    target.classList.add("tinted");
    target.style.setProperty("--hue", String(hue));
  }
  return target;
}
