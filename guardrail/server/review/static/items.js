// The right pane: every item in plain English. The selected one is open.

import { $, batched, button, confirmation, facts, fill, h, list, notify, prose, quotation, reveal } from "./dom.js";
import { editItem, removeItem } from "./editor.js";
import { findingNote } from "./findings.js";
import { api, emit, load, on, openFindings, record, setStanding, statusOf, store } from "./store.js";

const GROUPS = [
  ["Rules", "Does each say what the document says, no more and no less?", ["rule"]],
  ["Terms", "The facts and outcomes that the rules speak of.", ["variable"]],
  ["Actions and properties", "What an agent may do.", ["record", "initially", "action", "property"]],
  ["Left out", "Passages that are not enforced. Should any be a rule?", ["not_formalized"]],
  ["Deleted", "Approve a deletion only if it was meant.", [null]],
  ["Documents", "Approve these last, once no passage is missed.", ["document"]],
];
const STATUSES = { new: "To review", changed: "Changed", deleted: "Deleted", approved: "Approved", rejected: "Rejected" };

let rows = new Map();
let shown = [];
let flags = new Map(); // item id to its open findings
let extra = null; // what the server adds about the selected item
let deciding = false;

const waiting = (id) => !["approved", "rejected"].includes(statusOf(id));
const FILTERS = { all: () => true, waiting, flagged: (id) => flags.has(id), rejected: (id) => statusOf(id) === "rejected" };

function matches(item) {
  const text = [item.id, item.text, ...item.sources.map((source) => source.quote)].join(" ").toLowerCase();
  return FILTERS[$("filter").value](item.id) && text.includes($("search").value.trim().toLowerCase());
}

function render() {
  const top = $("items").scrollTop;
  rows = new Map();
  const groups = GROUPS.map(([title, hint, kinds]) => {
    const items = store.policy.items.filter((item) => kinds.includes(item.kind) && matches(item));
    return items.length > 0 && [h("h2", title, h("small", hint)), batched(items.map(row))];
  });
  shown = [...rows.keys()];
  fill($("items"), shown.length ? groups : h("p.empty", "Nothing matches.")).scrollTop = top;
  refresh();
  select(rows.has(store.selected) ? store.selected : (shown.find(waiting) ?? shown[0]));
}

function row(item) {
  const omitted = item.kind === "not_formalized";
  const summary = h("div.summary", { onclick: () => item.id !== store.selected && select(item.id) },
    h("p.says", omitted ? `“${item.sources[0].quote}”` : prose(item.text)),
    h("p.meta", h("span.status"), h("span.flag"), h("span.id", omitted ? item.text : item.id)));
  const element = h("section.item", { tabIndex: -1 }, summary, h("div.body"));
  element.dataset.id = item.id;
  rows.set(item.id, element);
  return element;
}

function refresh() {
  for (const [id, element] of rows) {
    const found = flags.get(id) ?? [];
    const flag = found.some((finding) => finding.blocking) ? "Conflict" : found.length ? "Check" : "";
    if (element.dataset.status === statusOf(id) && element.dataset.flag === flag) continue;
    Object.assign(element.dataset, { status: statusOf(id), flag });
    element.querySelector(".status").textContent = STATUSES[statusOf(id)];
    element.querySelector(".flag").textContent = flag;
  }
}

function select(id, fromDocument = false) {
  const before = rows.get(store.selected);
  before?.classList.remove("selected");
  before?.lastChild.replaceChildren();
  store.selected = id;
  extra = null;
  emit("selected", { id, fromDocument });
  if (id === undefined) return;
  rows.get(id).classList.add("selected");
  renderBody();
  if (!document.activeElement.matches("input, select, textarea")) rows.get(id).focus({ preventScroll: true });
  reveal(rows.get(id), "nearest");
  api("item", { id }).then((reply) => {
    if (id !== store.selected) return;
    extra = reply;
    renderBody();
    reveal(rows.get(id), "nearest");
  }, notify);
}

function renderBody() {
  const item = store.items.get(store.selected);
  if (!rows.has(item?.id)) return;
  const { signature, example = [], likely = [] } = extra ?? {};
  const details = [...item.details];
  if (example.length) details.push(["For example", list(example)]);
  if (signature && !waiting(item.id)) {
    const note = signature.note ? `: ${signature.note}` : "";
    details.push([STATUSES[signature.decision], h("span", `by ${signature.reviewer}, ${signature.at.slice(0, 10)}${note}`)]);
  }
  fill(rows.get(item.id).lastChild,
    item.kind !== "not_formalized" && item.sources.map(quotation),
    likely.length > 0 && h("p.quiet", "This rule quotes nothing. It may come from:"),
    likely.map((source) => h("div.likely", quotation(source), button("Use as its quote", () => adopt(item, source)))),
    facts(details),
    (flags.get(item.id) ?? []).map((finding) => findingNote(finding, item.id)),
    h("div.buttons",
      button(item.kind ? "Approve" : "Approve the deletion", approve, { key: "a", style: "primary" }),
      item.kind && [
        button("Reject", reject, { key: "r" }),
        button("Edit", edit, { key: "e" }),
        button("Remove", () => removeItem(item), { style: "plain" }),
      ]));
}

function adopt(item, { quote, document, page }) {
  const source = { document, ...(page && { page }), quote };
  api("save", { id: item.id, original: extra.yaml, fields: { source } }).then(load).catch(notify);
}

async function decide(id, decision, note, version = store.standing.version) {
  if (deciding || id === undefined) return;
  deciding = true;
  const standing = await record("decide", { id, decision, note, version });
  deciding = false;
  if (!standing) return;
  setStanding(standing);
  if (id !== store.selected) return;
  const at = shown.indexOf(id);
  select([...shown.slice(at + 1), ...shown.slice(0, at)].find(waiting) ?? id);
}

export const approve = () => decide(store.selected, "approved");
export const edit = () => store.items.get(store.selected)?.kind && editItem(store.items.get(store.selected));

export async function reject() {
  const item = store.items.get(store.selected);
  if (!item?.kind) return;
  const { version } = store.standing;
  const content = [h("p.says", prose(item.text)), h("p.quiet", "The policy stays unapproved until this is edited or removed.")];
  const note = await confirmation("Reject this item", content, "Reject", "What is wrong with it? (optional)");
  if (note !== null) await decide(item.id, "rejected", note, version);
}

export function move(step) {
  const next = shown[shown.indexOf(store.selected) + step];
  if (next !== undefined) select(next);
}

on("policy", render);
on("standing", refresh);
on("findings", () => {
  flags = new Map();
  for (const finding of openFindings().filter(({ kind }) => kind !== "no-source")) {
    for (const id of finding.items) flags.set(id, [...(flags.get(id) ?? []), finding]);
  }
  if ($("filter").value === "flagged") return render();
  refresh();
  renderBody();
});
on("choose", ({ id, fromDocument }) => {
  emit("tab", "review");
  if (!rows.has(id)) {
    $("search").value = "";
    $("filter").value = "all";
    render();
  }
  if (rows.has(id)) select(id, fromDocument);
});
$("search").oninput = $("filter").onchange = render;
