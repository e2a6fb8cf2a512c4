// Modal forms, questions and notices.

import { Refusal } from "./api.js";
import { button } from "./controls.js";
import { h, mount, redraw } from "./render.js";
import { t } from "./words.js";

/**
 * A modal form, which resolves to whether it was answered.
 *
 * `body` is drawn once or, if it is a function, at each redraw. `submit` gets the fields by name; if
 * the server refuses, the form stays and says why. `alternative` is a [label, action] pair for a
 * second answer. With `danger`, the focus starts away from the button that confirms.
 */
export function dialog({ title, body, confirm = t("Save"), cancel = t("Cancel"), submit, alternative, danger, kind = "", signal }) {
  const element = Object.assign(document.createElement("dialog"), { className: kind, ariaLabel: title });
  let [fault, busy] = [null, false];

  async function answer(action) {
    if (busy) return;
    [fault, busy] = [null, true];
    try {
      const done = action();
      redraw();
      await done;
      element.close("done");
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      fault = error.message;
    } finally {
      busy = false;
      redraw();
    }
  }

  function onsubmit(event) {
    event.preventDefault();
    return answer(() => submit?.(Object.fromEntries(new FormData(event.target))));
  }

  if (signal?.aborted) return Promise.resolve(false);
  document.body.append(element);
  const unmount = mount(element, () => h("form.stack", { onsubmit },
    h("h2", null, title),
    typeof body === "function" ? body() : body,
    fault && h("p.error", { role: "alert" }, fault),
    h("div.row.ends", null,
      cancel && button(cancel, () => element.close(), ".quiet"),
      alternative && button(alternative[0], () => answer(alternative[1])),
      confirm && h(danger ? "button.danger" : "button.primary", { "aria-busy": busy || null }, confirm))));
  element.showModal();
  if (!element.querySelector("input, select, textarea")) element.querySelector("form > .ends > .primary")?.focus();
  signal?.addEventListener("abort", () => element.close());
  return new Promise((resolve) => element.addEventListener("close", () => {
    unmount();
    element.remove();
    resolve(element.returnValue === "done");
  }));
}

/** A form belongs to the page that opened it. Only the one that asks who is working outlasts that. */
export function closeDialogs() {
  for (const element of document.querySelectorAll("dialog[open]:not(.gate)")) element.close();
}

export const paragraphs = (texts) => texts.filter(Boolean).map((text) => h("p", null, text));

export const notice = (title, body, signal) => dialog({ title, body, confirm: null, cancel: t("Close"), signal });

/** For a step that is hard to take back. `texts` say what will follow from it. */
export const question = (title, texts, confirm, submit) => dialog({ title, body: paragraphs(texts), confirm, danger: true, submit });

export const confirmDeletion = (title, text, submit) => question(title, [text], t("Delete for good"), submit);

/** `rows` are [keys, meaning] pairs. */
export const showKeys = (rows) => notice(t("Keyboard"), h("dl.keys", null, [
  ...rows,
  ["+ − 0", t("Zoom in, zoom out, reset")],
  ["B C I", t("Brightness, contrast (less with Shift), invert")],
  ["← ↑ → ↓", t("Pan, while the image has the focus")],
].map(([keys, meaning]) => [h("dt", null, keys.split(" ").map((key) => h("kbd", null, key))), h("dd", null, meaning)])));
