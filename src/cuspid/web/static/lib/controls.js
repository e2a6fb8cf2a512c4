// Buttons, fields, menus, tables and messages.

import { download } from "./api.js";
import { icon } from "./icons.js";
import { h } from "./render.js";
import { count, t } from "./words.js";

let toastTimer;

export function toast(text, { error = false, lasting = error } = {}) {
  const element = document.getElementById("toast");
  element.textContent = text;
  element.className = error ? "shown failed" : "shown";
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.className = ""), lasting ? 9000 : 2500);
}

/** The element rests while the action runs, so that a second click cannot repeat it. */
async function resting(element, action) {
  if (element.ariaBusy) return;
  element.ariaBusy = "true";
  try {
    await action();
  } finally {
    element.ariaBusy = null;
  }
}

/** Its label is its key, so that a button never turns into another under the pointer or the focus. */
export const button = (label, action, kind = "", attributes = {}) => h(`button${kind}`, {
  type: "button", key: typeof label === "string" ? label : null, onclick: (event) => resting(event.currentTarget, action), ...attributes,
}, label);

export const field = (label, control) => h("label.field", null, h("span", null, label), control);
export const check = (label, attributes) => h("label.check", null, h("input", { type: "checkbox", ...attributes }), label);
export const badge = (text, tone) => h("span.badge", { class: tone }, text);

export const backLink = (href, label) => h("a.button.quiet.icon", { href, title: label, "aria-label": label }, icon("up"));
export const meter = (done, total) => h("span.meter.small", null, h("progress", { value: done / (total || 1) }), `${count(done)} / ${count(total)}`);

/** `options` are [value, label] pairs. */
export const select = (options, value, attributes) =>
  h("select", { ...attributes, value: value ?? "" }, options.map(([own, label]) => h("option", { value: own }, label)));

/** `items` are [label, action] pairs. */
export function menu(label, items) {
  const choose = (action) => ({ currentTarget }) => {
    const element = currentTarget.closest("details");
    element.open = false;
    element.firstChild.focus();
    return resting(element.firstChild, action);
  };
  return h("details.menu", {
    key: label,
    onfocusout: ({ currentTarget, relatedTarget }) => relatedTarget && !currentTarget.contains(relatedTarget) && (currentTarget.open = false),
    onkeydown: ({ currentTarget, key }) => key === "Escape" && (currentTarget.open = false),
  },
  h("summary.button", null, label),
  h("div", null, items.filter(Boolean).map(([text, action]) => h("button.quiet", { type: "button", key: text, onclick: choose(action) }, text))));
}

/** As "ctrl+shift+z". With Alt, a Mac types another character, so the key's place is used. */
export function keyOf(event) {
  const key = event.altKey ? event.code.replace("Key", "") : event.key ?? "";
  const modifiers = [(event.ctrlKey || event.metaKey) && "ctrl", event.altKey && "alt", event.shiftKey && /^[a-z]+$/i.test(key) && "shift"];
  return [...modifiers.filter(Boolean), key.toLowerCase()].join("+");
}

export const table = (headings, rows) => h("div.table", null,
  h("table", null, h("thead", null, h("tr", null, headings.map((text) => h("th", { scope: "col" }, text)))), h("tbody", null, rows)));

export const tableRow = (key, ...contents) => h("tr", { key }, contents.map((content) => h("td", null, content)));

/** Downloads an export of many images, and says how many it holds and how many it left out. */
export async function exportImages(path, query) {
  const headers = await download(path, query);
  const [written, omitted] = ["Cuspid-Images", "Cuspid-Left-Out"].map((name) => count(Number(headers.get(name))));
  toast(t("Images exported: {written}. Left out: {omitted}.", { written, omitted }), { lasting: true });
}
