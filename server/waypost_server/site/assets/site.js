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

/** What was typed: its paths, such as `src/pay.py:12`, and its other words. */
function parse(typed) {
  const text = typed.trim().toLowerCase().replaceAll("\\", "/");
  const parts = text.split(/\s+/);
  const isPath = (part) => /[^/]\/|\/[^/]|\w\.[a-z]\w*(:.*)?$/.test(part);
  return {
    text,
    number: text.match(/^(?:adr)?[-_ #]*0*(\d+)$/)?.[1],
    paths: parts.filter(isPath).map((path) => path.replace(/^\.?\/|:.*/g, "")),
    words: parts.filter((part) => !isPath(part)).join(" ").match(/[\p{L}\p{N}_]+/gu) ?? [],
  };
}

/** Whether a folder, or a glob in which only `*` is special, holds the path. */
function covers(own, path) {
  const pattern = own.replace(/[^\w*/]/g, "\\$&").replace(/\*\*\/?|\*/g, (stars) => (stars === "*" ? "[^/]*" : ".*"));
  return (own.includes("*") ? new RegExp(`(^|/)${pattern}(/|$)`).test(path) : path.startsWith(`${own}/`));
}

/** 2 if the record is about the path, 1 if its text names it, or else 0. The last name may be unfinished. */
function closeness(record, path) {
  if (record.paths.some((own) => `/${own}/`.includes(`/${path}`) || covers(own, path))) return 2;
  return [" ", "/"].some((before) => ` ${record.words}`.includes(before + path)) ? 1 : 0;
}

/** How well a record answers, or 0. One that is named comes first, and then titles. */
function score(record, { text, number, paths, words }) {
  if (record.names.includes(text)) return 3000;
  if (number && record.number === number) return 2000;
  if (text.includes("-") && record.names.some((name) => name.startsWith(text))) return 1000;
  const near = paths.map((path) => closeness(record, path));
  if (near.includes(0) || !words.every((word) => record.words.includes(word))) return 0;
  return near.reduce((sum, each) => sum + each, 1) + words.filter((word) => record.title.includes(word)).length;
}

/** The positions of the records that match and pass every filter, the best first. */
function matching(records, asked) {
  const query = parse(asked.get("q") ?? "");
  const passes = (record) => FILTERS.every((name) => !asked.get(name) || record[name].includes(asked.get(name)));
  const scores = records.map((record) => (passes(record) ? score(record, query) : 0));
  return [...scores.keys()].filter((position) => scores[position]).sort((a, b) => scores[b] - scores[a]);
}

function startList(form, records) {
  const [list, count, more] = ["rows", "count", "more"].map((id) => document.getElementById(id));
  const rows = [...list.children];
  let found = [];

  function show(amount) {
    list.replaceChildren(...found.slice(0, amount).map((position) => rows[position]));
    more.hidden = found.length <= amount;
  }

  function update(amount) {
    const asked = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
    found = matching(records, asked);
    const all = `${records.length.toLocaleString("en")} ${records.length === 1 ? "record" : "records"}`;
    count.textContent = asked.size ? `${found.length.toLocaleString("en")} of ${all}` : all;
    show(amount);
    history.replaceState({ amount }, "", asked.size ? `?${asked}` : location.pathname);
  }

  for (const [name, value] of new URLSearchParams(location.search)) {
    const field = form.elements.namedItem(name);
    if (field) field.value = value;
  }
  form.addEventListener("input", () => update(ROWS_AT_A_TIME));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    list.querySelector("a")?.focus();
  });
  more.addEventListener("click", () => {
    const shown = list.children.length;
    update(shown + ROWS_AT_A_TIME);
    list.children[shown].querySelector("a").focus();
  });
  // Back returns to as many rows, at the same place.
  const { amount = ROWS_AT_A_TIME, place } = history.state ?? {};
  list.addEventListener("click", () => history.replaceState({ ...history.state, place: scrollY }, ""));
  list.classList.add("searched");
  update(amount);
  if (place) scrollTo(0, place);
}

const filters = document.querySelector("form#filters");
if (filters) startList(filters, RECORDS);
