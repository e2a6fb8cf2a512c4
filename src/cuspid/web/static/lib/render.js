// Drawing pages from their state. Preact changes only what differs, so focus, scroll positions and
// a click in progress outlast a redraw. Strings become text nodes and are never read as markup.

import { h as describe, render } from "../vendor/preact.js";

const views = new Map();
let drawing = false;

/**
 * Describes an HTML or SVG element: h("button.primary", { onclick }, "Save").
 * Children may be nested lists; false and null are left out. The items of a list that can change need a `key`.
 * `value` and `checked` are set again at each redraw; `defaultValue` and `defaultChecked` are not.
 */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const names = [...classes, attributes?.class].filter(Boolean).join(" ");
  return describe(tag, { ...attributes, class: names || null }, ...children);
}

/** Draws a description into an element, in place of the one drawn there before. */
export const draw = (container, description) => render(description, container);

/** Draws `view()` into `container`, now and at each redraw. Returns a function that ends this. */
export function mount(container, view) {
  views.set(container, view);
  redraw();
  return () => views.delete(container);
}

/** Call it after changing what a view shows. The page is up to date when it returns. */
export function redraw() {
  if (drawing) return queueMicrotask(redraw); // removing a focused element fires handlers
  drawing = true;
  try {
    for (const [container, view] of views) draw(container, view());
  } finally {
    drawing = false;
  }
}

/** Places an element that looks after its own content. */
export const embed = (element) => h("div.embedded", {
  key: "embedded",
  ref: (holder) => void (holder && element.parentNode !== holder && holder.replaceChildren(element)),
});

/** The attributes of a field that shows and changes `state[name]`. */
export const bound = (state, name) => ({
  value: state[name] ?? "",
  oninput({ target }) {
    state[name] = target.value;
    redraw();
  },
});

export const isTyping = (event) =>
  event.target.matches?.("textarea, select, input:not([type=checkbox], [type=radio], [type=range])");
