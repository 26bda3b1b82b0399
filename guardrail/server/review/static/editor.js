// Editing or adding an item. The server reads it back in English as the reviewer types.

import { button, confirmation, dialog, facts, fill, h, holdsAll, notify, problems, prose } from "./dom.js";
import { api, emit, load, showSaved, store } from "./store.js";

const PAUSE = 200; // milliseconds without typing before a preview is asked for
const MOST_TERMS = 30;
const MOST_SHOWN = 3; // of the items that one edit changes
const OPERATORS = { and: "and", or: "or", not: "not", is: "==", "is not": "!=", "at least": ">=", "more than": ">", "at most": "<=", "less than": "<" };
const TYPES = { bool: "Yes or no", int: "A whole number", real: "A number", enum: "One of a list", date: "A date", datetime: "A date and time" };
const ROLES = { given: "The customer may state it", trusted: "Only our systems supply it", outcome: "The rules decide it" };

const asLines = (values) => Array.isArray(values) ? values.join("\n")
  : Object.entries(values).map(([value, about]) => (about ? `${value}: ${about}` : value)).join("\n");
const fromLines = (text) => Object.fromEntries(text.split("\n").filter((line) => line.trim())
  .map((line) => line.split(/:(.*)/)).map(([value, about = ""]) => [value.trim(), about.trim()]));

const lines = (text) => text.split("\n").map((line) => line.trim()).filter(Boolean);
const oneLine = ({ quote }) => quote.split(/\s+/).join(" ").trim();
const QUOTES = {
  key: "source", label: "The document's words, one quote a line", prose: true,
  show: (sources) => [sources].flat().map(oneLine).join("\n"),
  read: (text, before = []) => one(lines(text).map((quote) => [before].flat().find((source) => oneLine(source) === quote) ?? { quote })),
};
export const one = (sources) => (sources.length === 1 ? sources[0] : sources);
const PHRASES = {
  show: (ways) => Object.entries(ways).map(([value, each]) => `${value}: ${[each].flat().join("; ")}`).join("\n"),
  read: (text) => Object.fromEntries(Object.entries(fromLines(text)).map(([value, each]) => [value, lines(each.replaceAll(";", "\n"))])),
};

const FORMS = {
  rules: [
    { key: "if", label: "If (leave it empty for “always”)", formula: true },
    { key: "then", label: "Then", formula: true },
    { key: "id", label: "Name", half: true },
    { key: "overrides", label: "It is an exception to (names of rules)", half: true,
      show: (ids) => [ids].flat().join(", "), read: (text) => text.split(",").map((id) => id.trim()).filter(Boolean) },
    QUOTES,
  ],
  variables: [
    { key: "name", label: "Name, such as days_since_purchase" },
    { key: "description", label: "What it means" },
    { key: "type", label: "Kind of value", choices: TYPES, half: true },
    { key: "role", label: "How it is known", choices: ROLES, half: true },
    { key: "values", label: "Choices, one a line, as name: meaning", lines: true, show: asLines, read: fromLines, when: (f) => f.type === "enum" },
    { key: "min", label: "Lowest that can exist", half: true, when: (f) => !["bool", "enum"].includes(f.type) },
    { key: "max", label: "Highest that can exist", half: true, when: (f) => !["bool", "enum"].includes(f.type) },
    { key: "unit", label: "Unit", half: true, when: (f) => ["int", "real"].includes(f.type) },
    { key: "assume", label: "Assumed unless it comes up", half: true, when: (f) => f.role !== "outcome" },
    { key: "otherwise", label: "Value where no rule applies", half: true, when: (f) => f.role === "outcome" },
    { key: "phrases", label: "Everyday ways of saying it, one a line", prose: true, show: (ways) => [ways].flat().join("\n"), read: lines },
    { key: "value_phrases", label: "Ways of saying each choice, or “false”, as name: one way; another", prose: true, ...PHRASES, when: (f) => ["bool", "enum"].includes(f.type) },
    QUOTES,
  ],
  not_formalized: [{ key: "reason", label: "Why it is not a rule" }, { key: "quote", label: "The document's words", prose: true }],
};
const SECTIONS = { rule: "rules", variable: "variables", not_formalized: "not_formalized" };
const NEW = { rules: "Add a rule", variables: "Add a term", not_formalized: "Leave a passage out" };

