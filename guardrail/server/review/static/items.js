// The right pane: every item in plain English. The selected one is open.

import { $, batched, beforeAndAfter, button, confirmation, facts, fill, h, holdsAll, list, notify, prose, quotation, reveal } from "./dom.js";
import { pickPassage } from "./document.js";
import { editItem, one, removeItem } from "./editor.js";
import { findingNote } from "./findings.js";
import { api, emit, on, openFindings, record, setStanding, showSaved, statusOf, store } from "./store.js";

const GROUPS = [
  ["Rules", "Does each say what the document says, no more and no less?", ["rule"]],
  ["Terms", "The facts and outcomes that the rules speak of.", ["variable"]],
  ["Actions and properties", "What an agent may do.", ["record", "initially", "action", "property"]],
  ["Left out", "Passages that are not enforced. Should any be a rule?", ["not_formalized"]],
  ["Deleted", "Approve a deletion only if it was meant.", [null]],
  ["Documents", "Approve these last, once no passage is missed.", ["document"]],
];
const STATUSES = { new: "To review", changed: "Changed", deleted: "Deleted", approved: "Approved", rejected: "Rejected" };

const MOST_DECISIONS = 5;

let rows = new Map();
let shown = [];
let flags = new Map(); // item id to its open findings
let extra = null; // what the server adds about the selected item
let deciding = false;

const waiting = (id) => !["approved", "rejected"].includes(statusOf(id));
const FILTERS = { all: () => true, waiting, flagged: (id) => flags.has(id), rejected: (id) => statusOf(id) === "rejected" };

function matches(item) {
  const text = [item.id, item.text, ...(item.kind === "rule" ? [] : item.details.flat()), ...item.sources.map((source) => source.quote)].join(" ");
  return FILTERS[$("filter").value](item.id) && holdsAll(text, $("search").value);
}

function render() {
  const top = $("items").scrollTop;
  rows = new Map();
  const groups = GROUPS.map(([title, hint, kinds]) => {
    const items = [...store.items.values()].filter((item) => kinds.includes(item.kind) && matches(item));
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
  if (id !== store.selected) extra = null;
  store.selected = id;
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

function signed({ decision, reviewer, at, note, overrules }) {
  const over = overrules ? `, overruling ${overrules.join(" and ")}` : "";
  return ["On record", h("span", `${STATUSES[decision]} by ${reviewer}, ${at.slice(0, 10)}${over}${note ? `: ${note}` : ""}`)];
}

function renderBody() {
  const item = store.items.get(store.selected);
  if (!rows.has(item?.id)) return;
  const { history = [], change, shifts = [], example = [], likely = [] } = extra ?? {};
  const details = [...item.details, example.length && ["For example", list(example)], ...history.slice(-MOST_DECISIONS).map(signed)];
  const unrecorded = change && !history.at(-1)?.says && h("p.quiet", "What it said before was not recorded.");
  const changes = [...shifts.map((why) => ["Back in review", why]), ...(change && !unrecorded ? beforeAndAfter(...change) : [])];
  const quotable = ["rule", "variable", "action", "property"].includes(item.kind) && store.policy.documents.length > 0;
  fill(rows.get(item.id).lastChild,
    changes.length > 0 && h("div.change", facts(changes)), unrecorded,
    item.kind !== "not_formalized" && item.sources.map(quotation),
    likely.length > 0 && h("p.quiet", `${item.sources.length ? "Its quote is not in the document" : "This rule quotes nothing"}. It may come from:`),
    likely.map((source) => h("div.likely", quotation(source), button("Use as its quote", () => quote(item.id, source, false)))),
    facts(details.filter(Boolean)),
    (flags.get(item.id) ?? []).map((finding) => findingNote(finding, item.id)),
    h("div.buttons",
      button(item.kind ? "Approve" : "Approve the deletion", approve, { key: "a", style: "primary" }),
      item.kind && [
        button("Reject", reject, { key: "r" }),
        button("Edit", edit, { key: "e" }),
        quotable && button("Link a passage", () => pickPassage(item.id, (source) => quote(item.id, source, true))),
        button("Remove", () => removeItem(item), { style: "plain" }),
      ]));
}

async function quote(id, { quote, document, page }, keepOthers) {
  try {
    const { yaml, fields } = await api("item", { id });
    const source = one([keepOthers ? (fields.source ?? []) : [], { document, ...(page && { page }), quote }].flat());
    showSaved(await api("save", { id, original: yaml, fields: { source } }));
  } catch (error) {
    notify(error);
  }
}

async function decide(id, decision, note, version = store.standing.version, overrule = false) {
  if (deciding || id === undefined) return;
  deciding = true;
  const standing = await record("decide", { id, decision, note, version, overrule });
  deciding = false;
  if (!standing) return;
  setStanding(standing);
  if (id !== store.selected) return;
  const at = shown.indexOf(id);
  select([...shown.slice(at + 1), ...shown.slice(0, at)].find(waiting) ?? id);
}

export async function approve() {
  const [id, { version }] = [store.selected, store.standing];
  const against = (extra?.objections ?? []).filter(({ reviewer }) => reviewer !== store.policy.reviewer);
  if (!against.length) return decide(id, "approved");
  const content = [facts(against.map(signed)), h("p.quiet", "Both decisions stay on record.")];
  const note = await confirmation("Approve this over a rejection?", content, "Overrule and approve", "Why? (optional)");
  if (note !== null) await decide(id, "approved", note, version, true);
}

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
on("saved", (items) => {
  if (!items.length || items.some(({ id }) => !rows.has(id))) return render();
  for (const item of items) rows.get(item.id).replaceWith(row(item));
  refresh();
  select(store.selected);
});
// Approving opens the next item under the pointer, where a second click would decide it unseen.
$("items").addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);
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
