"use strict";
// Text from transcripts reaches the page only as text nodes, through `make`.
// The whole view is in the address: #only=LIST&only=LIST&q=WORDS&page=N, or #entry=N.

const PAGE = 25;
const UNFOLDED = 2; // findings of an entry, besides the wrong ones and those that were asked for
const MOST_PRINTED = 5000;
const byId = (id) => document.getElementById(id);
const { outcomes, blockSize, size, unit } = JSON.parse(byId("settings").textContent);
const outcomeOf = new Map(outcomes.map((outcome) => [outcome.key, outcome]));
const blocks = [...document.querySelectorAll("script.block")];
const searchable = new Map();
const spelt = (number) => number.toLocaleString("en");
let lists, names, worstFirst; // from the index
let view, found, loaded, printable, run = 0;

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

function unpack(element) {
  const binary = atob(element.textContent);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
}

// The view

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const number = (name) => Math.max(0, parseInt(given.get(name)) || 0);
  const q = given.get("q") ?? "";
  const words = q.toLowerCase().match(/"[^"]+"|[^\s"]+/g)?.map((word) => word.replaceAll('"', ""));
  return { only: given.getAll("only"), q, words: words ?? [], page: number("page") || 1, entry: number("entry") };
}

function address(changes) {
  const { only, q, page, entry } = { ...view, page: 1, entry: 0, ...changes };
  const pairs = [...only.map((list) => ["only", list]), ["q", q], ["page", page > 1 && page], ["entry", entry]];
  return "#" + new URLSearchParams(pairs.filter(([, value]) => value)).toString().replaceAll("%3A", ":");
}

const go = (changes) => { location.hash = address(changes) === "#" ? "all" : address(changes); };
const nameOf = (list) => names.get(list) ?? outcomeOf.get(list)?.title ?? list;

function describe() {
  if (view.entry) return [`One ${unit}`];
  return [...view.only.map(nameOf), ...(view.words.length ? [`Search: ${view.q.trim()}`] : [])];
}

async function render(scroll) {
  const mine = ++run;
  view = readAddress();
  printable = false;
  const outcome = view.only.find((list) => outcomeOf.has(list) && lists.has(list));
  byId("outcome").value = outcome ?? "";
  byId("search").value = view.q;
  byId("chips").replaceChildren(...view.only.filter((list) => list !== outcome).map(chip));
  byId("status").textContent = "Searching…";
  document.body.classList.toggle("narrowed", describe().length > 0);
  if (scroll) byId("browse").scrollIntoView();

  const numbers = await matching(view, () => mine !== run);
  const page = Math.min(view.page, Math.ceil(numbers.length / PAGE) || 1);
  const shown = numbers.slice((page - 1) * PAGE, page * PAGE);
  const entries = await load(shown, new Map(), () => mine !== run);
  if (mine !== run) return;
  [found, loaded, view.page] = [numbers, entries, page];
  showPage();
  // Printing cannot wait for blocks to be unpacked, so the rest of the list is made ready now.
  printable = load(numbers.slice(0, MOST_PRINTED), entries, () => mine !== run);
}

function chip(list) {
  const button = make("button", "", `${nameOf(list)} ×`);
  button.type = "button";
  button.onclick = () => go({ only: view.only.filter((other) => other !== list) });
  return button;
}

async function matching({ only, words, entry }, outdated) {
  if (entry) return entry <= size ? [entry - 1] : [];
  const sets = only.map((list) => new Set(lists.get(list)));
  const numbers = worstFirst.filter((number) => sets.every((set) => set.has(number)));
  if (!words.length) return numbers;
  for (const block of new Set(numbers.map(blockOf))) {
    if (outdated()) return [];
    if (searchable.has(block)) continue;
    const { entries, messages } = await unpack(blocks[block]);
    searchable.set(block, entries.map((entry) => {
      const asked = historyOf(entry, messages).filter(({ speaker }) => speaker === "Customer");
      const texts = [entry.id, entry.place, ...asked.map(({ text }) => text), entry.text];
      return [...texts, ...entry.cards.map(wordsOf)].join("\n").toLowerCase();
    }));
  }
  const textOf = (number) => searchable.get(blockOf(number))[number % blockSize];
  return numbers.filter((number) => words.every((word) => textOf(number).includes(word)));
}