export async function editItem(item) {
  const { yaml, fields } = await api("item", { id: item.id }).catch((error) => (notify(error), {}));
  if (yaml === undefined) return;
  const title = item.kind === "not_formalized" ? "Edit why this is left out" : `Edit ${item.id}`;
  const form = (fields && FORMS[SECTIONS[item.kind]]) ?? [];
  new Editor(title, { id: item.id, original: yaml }, form, { ...fields, name: item.id });
}

export function addItem(section, source = undefined) {
  let number = 1;
  while (store.items.has(`rule-${number}`)) number += 1;
  const start = { rules: { id: `rule-${number}`, if: "", then: "", overrides: [], source: source ?? undefined }, not_formalized: source, variables: {} }[section];
  return new Editor(NEW[section], { section }, FORMS[section], start);
}

export async function removeItem(item) {
  try {
    const { yaml, users } = await api("item", { id: item.id });
    if (users.length) return inUse(item, users);
    if ((await confirmation("Remove this from the policy?", h("p.says", prose(item.text)), "Remove")) === null) return;
    showSaved(await api("save", { id: item.id, original: yaml, yaml: "" }), item.id);
  } catch (error) {
    notify(error);
  }
}

function inUse(item, users) {
  const link = (id) => button(id, () => (box.close(), emit("choose", { id })), { style: "link" });
  const box = dialog(`${item.id} is in use`, h("p", "Edit or remove these first:"),
    h("ul", users.map((id) => h("li", link(id), " ", prose(store.items.get(id)?.text ?? "")))),
    h("div.buttons", button("Close", () => box.close())));
}

