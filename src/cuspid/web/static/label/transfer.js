// Images on their way into a set, and out of it as a MetaDent folder.

import { get, upload } from "../lib/api.js";
import { check, exportImages, toast } from "../lib/controls.js";
import { dialog, notice, paragraphs } from "../lib/dialogs.js";
import { h } from "../lib/render.js";
import { count, errorText, t } from "../lib/words.js";

const BATCH_FILES = 100;
const BATCH_BYTES = 50 * 2 ** 20;

/** An image and the files in the folder of its stem must travel together. */
function batches(files) {
  const stem = ([name]) => (name.endsWith(".json") ? name.split("/").at(-2) : name.split("/").at(-1).replace(/\.[^.]*$/, ""));
  const all = [];
  for (const group of Map.groupBy(files, stem).values()) {
    const last = all.at(-1);
    if (last?.length < BATCH_FILES && last.reduce((sum, [, file]) => sum + file.size, 0) < BATCH_BYTES) last.push(...group);
    else all.push(group);
  }
  return all;
}

export async function addImages(id, files, onprogress) {
  const [parts, total, omitted] = [batches(files), { images: 0, labels: 0, known: 0 }, []];
  for (const [place, part] of parts.entries()) {
    const result = await upload(`/sets/${id}/upload`, part, (share) => onprogress((place + share) / parts.length));
    for (const key in total) total[key] += result[key];
    omitted.push(...result.problems.map(errorText), ...result.ignored.map((name) => t("{name}: neither an image nor a MetaDent file.", { name })));
  }
  const summary = t("New images: {images}. Labels: {labels}. Already in the set: {known}.", total);
  if (!omitted.length) toast(summary);
  else notice(t("Some files were left out"), [h("p", null, summary), h("ul.small", null, omitted.map((text) => h("li", null, text)))]);
}

/** Drafts and skipped images, which may show a face, go along only if the user says so. */
export async function exportMetadent(id) {
  const tally = await get(`/sets/${id}/tally`);
  const rest = [[t("Skipped"), tally.skipped], [t("In dispute"), tally.disputed], [t("Not finished by anyone"), tally.unlabelled]].filter(([, number]) => number);
  const submit = ({ everything }) => exportImages(`/sets/${id}/export/metadent`, { everything: Boolean(everything) });
  await dialog({
    title: t("Export as a MetaDent folder"),
    body: [
      paragraphs([t("Images with a finished label: {count}. They go as they came, uncropped and with their tags.", { count: count(tally.labelled) })]),
      rest.length > 0 && [h("p", null, t("These are left out:")), h("ul", null, rest.map(([name, number]) => h("li", null, `${name}: ${count(number)}`)))],
      (rest.length > 0 || tally.drafts > 0) && check(t("Export every image, and the drafts ({count}). A skipped image may show a face or a name.", { count: count(tally.drafts) }), { name: "everything" }),
    ],
    confirm: t("Export"),
    submit,
  });
}
