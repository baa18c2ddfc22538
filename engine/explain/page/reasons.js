// The explanation of one row. For each pass it gives the conclusion first: what happened to the row, and by which
// clause. Then come its facts with their reasons, and last the clauses that did not fire.
"use strict";

const LINKS_AT_EACH_END = 6;
const MOST_LISTED = 200;
// Stands for the name of the cause in the text of a link.
const CAUSE = "\x07";

const code = (/** @type {(Node|string)[]} */ ...parts) => element("code", {}, ...parts);
const paragraph = (/** @type {(Node|string)[]} */ ...parts) => element("p", {}, ...parts);
const list = (/** @type {(Node|string)[][]} */ items) => element("ul", {}, ...items.map((parts) => element("li", {}, ...parts)));

/** A real link, so that it can be copied or opened in a new tab. viewer.js follows it.
 * @param {Stage} stage @param {number} key @param {Node|string} label */
const linkTo = (stage, key, label) =>
  stage.indexOf.has(key) ? element("a", { href: fragmentOfRow(stage, key) }, label) : label;

/** @param {Declaration} declaration */
const nameAndPlace = ({ name, place }) => `${name} (${place})`;

/** A line that unfolds to the text of a rule. @param {Declaration} declaration @param {...(Node|string)} summary */
function withSource({ comment, text }, ...summary) {
  const source = element("pre", {}, comment && `# ${comment}\n`, text);
  return element("details", {}, element("summary", {}, ...summary), source);
}

// Messages

/** @param {Message} message */
const isProblem = ({ severity }) => ["error", "warning"].includes(SEVERITIES[severity]);

/** @param {Stage} stage @param {Message} message */
function drawMessage(stage, { severity, line, place, text }) {
  const onLine = line ? stage.rows.filter((row) => row.line === line) : [];
  const row = onLine.find((each) => each.change !== "removed") ?? onLine[0];
  const where = line ? [linkTo(stage, row?.key, `line ${line}`), ": "] : place ? [`${place}: `] : [];
  return paragraph(...where, element("b", { className: SEVERITIES[severity] }, `${SEVERITIES[severity]}: `), text);
}

/** Those on the row's line, each with the notes that follow it. @param {Stage} stage @param {Row} row */
function messagesOn(stage, row) {
  let isAbout = false;
  return stage.messages.filter(({ severity, line }) => {
    if (SEVERITIES[severity] !== "note") isAbout = line > 0 && line === row.line;
    return isAbout;
  });
}

// What happened to the row

/** @param {Stage} stage @param {number[]} authors */
function byWhom(stage, authors) {
  const names = [...new Set(authors)].map((author) => nameAndPlace(declarationOf(stage, author)));
  return names.length ? ` by ${names.join(" and ")}` : " by this pass, outside any clause";
}

/** @param {Stage} stage @param {Row} row */
function drawLineage(stage, row) {
  const { authors, anchors, counterparts } = lineageOf(stage, row);
  const isAdded = row.change === "added";
  const replacing = counterparts.length ? (isAdded ? ", in place of" : ", and replaced with") : "";
  const at = anchors.length ? [" at ", linkTo(stage, anchors[0].key, code(tersely(anchors[0].text)))] : [];
  return [
    paragraph(element("b", { className: row.change }, isAdded ? "Added" : "Removed"), byWhom(stage, authors), ...at, replacing),
    list(counterparts.slice(0, MOST_LISTED).map(({ key, text }) => [linkTo(stage, key, code(text))])),
  ];
}

/** @param {Stage} stage @param {Row} row @param {string} author */
function drawMove(stage, { move: { distance, block, after }, depth }, author) {
  const rows = Math.abs(distance);
  const how = distance ? ` ${distance < 0 ? "up" : "down"} ${rows} ${rows === 1 ? "row" : "rows"}` : "";
  const blockName = linkTo(stage, block.key, block.text.split(":")[0]);
  const neighbour = after ? ["after ", linkTo(stage, after.key, code(tersely(after.text)))] : ["first"];
  const where = after === block ? ["first in ", blockName] : depth ? ["in ", blockName, ", ", ...neighbour] : neighbour;
  return paragraph(element("b", { className: "moved" }, `Moved${how}`), author, ". It was ", ...where);
}

/** @param {Stage} stage @param {Row} row @param {Note[]} notes */
function drawFate(stage, row, notes) {
  const editors = notes.filter(({ kind }) => kind === EDITED).map((note) => note.declaration);
  const author = editors.length ? byWhom(stage, editors) : "";
  const parts = row.change === "added" || row.change === "removed" ? drawLineage(stage, row) : [];
  if (row.change === "added" && author) parts.push(paragraph(element("b", { className: "changed" }, "Then changed"), author));
  if (row.was)
    parts.push(
      paragraph(element("b", { className: "changed" }, "Changed"), author),
      list([["from ", code(...withDifference(row.was, row.text))], ["to ", code(...withDifference(row.text, row.was))]]),
    );
  if (row.move) parts.push(drawMove(stage, row, author));
  return parts;
}

