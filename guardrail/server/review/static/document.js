// The left pane: each document, with its words coloured by what became of them.

import { $, batched, button, capital, counted, dialog, fill, h, notify, quotation, reveal } from "./dom.js";
import { addItem } from "./editor.js";
import { emit, load, on, record, statusOf, store } from "./store.js";

const marksOf = new Map(); // item id to its marks
const about = new WeakMap(); // a mark to the ids that quote it, or a passage to its place
let missed = [];
let lit = [];
let picked = null; // what to do with the passage that the reviewer is choosing
let lastMissed = -1;

const attaching = Object.assign(button("Attach a document", () => $("file").click()), { id: "attach" });

function render() {
  marksOf.clear();
  missed = [];
  const pane = $("documents");
  const top = pane.scrollTop;
  const none = h("p.empty", "This policy has no document. Attach the one that it was made from, to read each rule beside its passage.");
  fill(pane, store.policy.documents.length ? store.policy.documents.map(article) : none, attaching);
  pane.scrollTop = top;
  const label = missed.length ? counted(missed.length, "missed passage") : "Nothing missed";
  fill($("next-missed"), label, missed.length > 0 && h("kbd", "m")).disabled = !missed.length;
  $("next-missed").hidden = !store.policy.documents.length;
  colour();
}

function article({ name, warnings, passages }) {
  const blocks = passages.map((passage, i) => [
    passage.page && passage.page !== passages[i - 1]?.page && h("p.page", `Page ${passage.page}`),
    block(passage, name),
  ]);
  const cautions = warnings.map((warning) => h("p.finding", capital(warning)));
  return h("article", h("p.file", name), cautions, batched(blocks));
}

function block({ kind, level, page, label, runs }, document) {
  const tag = kind === "heading" ? `h${Math.min(level + 1, 6)}` : "p";
  const bullet = kind === "item" && !label ? ".bullet" : "";
  const element = h(`${tag}.passage.${kind}.level-${Math.min(level, 3)}${bullet}`, runs.map(run));
  about.set(element, { document, ...(page && { page }) });
  return element;
}

function run([text, status, ids]) {
  if (!status) return text;
  const mark = h(`mark.${status}`, { tabIndex: -1 }, text);
  about.set(mark, ids);
  if (status === "unaccounted") missed.push(mark);
  for (const id of ids) marksOf.set(id, [...(marksOf.get(id) ?? []), mark]);
  return mark;
}

function colour() {
  for (const mark of new Set([...marksOf.values()].flat())) {
    const statuses = about.get(mark).map(statusOf);
    mark.classList.toggle("approved", statuses.every((status) => status === "approved"));
    mark.classList.toggle("rejected", statuses.includes("rejected"));
  }
}

function light({ id, fromDocument }) {
  for (const mark of lit) mark.classList.remove("selected");
  lit = marksOf.get(id) ?? [];
  for (const mark of lit) mark.classList.add("selected");
  if (!fromDocument) reveal(lit[0], "center");
}

function open(mark) {
  const ids = about.get(mark);
  if (ids.length) {
    // Several items may quote the same words: each click takes the next.
    emit("choose", { id: ids[(ids.indexOf(store.selected) + 1) % ids.length], fromDocument: true });
    return;
  }
  lastMissed = missed.indexOf(mark) - 1;
  const source = { ...about.get(mark.parentElement), quote: mark.textContent };
  const choice = (section) => () => (box.close(), addItem(section, source));
  const box = dialog("Nothing in the policy accounts for this", quotation(source),
    h("p", "If it decides something, it needs a rule. If not, say why it is left out."),
    h("div.buttons", button("Add a rule", choice("rules"), { style: "primary" }),
      button("Leave it out", choice("not_formalized")), button("Cancel", () => box.close())));
}

export function nextMissed() {
  lastMissed = (lastMissed + 1) % missed.length || 0;
  reveal(missed[lastMissed], "center");
  missed[lastMissed]?.focus({ preventScroll: true });
}

// The words that the reviewer has selected in a document, as a source.
export function selectedSource() {
  const selection = getSelection();
  const passage = selection.anchorNode?.parentElement?.closest(".passage");
  const quote = selection.toString().trim();
  return passage && quote ? { ...about.get(passage), quote } : null;
}

export function pickPassage(id, then) {
  const selected = then && selectedSource();
  picked = selected ? null : then;
  $("documents").classList.toggle("picking", Boolean(picked));
  fill($("picking"), `Click the passage that ${id} comes from, or select its words. `, button("Cancel", () => pickPassage())).hidden = !picked;
  if (selected) then(selected);
}

async function attach(file) {
  const address = await new Promise((resolve, reject) => {
    Object.assign(new FileReader(), { onload: ({ target }) => resolve(target.result), onerror: reject }).readAsDataURL(file);
  });
  if (await record("attach", { name: file.name, content: address.split(",")[1] ?? "" })) await load();
}

$("file").onchange = ({ target }) => attach(target.files[0]).catch(notify).finally(() => (target.value = ""));
$("documents").addEventListener("click", ({ target }) => {
  const passage = target.closest(".passage");
  if (picked) {
    const [then, source] = [picked, selectedSource() ?? (passage && { ...about.get(passage), quote: passage.textContent })];
    getSelection().removeAllRanges();
    return source && (pickPassage(), then(source));
  }
  if (target.matches("mark") && getSelection().isCollapsed) open(target);
});
$("documents").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("mark")) return;
  event.preventDefault();
  open(event.target);
});
$("next-missed").onclick = nextMissed;
on("policy", render);
on("standing", colour);
on("selected", light);
