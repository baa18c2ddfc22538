// Appended to a page, this uses it as a person would, and leaves only a record of what it saw.
addEventListener("load", () => {
  const seen = [];
  const all = (/** @type {string} */ selector) => [...document.querySelectorAll(selector)];
  const note = (/** @type {string} */ what, /** @type {string} */ selector) =>
    seen.push(`${what}: ${all(selector).map((found) => found.textContent).join(" | ")}`);

  note("functions", "#function option");
  note("columns", "section h2");
  note("added", ".row.added .text");
  note("removed", ".row.removed .text");
  note("coloured", ".row.tinted .line");
  seen.push(`rows: ${all(".row").length < 500 ? "few" : "many"}`, `images: ${all("img").length}`);

  const search = document.getElementById("search");
  search.value = new URLSearchParams(location.search).get("find");
  search.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
  all("section:last-child .row.selected")[0].click();
  note("chain", "#reasons li");
  note("clauses", "#reasons p");
  all("#reasons a")[0]?.click();
  note("followed", "#reasons h2");

  document.documentElement.replaceChildren(`\n${seen.join("\n")}\n`);
});
