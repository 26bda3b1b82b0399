// The frame of the page: progress, signing off, tabs and keys.

import { $, confirmation, counted, h, notify } from "./dom.js";
import { nextMissed, selectedSource } from "./document.js";
import { addItem } from "./editor.js";
import { approve, edit, move, reject } from "./items.js";
import { catchUp, on, openFindings, record, setStanding, store } from "./store.js";
import "./repair.js";
import "./trial.js";

let tab = "review";

function renderProgress() {
  const { name, reviewer, items } = store.policy;
  const { signed } = store.standing;
  const rejected = [...store.pending.values()].filter((status) => status === "rejected").length;
  const blocking = openFindings().filter((finding) => finding.blocking).length;
  const approved = items.length - store.pending.size;
  const ready = items.length > 0 && !store.pending.size && store.findings !== null && !blocking;
  document.title = $("name").textContent = `Review of ${name}`;
  $("reviewer").textContent = `Reviewing as ${reviewer}`;
  $("count").textContent = signed ? `Signed off by ${signed.reviewer} on ${signed.at.slice(0, 10)}` : [
    `${approved.toLocaleString("en")} of ${counted(items.length, "item")} approved`,
    rejected && `${rejected} rejected`,
    blocking && `${counted(blocking, "conflict")} to settle`,
    ready && "ready to sign off",
  ].filter(Boolean).join(" · ");
  Object.assign($("bar"), { max: items.length || 1, value: approved });
  Object.assign($("sign-off"), {
    disabled: !ready || Boolean(signed),
    textContent: signed ? "Signed off" : "Sign off",
    title: ready ? "" : "First approve every item and settle every conflict",
  });
}

async function signOff() {
  const { version } = store.standing;
  const open = openFindings().length;
  const content = [
    h("p", `You, ${store.policy.reviewer}, approve this policy as a whole. Answers can then be checked against it, until it or its documents change.`),
    open > 0 && h("p.finding", `${counted(open, "finding")} not yet mended or accepted. That does not prevent signing off.`),
  ];
  if ((await confirmation(`Sign off ${store.policy.name}`, content, "Sign off")) === null) return;
  const standing = await record("sign-off", { version });
  if (standing) setStanding(standing);
}

function showTab(name) {
  tab = name;
  for (const button of document.querySelectorAll("[role=tab]")) {
    button.ariaSelected = String(button.dataset.tab === name);
    $(button.dataset.tab).hidden = button.dataset.tab !== name;
  }
  if (name === "try") $("trial").elements.question.focus();
}

const addRule = () => addItem("rules", selectedSource());
const ITEM_KEYS = { j: () => move(1), ArrowDown: () => move(1), k: () => move(-1), ArrowUp: () => move(-1), a: approve, r: reject, e: edit };
const PAGE_KEYS = {
  m: nextMissed,
  n: addRule,
  s: () => $("sign-off").click(),
  1: () => showTab("review"),
  2: () => showTab("findings"),
  3: () => showTab("try"),
  4: () => showTab("repair"),
  "/": () => (showTab("review"), $("search").focus()),
  "?": () => $("keys").showModal(),
};

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || !store.policy || document.querySelector("dialog[open]")) return;
  if (event.target.matches("input, textarea, select")) {
    if (event.key === "Escape" || (event.key === "Enter" && event.target === $("search"))) event.target.blur();
    return;
  }
  if (event.key.startsWith("Arrow") && $("left").contains(event.target)) return;
  const act = (tab === "review" && ITEM_KEYS[event.key]) || PAGE_KEYS[event.key];
  if (!act) return;
  event.preventDefault();
  if (!(event.repeat && act === approve)) act(); // a key held down must not approve a whole policy
});

for (const button of document.querySelectorAll("[role=tab]")) button.onclick = () => showTab(button.dataset.tab);
$("sign-off").onclick = signOff;
$("add-rule").onclick = addRule;
$("show-keys").onclick = PAGE_KEYS["?"];
on("tab", showTab);
for (const change of ["policy", "standing", "findings", "saved"]) on(change, renderProgress);
// The file may have been edited in another window.
addEventListener("focus", () => store.policy && catchUp().catch(notify));
catchUp().catch(notify);
