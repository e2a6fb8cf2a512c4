// The sets of images to label.

import { api, get, may } from "../lib/api.js";
import { button, field, meter, table, tableRow } from "../lib/controls.js";
import { dialog } from "../lib/dialogs.js";
import { h } from "../lib/render.js";
import { count, t } from "../lib/words.js";
import { setLink } from "../label/places.js";

export const nameSet = (title, confirm, submit, defaultValue = "") =>
  dialog({ title, body: field(t("Name"), h("input", { name: "name", required: true, maxlength: 60, autocomplete: "off", defaultValue })), confirm, submit });

const addSet = () => nameSet(t("New set"), t("Create"), async (body) => location.assign(setLink((await api("POST", "/sets", { body })).id)));

export default async function setsPage() {
  const sets = await get("/sets");
  const row = (set) => tableRow(set.id, h("a", { href: setLink(set.id) }, set.name), count(set.size), meter(set.done + set.skipped, set.size), meter(set.finished, set.size));
  return () => h("div.page", null,
    h("div.row", null, h("h1.grow", null, t("Sets to label")), may("dentist") && button(t("New set"), addSet, ".primary")),
    sets.length
      ? table([t("Set"), t("Images"), t("Finished by you"), t("Finished by anyone")], sets.map(row))
      : h("p.empty", null, t("No sets yet. A set holds images that each annotator labels on their own.")));
}
