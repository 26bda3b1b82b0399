// What the page knows, and how it talks to the server. Views listen for what changed.

import { clearNotice, notify } from "./dom.js";

export const store = {
  policy: null, // {name, reviewer, model, items, documents, terms}
  items: new Map(),
  standing: null, // {version, pending, signed}
  pending: new Map(),
  findings: null, // null while they are being worked out
  selected: null,
};

const events = new EventTarget();
export const on = (name, listener) => events.addEventListener(name, (event) => listener(event.detail));
export const emit = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));
export const statusOf = (id) => store.pending.get(id) ?? "approved";
export const openFindings = () => (store.findings ?? []).filter((finding) => !finding.accepted);

export async function api(name, body) {
  const request = body && { method: "POST", body: JSON.stringify(body) };
  let response, reply;
  try {
    response = await fetch(`api/${name}`, request);
    reply = await response.json();
  } catch {
    const help = "your earlier decisions are saved; run `guardrail review --web` again";
    reply = { problems: [{ message: "the review is no longer being served", help }] };
    throw Object.assign(new Error("unreachable"), reply);
  }
  if (!response.ok) throw Object.assign(new Error("refused"), reply, { status: response.status });
  return reply;
}

let loads = 0;

export async function load() {
  const turn = ++loads;
  const policy = await api("state");
  if (turn !== loads) return;
  store.policy = policy;
  store.items = new Map(policy.items.map((item) => [item.id, item]));
  store.findings = null;
  setStanding(policy.standing, "policy");
  emit("findings");
  api("findings").then(setFindings, notify);
}

// A save shows at once. The rest of the policy, and the checks on it, follow.
export function showSaved({ items, before, version }, gone) {
  clearNotice();
  if (before === store.standing.version) store.standing.version = version;
  if (gone) store.items.delete(gone);
  for (const item of items) {
    store.pending.set(item.id, store.items.has(item.id) ? "changed" : "new");
    store.items.set(item.id, item);
  }
  store.standing.signed = items.length || gone ? null : store.standing.signed;
  store.findings = null;
  emit("saved", items);
  emit("findings");
  return load().catch(notify);
}

export function setStanding(standing, event = "standing") {
  store.standing = standing;
  store.pending = new Map(Object.entries(standing.pending));
  emit(event);
}

export function setFindings({ version, findings }) {
  if (version !== store.standing.version) return;
  store.findings = findings;
  emit("findings");
}

// A decision counts only for the version that is on the screen.
export async function record(name, body) {
  try {
    const reply = await api(name, { version: store.standing.version, ...body });
    clearNotice();
    return reply;
  } catch (error) {
    notify(error);
    if (error.status === 409) await load().catch(notify);
    return null;
  }
}

export async function catchUp() {
  const standing = await api("standing");
  clearNotice();
  if (standing.version === store.standing?.version) setStanding(standing);
  else await load();
}