const blockOf = (number) => Math.floor(number / blockSize);
const wordsOf = (card) =>
  [card.about, card.explanation, ...card.quotes, ...card.rows.map((row) => row.rule)].join("\n").toLowerCase();

async function load(numbers, entries, outdated) {
  let block, content;
  for (const number of numbers.filter((each) => !entries.has(each)).sort((a, b) => a - b)) {
    if (outdated()) break;
    if (block !== blockOf(number)) content = await unpack(blocks[block = blockOf(number)]);
    const entry = content.entries[number % blockSize];
    entries.set(number, { ...entry, number, history: historyOf(entry, content.messages) });
  }
  return entries;
}

function historyOf(entry, messages) {
  const history = [];
  for (let at = entry.history; at >= 0; at = messages[at][0]) {
    history.push({ speaker: messages[at][1], text: messages[at][2] });
  }
  return history.reverse();
}

function showPage() {
  const [first, last] = [(view.page - 1) * PAGE, Math.min(view.page * PAGE, found.length)];
  byId("entries").replaceChildren(...found.slice(first, last).map((n) => article(loaded.get(n), view.entry > 0)));
  byId("status").textContent = last ? `${spelt(first + 1)}–${spelt(last)} of ${spelt(found.length)}` : "Nothing matches";
  byId("previous").disabled = !first;
  byId("next").disabled = byId("more").hidden = last >= found.length;
}

function showAll() {
  const ready = found.filter((number) => loaded.has(number));
  const part = ready.length < found.length ? `only ${spelt(ready.length)} of ` : "";
  const count = `${part}${spelt(found.length)} ${unit}${found.length === 1 ? "" : "s"}`;
  byId("printed").textContent = `${describe().join(" · ") || "Everything"}: ${count}`;
  byId("entries").replaceChildren(...ready.map((number) => article(loaded.get(number), false, true)));
}

// An entry

function article(entry, opened, printed) {
  const outcome = outcomeOf.get(entry.outcome);
  const link = make("a", "id", entry.id);
  link.href = address({ only: view.only, q: "", entry: entry.number + 1 });
  link.title = `Open this ${unit}, at an address of its own`;
  const heading = make("div", "heading", make("span", `badge ${outcome.tone}`, outcome.title),
    make("b", "", link), make("small", "", entry.time), make("small", "", entry.place));
  const sides = [conversation(entry, opened), findings(entry, opened || printed)];
  return make("article", "", heading, make("div", "sides", sides.filter((side) => side.hasChildNodes())));
}

function conversation(entry, opened) {
  const { history } = entry;
  const split = history.findLastIndex(({ speaker }) => speaker === "Customer");
  const folded = (messages, word) => messages.length && fold(
    `${messages.length} ${word} message${messages.length > 1 ? "s" : ""}`, opened,
    () => messages.map((one) => message(one)));
  return make("div", "",
    folded(history.slice(0, Math.max(0, split)), "earlier"),
    split >= 0 && message(history[split]),
    folded(history.slice(split + 1), "more"),
    entry.text && message({ speaker: entry.speaker, text: marked(entry) }, "checked"),
    entry.logged && fold("As logged", false, () => message({ text: entry.logged }, "aside")));
}

function fold(title, open, content) {
  const details = make("details", "", make("summary", "", title));
  const fill = () => details.append(make("div", "", content()));
  if (open) fill();
  else details.addEventListener("toggle", fill, { once: true });
  details.open = open;
  return details;
}

function message({ speaker, text }, kind = ["Tool", "System"].includes(speaker) ? "aside" : "") {
  const words = make("div", "words", text);
  words.dir = "auto";
  return make("div", `message ${kind}`, make("p", "speaker", speaker), words);
}

const rank = ({ outcome }) => (outcomeOf.has(outcome.key) ? [...outcomeOf.keys()].indexOf(outcome.key) : outcomes.length);

