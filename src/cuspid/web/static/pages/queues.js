// The queues of built questions.

import { api, download, get, may } from "../lib/api.js";
import { button, check, meter, table, tableRow } from "../lib/controls.js";
import { confirmDeletion, question } from "../lib/dialogs.js";
import { iconButton } from "../lib/icons.js";
import { h, redraw } from "../lib/render.js";
import { t } from "../lib/words.js";

export default async function queuesPage() {
  let queues;

  async function load() {
    queues = await get("/queues");
    redraw();
  }

  function share(queue, on) {
    const submit = () => api("PUT", `/queues/${queue.id}/shared`, { body: { on } }).then(load);
    const effect = t("The answers to these questions come from finished labels. Annotators who read them no longer label those images independently.");
    return on ? question(t("Open {name} to annotators?", queue), [effect], t("Continue"), submit) : submit();
  }

  const remove = (queue) => confirmDeletion(t("Delete {name}", queue), t("Its questions and their verdicts are removed. This cannot be undone."),
    () => api("DELETE", `/queues/${queue.id}`).then(load));
  const row = (queue) => tableRow(queue.id,
    h("a", { href: `#/questions/${queue.id}` }, queue.name), meter(queue.reviewed_by_you, queue.size), meter(queue.reviewed, queue.size),
    may("dentist") && [
      check(t("Open to annotators"), { checked: queue.shared, onchange: ({ target }) => share(queue, target.checked) }),
      button(t("Export the verdicts"), () => download(`/queues/${queue.id}/export`), ".quiet"),
      iconButton("trash", t("Delete {name}", queue), () => remove(queue)),
    ]);

  await load();
  const empty = may("dentist") ? t("No questions yet. Open a labelled set, and choose More, then Build questions to review.") : t("No questions are open to annotators yet.");
  return () => h("div.page", null,
    h("h1", null, t("Questions to review")),
    queues.length ? table([t("Queue"), t("Reviewed by you"), t("Reviewed by anyone"), ""], queues.map(row)) : h("p.empty", null, empty));
}