// Facts and clauses

/** @param {Stage} stage @param {number} first */
function drawChain(stage, first) {
  const links = [];
  for (let number = first; number; number = links.at(-1).next) links.push(itemOf(stage.record, "links", number));
  if (!links.length) return [];
  // A chain keeps to its opening words until it has left the row.
  const leaving = links.findIndex(({ opening }) => opening.includes(CAUSE));
  const drawLinks = (/** @type {number} */ start, /** @type {number} */ end) =>
    links.slice(start, end).flatMap(({ opening, onward, causeKey, cause, declaration }, index) => {
      const [before, after] = (leaving < 0 || start + index <= leaving ? opening : onward).split(CAUSE);
      const words = after === undefined ? [before] : [before, linkTo(stage, causeKey, cause), after];
      return before ? [[...words, span("faint", nameAndPlace(declarationOf(stage, declaration)))]] : [];
    });
  const skipped = links.length > 2 * LINKS_AT_EACH_END + 1 ? links.length - 2 * LINKS_AT_EACH_END : 0;
  const items = drawLinks(0, skipped ? LINKS_AT_EACH_END : links.length);
  if (skipped) {
    const { causeKey, cause } = links.at(-LINKS_AT_EACH_END - 1);
    items.push([`and so on for ${skipped} steps, to `, linkTo(stage, causeKey, cause)]);
    items.push(...drawLinks(links.length - LINKS_AT_EACH_END, links.length));
  }
  const rule = declarationOf(stage, links.at(-1).declaration);
  const lastWords = (leaving < 0 || leaving === links.length - 1 ? links.at(-1).opening : links.at(-1).onward) && items.pop();
  return [list([...items, [withSource(rule, ...(lastWords || [`by the rule ${nameAndPlace(rule)}`]))]])];
}

/** @param {Stage} stage @param {Note} note */
function drawFact(stage, note) {
  const { comment, text, place } = declarationOf(stage, note.declaration);
  const statement = element("b", { title: `${place}: ${text}` }, note.text);
  return element("div", { className: "fact" }, paragraph(statement, span("faint", comment)), ...drawChain(stage, note.link));
}

/** @param {Stage} stage @param {Note} note */
function drawTrial(stage, { kind, declaration, text, detail }) {
  const clause = declarationOf(stage, declaration);
  const outcome = span({ [FIRED]: "fired", [REFUSED]: "refused" }[kind] ?? "", `${clause.name} ${text}`);
  return withSource(clause, outcome, ...(detail ? [": ", code(detail)] : []), span("faint", clause.place));
}

/** What one pass has to say about a row. @param {Stage} stage @param {number} key */
function drawStage(stage, key) {
  const row = rowAt(stage, key);
  if (!row) return [];
  // A step that is repeated says the same again.
  const distinct = new Map(notesOn(stage, key).map((note) => [[note.kind, note.declaration, note.text, note.detail].join(), note]));
  const notes = [...distinct.values()];
  const ofKind = (/** @type {number} */ wanted) => notes.filter(({ kind }) => kind === wanted);
  const conclusion = [
    ...messagesOn(stage, row).map((message) => drawMessage(stage, message)),
    ...drawFate(stage, row, notes),
    ...[...ofKind(REFUSED), ...ofKind(FIRED)].map((note) => drawTrial(stage, note)),
  ];
  const parts = conclusion.length ? [element("div", { className: "conclusion" }, ...conclusion)] : [];
  parts.push(...ofKind(FACT).map((note) => drawFact(stage, note)));
  const stopped = ofKind(STOPPED).map((note) => drawTrial(stage, note));
  if (stopped.length) {
    const summary = element("summary", {}, `${stopped.length} ${stopped.length === 1 ? "clause" : "clauses"} did not fire`);
    parts.push(element("details", { className: "stopped", open: !conclusion.length }, summary, ...stopped));
  }
  return parts.length ? [element("h3", {}, stage.name), ...parts] : [];
}

/** The chosen stage comes first. @param {Stage[]} stages @param {Stage} chosen @param {number} key */
function drawReasons(stages, chosen, key) {
  const parts = [chosen, ...stages.filter((stage) => stage !== chosen)].flatMap((stage) => drawStage(stage, key));
  const title = element("h2", {}, code(rowAt(chosen, key).text));
  return [title, ...(parts.length ? parts : [paragraph("No pass has anything to say about it.")])];
}

function drawHelp() {
  const key = (/** @type {string} */ name) => element("kbd", {}, name);
  return [
    paragraph("Click an instruction to see what the passes did to it, its facts, and their reasons."),
    paragraph(key("\u2191"), " ", key("\u2193"), " move from row to row, ", key("n"), " ", key("N"), " from change to change, and ", key("/"), " searches all functions."),
  ];
}
