// Building the page. Text only ever becomes text nodes, so no document can add markup.

export const $ = (id) => document.getElementById(id);

// h("p.quiet", {title: "..."}, "text", child). Children that are empty or false are left out.
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  if (children[0]?.constructor === Object) Object.assign(element, children.shift());
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

// Messages put names between backquotes.
export const prose = (text) => text.split("`").map((part, i) => (i % 2 ? h("code", part) : part));
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
export const list = (lines) => h("ul", lines.map((line) => h("li", capital(line))));

export function button(label, onclick, { key, style } = {}) {
  const hint = key && h("kbd", { ariaHidden: "true" }, key);
  return h(style ? `button.${style}` : "button", { type: "button", onclick }, label, hint);
}

export function facts(rows) {
  const cells = rows.map(([label, text], i) => [
    h("dt", label !== rows[i - 1]?.[0] && label),
    h("dd", typeof text === "string" ? prose(text) : text),
  ]);
  return rows.length > 0 && h("dl.facts", cells);
}

export function quotation({ quote, document, page }) {
  const place = [document, page && `page ${page}`].filter(Boolean).join(", ");
  return h("blockquote", quote, place && h("cite", place));
}

export function problems(found) {
  return found.map(({ message, help, excerpt, mark, file, line }) => {
    const letters = [...(excerpt ?? "")];
    const [start, end] = mark ?? [0, 0];
    const cut = (from, to) => letters.slice(from, to).join("");
    const place = file && !/^(rule|action|property|`)/.test(message) && [file, line].filter(Boolean).join(":");
    return h("div.problem",
      h("p", prose(place ? `${place}: ${message}` : capital(message))),
      excerpt && h("pre", cut(0, start), h("u", cut(start, end) || " "), cut(end)),
      help && h("p.quiet", prose(capital(help))));
  });
}

export function notify(error) {
  const dismiss = button("Dismiss", clearNotice);
  fill($("notice"), problems(error.problems ?? [{ message: String(error) }]), dismiss).hidden = false;
}

export const clearNotice = () => ($("notice").hidden = true);

// What an item said, and what it says instead.
export function beforeAndAfter(before, after) {
  const side = (label, style, lines) => lines.length > 0 && [label, h(`ul.${style}`, lines.map((line) => h("li", prose(line))))];
  return [side("Before", "before", before), side("Now", "after", after)].filter(Boolean);
}

export const holdsAll = (text, search) => search.toLowerCase().split(/\s+/).every((word) => text.toLowerCase().includes(word));

export function dialog(title, ...content) {
  const box = h("dialog", { ariaLabel: title, onclose: () => box.remove() }, h("h2", title), content);
  document.body.append(box);
  box.showModal();
  return box;
}

// Resolves to the note that was typed, or to null if the reviewer backs out.
export function confirmation(title, content, action, noteLabel, back = "Cancel") {
  return new Promise((resolve) => {
    const note = h("input", { autofocus: true });
    const form = h("form", { method: "dialog", onsubmit: () => resolve(note.value) },
      noteLabel && h("label", noteLabel, note),
      h("div.buttons", h("button.primary", action), button(back, () => box.close())));
    const box = dialog(title, content, form);
    box.addEventListener("close", () => resolve(null));
  });
}

// The browser lays out only the batches that are in view, which keeps long lists quick.
export function batched(elements, size = 40) {
  if (elements.length <= 5 * size) return elements;
  const starts = Array.from({ length: Math.ceil(elements.length / size) }, (_, i) => i * size);
  return starts.map((start) => h("div.batch", elements.slice(start, start + size)));
}

export function reveal(element, block) {
  // A batch has its true height only once it is in view, so the first jump can fall short.
  element?.scrollIntoView({ block });
  requestAnimationFrame(() => requestAnimationFrame(() => element?.scrollIntoView({ block })));
}
