// What lint found, each with its case.

import { $, button, capital, confirmation, facts, fill, h, list, prose } from "./dom.js";
import { catchUp, emit, load, on, openFindings, record, setFindings, showSaved, store } from "./store.js";

const TITLES = {
  contradiction: "The policy contradicts itself",
  conflict: "Rules in conflict",
  unchecked: "Could not be checked for conflicts",
  question: "A question on the draft",
  unsupplied: "A fact that nothing supplies",
  "unknown-path": "A field that the tools do not have",
  "unlisted-tool": "A tool that the policy does not list",
  reversed: "Possibly the wrong way round",
  number: "A number that the document does not give",
  quote: "A quote that is not in the document",
  "bare-condition": "A condition that decides nothing",
  "never-applies": "A rule that never applies",
  "adds-nothing": "A rule that adds nothing",
  undecided: "Left undecided",
  "near-duplicate": "Terms that look alike",
  unused: "An unused term",
  "no-source": "Rules without a quote",
  unaccounted: "Missed passages",
  incomplete: "Not fully checked",
};
const MOST_LINKS = 8;

export const itemLink = (id) => button(id, () => emit("choose", { id }), { style: "link" });

const caseOf = (finding) => (finding.case ? [["Case", list(finding.case.text)]] : []);

// Beside the item `id`, which the reviewer is already reading.
export function findingNote(finding, id) {
  const rivals = finding.rules.filter((rule) => rule.id !== id && finding.items.includes(rule.id));
  const rows = rivals.slice(0, MOST_LINKS).map((rule) => ["Other rule", [itemLink(rule.id), ` ${rule.text}`]]);
  const choices = remedies(finding);
  return box(finding, facts([...caseOf(finding), ...rows]), choices && h("div.buttons", choices));
}

function remedies({ kind, name, items }) {
  if (kind === "question") return button("The reader is right: keep it as a test", () => keepScenario(name.replace("question:", "")));
  // Most conflicts are an exception that was not marked as one.
  if (kind !== "conflict" || items.length !== 2 || items.some((id) => store.items.get(id)?.kind !== "rule")) return null;
  return [items, [...items].reverse()].map(([winner, loser]) => button(`Let ${winner} win`, () => settle(winner, loser)));
}

async function settle(winner, loser) {
  const reply = await record("settle", { winner, loser });
  if (!reply) return;
  showSaved(reply);
  emit("choose", { id: reply.items[0]?.id ?? winner });
}

async function keepScenario(name) {
  if (!(await record("keep-scenario", { name }))) return;
  await load();
  emit("repair");
}

async function withdraw({ name }) {
  const reply = await record("withdraw", { name });
  if (!reply) return;
  setFindings(reply);
  await catchUp();
}

function box(finding, ...content) {
  const tag = finding.accepted ? "Accepted" : finding.blocking && "Blocks sign-off";
  return h(`div.finding${finding.accepted ? ".accepted" : finding.blocking ? ".blocking" : ""}`,
    h("h3", TITLES[finding.kind] ?? finding.kind, tag && h("span.badge", tag)), h("p", prose(finding.message)), content);
}

function evidence(finding) {
  const rules = finding.rules.slice(0, MOST_LINKS).map(({ id, text }) => ["Rules", [itemLink(id), ` ${text}`]]);
  const cited = new Set(finding.rules.map((rule) => rule.id));
  const others = finding.items.filter((id) => !cited.has(id)).slice(0, MOST_LINKS);
  return facts([
    ...caseOf(finding),
    ...rules,
    others.length && ["See", others.map((id) => [itemLink(id), " "])],
    ["What to do", `${capital(finding.help)}.`],
  ].filter(Boolean));
}

async function accept(finding) {
  const { version } = store.standing;
  const warning = finding.blocking && h("p", "Accept it only if such a case cannot occur. If it does occur, answers may be checked wrongly.");
  const note = await confirmation(`Accept ${finding.name}`, [box(finding, facts(caseOf(finding))), warning], "Accept", "Why is it acceptable? (optional)");
  const reply = note !== null && (await record("accept", { name: finding.name, note, version }));
  if (reply) setFindings(reply);
}

function render() {
  const open = openFindings();
  $("finding-count").textContent = store.findings ? open.length : "…";
  $("finding-count").classList.toggle("blocking", open.some((finding) => finding.blocking));
  const boxes = [...open, ...(store.findings ?? []).filter((finding) => finding.accepted)].map((finding) =>
    box(finding, evidence(finding), finding.kind !== "contradiction" && h("div.buttons", finding.accepted
      ? button("Withdraw the acceptance", () => withdraw(finding))
      : [remedies(finding), button("Accept as it is", () => accept(finding))])));
  const none = store.findings ? "No faults were found." : "Looking for faults…";
  fill($("findings"), boxes.length ? boxes : h("p.empty", none));
}

on("findings", render);
