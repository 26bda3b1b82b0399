// Edits that would make the failing tests pass, or do what the reviewer asks in a sentence.

import { $, beforeAndAfter, button, facts, fill, h, list, problems, prose } from "./dom.js";
import { api, emit, load, on, record, store } from "./store.js";

let offered = null; // the version of the policy that the proposals are for

function decision({ message, case: example, before, after }) {
  const rows = [example?.text.length && ["If", list(example.text)], before && ["Before", before], after && ["After", after]];
  return h("div.change", h("p", prose(message)), facts(rows.filter(Boolean)));
}

function proposal({ by, edits, fixes, breaks, changes }, name, version) {
  const apply = async () => {
    if (!(await record("apply", { name, version }))) return;
    await load();
    emit("choose", { id: edits[0].id });
  };
  const only = (lines, others) => lines.filter((line) => !others.includes(line));
  return h("div.proposal",
    edits.map(({ id, before, after }) => [
      h("h3", `${!before.length ? "Add" : after.length ? "Change" : "Remove"} ${id}`, by === "model" && h("span.badge", "By the model")),
      facts(beforeAndAfter(only(before, after), only(after, before))),
    ]),
    facts([fixes.length && ["Makes pass", list(fixes)], breaks.length && ["Makes fail", list(breaks)]].filter(Boolean)),
    changes.map(decision),
    h("div.buttons", button("Make this edit, and review it", apply, { style: "primary" })));
}

async function propose(sentence) {
  fill($("proposals"), h("p.empty", "Looking for the smallest edit…"));
  try {
    const { version, names, repairs } = await api("repairs", { sentence });
    offered = version;
    const nothing = !repairs.proposals.length && !repairs.notes.length;
    fill($("proposals"), repairs.proposals.map((each, i) => proposal(each, names[i], version)),
      repairs.notes.map((note) => h("p.finding", prose(note))), nothing && h("p.empty", "No test fails, so there is nothing to repair."));
  } catch (error) {
    fill($("proposals"), problems(error.problems));
  }
}

$("wish").onsubmit = (event) => (event.preventDefault(), propose(event.target.elements.sentence.value));
$("repair-tests").onclick = () => propose(null);
on("repair", () => (emit("tab", "repair"), propose(null)));
on("policy", () => {
  if (offered && offered !== store.standing.version) fill($("proposals"));
  $("no-model").hidden = Boolean(store.policy.model);
  $("ask").disabled = !store.policy.model;
});
