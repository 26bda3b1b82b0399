// Trying an answer against the policy as it stands.

import { $, button, facts, fill, h, list, notify, problems, prose } from "./dom.js";
import { itemLink } from "./findings.js";
import { api, emit, on, store } from "./store.js";

const RIGHT_VERDICTS = {
  VALID: "The answer is right",
  INVALID: "The answer is wrong",
  SATISFIABLE: "It depends on facts that were not given",
  NO_TRANSLATIONS: "The policy does not cover it",
};

let tried = null; // the version of the policy that the verdict on the screen is for
let turn = 0;

function addFact() {
  const inputs = store.policy.terms.filter((term) => term.role !== "outcome");
  const name = h("select", { ariaLabel: "Fact" }, inputs.map((term) => h("option", { value: term.name }, term.description || term.name)));
  const row = h("div.filters", name, h("input"));
  name.onchange = () => {
    const term = inputs[name.selectedIndex];
    const choices = term?.type === "bool" ? ["yes", "no"] : Object.keys(term?.values ?? {});
    const value = choices.length ? h("select", ["", ...choices].map((choice) => h("option", choice))) : h("input");
    row.lastChild.replaceWith(Object.assign(value, { ariaLabel: "Its value" }));
  };
  name.onchange();
  $("facts").append(row);
}

function row({ label, lines, rule, sources }) {
  if (rule) return [[label, [itemLink(rule), ` ${lines.join(" ")}`, sources.map((text) => h("blockquote", text))]]];
  const assumed = label === "Given" ? lines.filter((line) => line.endsWith("(assumed)")) : [];
  const given = lines.filter((line) => !assumed.includes(line));
  return [given.length && [label, list(given)], assumed.length && ["Assumed", list(assumed)]];
}

function verdict({ outcome, verdict, explanation, about, quotes, claim, rows }) {
  return h(`div.verdict.${outcome.tone}.${verdict ?? "aside"}`,
    h("h3", outcome.title, verdict && h("span.badge", verdict)),
    quotes.map((quote) => h("p.says", `“${quote}”`)),
    facts([about && ["About", about], ...(claim ? row(claim) : []), ["Why", explanation], ...rows.flatMap(row)].filter(Boolean)));
}

function keeping(attempt, got) {
  const right = h("select", Object.entries(RIGHT_VERDICTS).map(([value, label]) => h("option", { value, selected: value === got }, label)));
  const keep = async () => {
    const { name } = await api("keep", { ...attempt, expect: right.value });
    const passes = right.value === got;
    fill(box, h("p", prose(`Kept in \`cases.yaml\` as “${name}”. It ${passes ? "passes" : "fails, until the policy is repaired"}.`)),
      !passes && button("Find a repair", () => emit("repair"), { style: "primary" }));
  };
  const box = h("div.keep", h("label", "What should the verdict be?", right), button("Keep as a test", () => keep().catch(notify)));
  return box;
}

async function check(event) {
  event.preventDefault();
  const { question, answer } = event.target.elements;
  const given = [...$("facts").children].map((row) => [row.firstChild.value, row.lastChild.value]);
  const attempt = { question: question.value, answer: answer.value, facts: Object.fromEntries(given.filter(([, value]) => value)) };
  const mine = ++turn;
  tried = null;
  markStale();
  fill($("result"), h("p.empty", "Checking…"));
  const reply = await api("try", attempt).catch((error) => error);
  if (mine !== turn) return;
  tried = reply.version;
  fill($("result"), reply.problems ? problems(reply.problems)
    : [reply.cards.map(verdict), reply.warnings.map((text) => h("p.quiet", text)), keeping(attempt, reply.verdict)]);
  markStale();
}

function markStale() {
  $("outdated").hidden = !tried || tried === store.standing.version;
  $("result").classList.toggle("stale", !$("outdated").hidden);
  $("result").inert = !$("outdated").hidden;
}

$("add-fact").onclick = addFact;
$("trial").onsubmit = check;
$("trial").oninput = () => $("result").querySelector(".problem") && fill($("result"));
$("again").onclick = () => $("trial").requestSubmit();
on("saved", markStale);
on("policy", () => {
  markStale();
  $("reader").textContent = store.policy.model ? `The text is sent to ${store.policy.model}.` : "The text stays on this machine.";
});