// Where findings overlap, the words take the colour of the worst. Offsets count characters.
function marked({ text, cards }) {
  const characters = [...text];
  const sorted = cards.toSorted((one, other) => rank(one) - rank(other));
  const cuts = [...new Set([0, characters.length, ...cards.flatMap((card) => card.spans.flat())])];
  cuts.sort((one, other) => one - other);
  return cuts.slice(1).map((end, at) => {
    const words = characters.slice(cuts[at], end).join("");
    const card = sorted.find(({ spans }) => spans.some(([from, to]) => from <= cuts[at] && end <= to));
    return card ? Object.assign(make("mark", card.outcome.tone, words), { title: card.outcome.title }) : words;
  });
}

function isAskedFor(card) {
  const fits = (list) => list === card.outcome.key
    || card.broken.some((id) => list === `rule:${id}`)
    || (list === "outside" && card.outcome.key === "NO_TRANSLATIONS")
    || (list.startsWith("topic:") && wordsOf(card).includes(list.slice("topic:".length)));
  return view.only.some(fits) || view.words.some((word) => wordsOf(card).includes(word));
}

function findings(entry, opened) {
  const cards = entry.cards.toSorted((a, b) => isAskedFor(b) - isAskedFor(a) || rank(a) - rank(b));
  const shown = cards.filter((card, at) => opened || at < UNFOLDED || card.outcome.tone === "bad" || isAskedFor(card));
  const rest = cards.filter((card) => !shown.includes(card));
  return make("div", "",
    shown.map(finding),
    rest.length && fold(`${rest.length} more`, false, () => rest.map(finding)),
    entry.remarks.map((remark) => make("p", "quiet", coded(remark))));
}

function finding(card) {
  const { outcome, broken } = card;
  const isBroken = (row) => broken.includes(row.rule);
  const isAside = (row) => row.rule && !isBroken(row) && (broken.length || row.label === "Not met");
  const first = card.rows.filter(isBroken).map((row) => ({ ...row, label: "Rule broken" }));
  const rows = [card.claim, ...first, ...card.rows.filter((row) => !isBroken(row) && !isAside(row))];
  const others = card.rows.filter(isAside);
  const table = (each) => make("dl", "", each.filter(Boolean).flatMap(cells));
  return make("div", `note ${outcome.tone}`,
    card.quotes.length && make("p", "quoted", card.quotes.map((quote) => `“${quote}”`).join(" … ")),
    make("p", "", make("b", "", `${outcome.title}${card.about ? ` (${card.about})` : ""}. `), coded(card.explanation)),
    table(rows),
    others.length && fold("Other rules that bear on it", false, () => table(others)));
}

function cells({ label, lines, rule, sources }) {
  const said = lines.map((line) => make("p", "", rule && [make("b", "", rule), ": "], coded(line)));
  return [make("dt", "", label), make("dd", "", said, sources.map((source) => make("blockquote", "", source)))];
}

// Messages put names between backticks.
const coded = (text) => text.split(/`([^`]*)`/).map((part, at) => (at % 2 ? make("code", "", part) : part));

async function start() {
  const index = await unpack(byId("lists"));
  [lists, names] = [index.lists, index.names].map((each) => new Map(Object.entries(each)));
  worstFirst = outcomes.flatMap(({ key }) => lists.get(key) ?? []);
  byId("filters").onsubmit = (event) => event.preventDefault();
  byId("outcome").onchange = ({ target }) =>
    go({ only: [...view.only.filter((list) => !outcomeOf.has(list)), ...(target.value ? [target.value] : [])] });
  byId("search").oninput = ({ target }) => {
    // Back undoes a search as a whole, not a letter at a time.
    history[view.q ? "replaceState" : "pushState"](null, "", address({ q: target.value }));
    render(false);
  };
  byId("clear").onclick = () => go({ only: [], q: "" });
  byId("previous").onclick = () => go({ page: view.page - 1 });
  byId("next").onclick = byId("more").onclick = () => go({ page: view.page + 1 });
  byId("print").onclick = async () => { await printable; print(); };
  // A link to the list that is already shown changes no address.
  byId("overview").onclick = ({ target }) => target.closest("a") && byId("browse").scrollIntoView();
  onhashchange = () => render(location.hash.length > 1);
  await render(location.hash.length > 1);
  [onbeforeprint, onafterprint] = [showAll, showPage];
  matchMedia("print").onchange = ({ matches }) => (matches ? showAll() : showPage());
}

start();