class Editor {
  constructor(title, target, form, start) {
    Object.assign(this, { target, start, turn: 0 });
    this.fields = form.map((field) => this.field(field));
    this.yaml = h("textarea.code", { rows: 12, hidden: form.length > 0, value: target.original ?? "", ariaLabel: "YAML", spellcheck: false });
    this.grid = h("div.grid", this.fields.map(({ key, element }) => [element, key === "then" && this.palette()]));
    this.reading = h("div.reading", { ariaLive: "polite" });
    this.toYaml = form.length > 0 && button("Edit as YAML", () => this.showYaml().catch((error) => this.fail(error)), { style: "plain" });
    this.saving = h("button.primary", "Save");
    const element = h("form", {
      oninput: () => this.changed(),
      onsubmit: (event) => (event.preventDefault(), this.save()),
      onkeydown: (event) => {
        if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) element.requestSubmit();
      },
    }, this.grid, this.yaml, this.reading, h("div.buttons", this.saving, button("Cancel", () => this.leave()), this.toYaml));
    this.box = dialog(title, element);
    // The browser lets a second Esc close a dialog whatever `cancel` says, so the key is taken first.
    this.box.onkeydown = (event) => {
      if (event.key === "Escape") this.box.oncancel(event);
    };
    this.box.oncancel = (event) => (event.preventDefault(), this.leave());
    this.box.classList.add("editor");
    this.box.addEventListener("close", () => clearTimeout(this.timer));
    this.arrange();
    if (target.id) this.preview();
  }

  async leave() {
    const edited = this.fields.some(({ input, first }) => input.value !== first) || this.yaml.value !== (this.target.original ?? "");
    const asked = () => confirmation("Discard your changes?", h("p", "They have not been saved."), "Discard", null, "Keep editing");
    if (!edited || (await asked()) !== null) this.box.close();
  }

  field(field) {
    const options = Object.entries(field.choices ?? {}).map(([value, label]) => h("option", { value }, label));
    const input = field.choices ? h("select", options)
      : field.formula || field.lines ? h("textarea.code", { rows: field.lines ? 3 : 2, spellcheck: false })
      : field.prose ? h("textarea", { rows: 2 }) : h("input");
    const value = this.start[field.key];
    if (value) input.value = field.choices ? value.toLowerCase() : (field.show ?? String)(value);
    input.name = field.key;
    if (field.formula) {
      this.formula ??= input;
      input.onfocus = () => (this.formula = input);
    }
    return { ...field, input, first: input.value, element: h(field.half ? "label" : "label.wide", field.label, input) };
  }

  // The words that a formula can be made of, so that nobody has to know their spelling.
  palette() {
    const chip = (label, text, title = "") => Object.assign(button(label, () => this.insert(text), { style: "chip" }), { title, tabIndex: -1 });
    const found = h("div.terms");
    const search = h("input", { type: "search", placeholder: "Find a term", ariaLabel: "Find a term" });
    const show = () => {
      const terms = store.policy.terms.filter((term) => holdsAll(`${term.name} ${term.description}`, search.value));
      fill(found, terms.slice(0, MOST_TERMS).map((term) => h("p", chip(term.name, term.formula), h("span.quiet", term.description),
        Object.entries(term.values).map(([value, text]) => chip(`is ${value}`, `${term.formula} == ${text}`)))));
    };
    search.oninput = (event) => (event.stopPropagation(), show());
    search.onkeydown = (event) => {
      const picks = event.key === "Enter" && !event.ctrlKey && !event.metaKey;
      if (!picks && !(event.key === "Escape" && search.value)) return;
      event.preventDefault();
      event.stopPropagation();
      if (picks && search.value.trim()) found.querySelector("button")?.click();
      search.value = "";
      show();
    };
    show();
    const addTerm = () => {
      const editor = addItem("variables");
      editor.box.addEventListener("close", () => Promise.resolve(editor.loaded).then(() => (show(), this.changed())));
    };
    return h("div.palette.wide", h("p", Object.entries(OPERATORS).map(([label, text]) => chip(label, text))),
      h("div.filters", search, button("Add a term", addTerm)), found);
  }

  insert(text) {
    const { value, selectionStart, selectionEnd } = this.formula;
    const space = /\S$/.test(value.slice(0, selectionStart)) ? " " : "";
    this.formula.setRangeText(`${space}${text} `, selectionStart, selectionEnd, "end");
    this.formula.focus();
    this.changed();
  }

  arrange() {
    const values = Object.fromEntries(this.fields.map(({ key, input }) => [key, input.value]));
    for (const { when, element, input } of this.fields) element.hidden = Boolean(when) && !when(values) && !input.value;
  }

  // Of an existing item, only what was changed is sent, so the rest keeps its layout.
  request() {
    if (!this.yaml.hidden) return { ...this.target, yaml: this.yaml.value };
    const changed = this.fields.filter(({ input, first }) => !this.target.id || input.value !== first);
    const fields = Object.fromEntries(changed.map(({ key, input, read = String }) => [key, read(input.value.trim(), this.start[key])]));
    return { ...this.target, fields: this.target.id ? fields : { ...this.start, ...fields } };
  }

  changed() {
    this.arrange();
    this.turn += 1;
    if (this.reading.querySelector(".problem")) fill(this.reading);
    this.reading.classList.add("stale");
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.preview(), PAUSE);
  }

  async preview() {
    // One request at a time: on a long policy, typing would outrun the server.
    await this.asking;
    const turn = this.turn;
    if (turn === this.asked) return;
    this.asked = turn;
    const reply = await (this.asking = api("preview", this.request()).catch((error) => error));
    if (turn !== this.turn) return;
    if (reply.problems) return this.fail(reply);
    const unchanged = this.request().yaml?.trim() === "" ? [] : [store.items.get(this.target.id)].filter(Boolean);
    const items = reply.items.length ? reply.items : unchanged;
    this.show(items.slice(0, MOST_SHOWN).map((item) => [h("p.quiet", "This reads as"), h("p.says", prose(item.text)), facts(item.details)]));
  }

  show(content) {
    fill(this.reading, content).classList.remove("stale");
  }

  fail(error) {
    this.show(problems(error.problems ?? [{ message: String(error) }]));
  }

  async showYaml() {
    this.yaml.value = (await api("preview", this.request())).yaml;
    this.grid.hidden = this.toYaml.hidden = true;
    this.yaml.hidden = false;
    this.yaml.focus();
  }

  async save() {
    if (this.saving.disabled) return;
    this.saving.disabled = true;
    this.asked = this.turn += 1;
    try {
      const reply = await api("save", this.request());
      const added = reply.items.find((item) => !store.items.has(item.id));
      this.loaded = showSaved(reply, added && this.target.id);
      this.box.close();
      if (reply.items.length) emit("choose", { id: (added ?? reply.items[0]).id });
    } catch (error) {
      this.fail(error);
      if (error.status === 409) await load().catch(notify);
    }
    this.saving.disabled = false;
  }
}
