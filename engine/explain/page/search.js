// Finds rows in all the functions of the page, by their text or their line.
"use strict";

/** @typedef {{entry: FunctionEntry, key: number, stages: number[]}} Match  A row, and the stages where it matches. */

/** How MIR would spell a hexadecimal or floating-point constant: in decimal, signed or not. @param {string} query */
function spellingsOf(query) {
  const isFloat = /^-?\d+\.\d+$/.test(query);
  if (!isFloat && !/^0x[\da-f]+$/i.test(query)) return [query];
  const bits = isFloat ? BigInt(new Uint32Array(Float32Array.of(Number(query)).buffer)[0]) : BigInt(query);
  return [query, String(bits), String(BigInt.asIntN(bits >> 32n ? 64 : 32, bits))];
}

/** Case and the amount of white space do not count. A number matches only whole, so %7 does not find %70.
 * @param {string} query @returns {RegExp|undefined} */
function patternOf(query) {
  const alternatives = spellingsOf(query.trim()).map((text) => {
    const literal = text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/[=,]/g, " $& ").trim().replace(/\s+/g, "\\s*");
    return (/^\d/.test(text) ? "(?<![\\w%.!-])" : "") + literal + (/\d$/.test(text) ? "(?!\\d)" : "");
  });
  return query.trim() ? new RegExp(`(${alternatives.join("|")})`, "i") : undefined;
}

/** In the order of the last stage. @param {FunctionEntry} entry @param {(row: Row) => boolean} test @returns {Match[]} */
function matchesIn(entry, test) {
  const found = new Map();
  for (const stage of [...stagesOf(entry)].reverse())
    for (const row of stage.rows) if (test(row)) addTo(found, row.key, stage.index);
  return [...found].map(([key, stages]) => ({ entry, key, stages }));
}

/** For a number, the rows of that line come before those with that constant.
 * @param {FunctionEntry[]} entries @param {string} query @returns {Match[]} */
function findMatches(entries, query) {
  const pattern = patternOf(query);
  if (!pattern) return [];
  const line = /^\s*\d+\s*$/.test(query) ? Number(query) || NaN : NaN;
  // Only a query of several words can span a hidden detail, as "%7 =" does a register class.
  const maySpanDetails = /\S[\s,=]/.test(query);
  const hasText = (/** @type {Row} */ { text }) => pattern.test(text) || (maySpanDetails && pattern.test(tersely(text)));
  const onLine = line ? entries.flatMap((entry) => matchesIn(entry, (row) => row.line === line)) : [];
  return onLine.concat(entries.flatMap((entry) => matchesIn(entry, (row) => row.line !== line && hasText(row))));
}
