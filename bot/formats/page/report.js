"use strict";
// The address is the only state: a click changes it, and `show` draws what it says.
const PAGE = 300; // laying out every row of a large suite would freeze the page
const FACETS = ["action", "rule", "folder", "cell"];
const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const [search, more, advice, dialog] = ["#search", "#more", "#advice", "dialog"].map((selector) => one(selector));
const address = () => new URLSearchParams(location.hash.slice(1));
const target = (link) => [...new URLSearchParams(link.hash.slice(1))][0] ?? [];
const toggles = all("header a, aside a").filter((link) => FACETS.includes(target(link)[0]));
const lists = Object.fromEntries(["findings", "advice", "tests"].map((id) => [id, all(`#${id} .items > *`).map(read)]));
let rows = PAGE;
let isTyping = false;

function read(element) {
  const facets = Object.fromEntries(FACETS.map((kind) => [kind, element.dataset[kind].split("\n")]));
  const names = all(".name, .place", element).map((part) => part.textContent);
  const words = [...names, element.dataset.rule, element.dataset.topic].join("\n").toLowerCase();
  return { element, facets, words, tests: element.dataset.tests?.split("\n").filter(Boolean) ?? [] };
}

function matcher(state) {
  // Each word must be there, in any order. Quotes make a phrase.
  const words = [...(state.get("q") ?? "").toLowerCase().matchAll(/"([^"]+)"|[^\s"]+/g)].map((each) => each[1] ?? each[0]);
  const chosen = FACETS.map((kind) => [kind, state.getAll(kind)]).filter(([, values]) => values.length);
  return (item) =>
    chosen.every(([kind, values]) => values.some((value) => item.facets[kind].includes(value))) &&
    words.every((word) => item.words.includes(word));
}

function showList(id, matches, most = Infinity) {
  const [items, section] = [lists[id], one(`#${id}`)];
  const matching = items.filter(matches);
  const shown = new Set(matching.slice(0, most));
  for (const item of items) item.element.hidden = !shown.has(item);
  const tests = new Set(matching.flatMap((item) => item.tests)).size;
  const parts = [
    matching.length < items.length ? `${matching.length} of ${items.length}` : id === "advice" ? "" : `${items.length}`,
    tests && tests !== matching.length ? `on ${tests} test${tests > 1 ? "s" : ""}` : "",
  ];
  one(".count", section).textContent = parts.filter(Boolean).join(", ");
  for (const note of all(".none", section)) note.hidden = items.length > 0;
  one(".unmatched", section).hidden = !items.length || matching.length > 0;
  return matching.length;
}

function showChosen(state) {
  for (const link of toggles) {
    const [kind, value] = target(link);
    link.ariaCurrent = state.getAll(kind).includes(value) ? "true" : null;
  }
  const labels = [...state]
    .filter(([kind]) => kind === "q" || FACETS.includes(kind))
    .map(([kind, value]) => (kind === "q" ? `words: ${value}` : kind === "cell" ? `score: ${value.replace("-", " x ")}` : value));
  one("#chosen").hidden = !labels.length;
  one("#chosen span").textContent = `Showing ${labels.join(", ")}.`;
  if (search.value !== (state.get("q") ?? "")) search.value = state.get("q") ?? "";
  return labels.length > 0;
}

function showTarget(id) {
  const element = id && document.getElementById(`at=${id}`);
  one("#lost").hidden = !id || Boolean(element);
  if (element && element === one(".target")) return;
  one(".target")?.classList.remove("target");
  if (!element) return;
  element.classList.add("target");
  element.hidden = false;
  element.closest("details")?.setAttribute("open", "");
  element.scrollIntoView();
}

function showExplanation(rule) {
  const pages = all("section", dialog);
  for (const page of pages) page.hidden = page.dataset.explains !== rule;
  if (pages.every((page) => page.hidden)) return dialog.close();
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

function show() {
  const state = address();
  const matches = matcher(state);
  const [findings, advised, tests] = [showList("findings", matches), showList("advice", matches), showList("tests", matches, rows)];
  const isFiltered = showChosen(state);
  if (isFiltered && advised && !findings) advice.open = true;
  more.hidden = tests <= rows;
  one("#tests table").hidden = !tests;
  showTarget(state.get("at"));
  showExplanation(state.get("explain"));
}

function go(state, how = "pushState") {
  history[how](null, "", `#${state}`);
  show();
}

function follow(link) {
  const [kind, value] = target(link);
  const state = kind ? address() : new URLSearchParams();
  if (FACETS.includes(kind)) {
    const values = new Set(state.getAll(kind));
    if (!values.delete(value)) values.add(value);
    for (const old of [kind, "at"]) state.delete(old);
    for (const each of values) state.append(kind, each);
  } else if (kind) {
    state.set(kind, value);
  }
  if (kind === "at") one(".target")?.classList.remove("target"); // so that a second click scrolls again
  isTyping = false;
  go(state);
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  follow(link);
});
search.addEventListener("input", () => {
  const state = address();
  for (const old of ["q", "at"]) state.delete(old);
  if (search.value) state.set("q", search.value);
  go(state, isTyping ? "replaceState" : "pushState"); // one step back undoes a whole search
  isTyping = true;
});
more.addEventListener("click", () => {
  rows *= 3;
  show();
});
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
dialog.addEventListener("close", () => {
  const state = address();
  if (dialog.open || !state.has("explain")) return;
  state.delete("explain");
  go(state, "replaceState");
});
addEventListener("popstate", () => {
  isTyping = false;
  show();
});
advice.hidden = !lists.advice.length;
one("#facets").open = !matchMedia("(max-width: 60rem)").matches;
show();
