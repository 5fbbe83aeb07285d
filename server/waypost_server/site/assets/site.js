// Search and filters for the list of records, and "/" to search from any page.
"use strict";

// Drawing more rows than this at each key would be felt on a phone.
const ROWS_AT_A_TIME = 100;
const FILTERS = ["kind", "status", "tag", "area"];

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input, select")) {
    event.preventDefault();
    document.querySelector("input[type=search]").focus();
  }
});

/** The positions of the records that have every word and pass every filter, titles first. */
function matching(records, asked) {
  const words = (asked.get("q") ?? "").toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
  const found = [];
  records.forEach((record, position) => {
    const passes = FILTERS.every((name) => !asked.get(name) || record[name].includes(asked.get(name)));
    if (passes && words.every((word) => record.words.includes(word))) {
      found.push({ position, inTitle: words.filter((word) => record.title.includes(word)).length });
    }
  });
  return found.sort((a, b) => b.inTitle - a.inTitle).map(({ position }) => position);
}

function startList(form, records) {
  const [list, count, more] = ["rows", "count", "more"].map((id) => document.getElementById(id));
  const rows = [...list.children];
  let found = [];

  function show(amount) {
    list.replaceChildren(...found.slice(0, amount).map((position) => rows[position]));
    more.hidden = found.length <= amount;
  }

  function update() {
    const asked = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
    found = matching(records, asked);
    const all = `${records.length.toLocaleString("en")} ${records.length === 1 ? "record" : "records"}`;
    count.textContent = asked.size ? `${found.length.toLocaleString("en")} of ${all}` : all;
    show(ROWS_AT_A_TIME);
    history.replaceState(null, "", asked.size ? `?${asked}` : location.pathname);
  }

  for (const [name, value] of new URLSearchParams(location.search)) {
    const field = form.elements.namedItem(name);
    if (field) field.value = value;
  }
  form.addEventListener("input", update);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    list.querySelector("a")?.focus();
  });
  more.addEventListener("click", () => {
    const shown = list.children.length;
    show(shown + ROWS_AT_A_TIME);
    list.children[shown].querySelector("a").focus();
  });
  update();
}

const filters = document.getElementById("filters");
if (filters) startList(filters, RECORDS);
