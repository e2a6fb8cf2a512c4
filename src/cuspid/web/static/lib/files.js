// Choosing or dropping files and folders. Each comes as a [relative name, File] pair.

import { button } from "./controls.js";
import { icon } from "./icons.js";
import { h, redraw } from "./render.js";
import { t } from "./words.js";

/** As a file manager sorts: 2.jpg before 10.jpg. A browser gives a folder's files in any order. */
const byName = ([first], [second]) => first.localeCompare(second, "en", { numeric: true });

async function* filesIn(entry) {
  if (entry.isFile) {
    yield [entry.fullPath.slice(1), await new Promise((resolve, reject) => entry.file(resolve, reject))];
    return;
  }
  const reader = entry.createReader();
  for (let batch; (batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
    for (const inner of batch) yield* filesIn(inner);
  }
}

async function dropped(transfer) {
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  const files = entries.length ? [] : [...transfer.files].map((file) => [file.name, file]);
  for (const entry of entries) for await (const pair of filesIn(entry)) files.push(pair);
  return files;
}

/** Returns the zone's view. `receive(files, onprogress)` uploads. Files may be dropped anywhere until `signal` ends. */
export function dropZone({ title, hint, receive, signal, extra }) {
  let [progress, over] = [null, false];

  function report(share) {
    progress = share;
    redraw();
  }

  async function take(files) {
    if (!files.length || progress !== null) return;
    report(0);
    try {
      await receive(files.toSorted(byName), report);
    } finally {
      report(null);
    }
  }

  function onchange({ target }) {
    const files = [...target.files].map((file) => [file.webkitRelativePath || file.name, file]);
    target.value = "";
    return take(files);
  }

  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, async (event) => {
      over = type === "dragover";
      redraw();
      if (type === "drop") await take(await dropped(event.dataTransfer));
    }, { signal });
  }
  const chooser = (label, attributes, kind) => [
    h("input", { type: "file", hidden: true, onchange, ...attributes }),
    button(label, null, kind, { onclick: ({ currentTarget }) => currentTarget.previousElementSibling.click() }),
  ];
  return () => h("section.drop", { class: over && "over" }, icon("upload"),
    h("div.grow", null, h("h2", null, title), h("p.soft.small", null, hint)),
    h("div.row", null, chooser(t("Choose files"), { multiple: true }, ".primary"), chooser(t("Choose a folder"), { webkitdirectory: true }), extra),
    progress !== null && h("progress", { value: progress, "aria-label": t("Uploading") }));
}
