// One set: a page of its images, and the ways in and out.

import { api, get, may } from "../lib/api.js";
import { backLink, button, check, exportImages, menu, meter, select, toast } from "../lib/controls.js";
import { confirmDeletion } from "../lib/dialogs.js";
import { dropZone } from "../lib/files.js";
import { h, redraw } from "../lib/render.js";
import { count, percent, t } from "../lib/words.js";
import { imageLink, nextImage, pixelsOf, setLink, stateBadge } from "../label/places.js";
import { addImages, exportMetadent } from "../label/transfer.js";
import { nameSet } from "./sets.js";

const PAGE = 48;
const POLL_MS = 1500;

export default async function setPage({ ids: [id], query, signal }) {
  const { show = "all", after, backwards } = query;
  const sortable = ["all", "todo", "untouched"].includes(show);
  const order = (sortable && query.order) || "added";
  const view = { show: query.show, order: query.order, settle: ["disputed", "settled"].includes(show) && may("dentist") && 1 };
  const go = (changes) => location.assign(setLink(id, { show: query.show, order: query.order, ...changes }));
  const isReading = () => set.suggesting && set.suggested < set.size;
  let [set, found, timer] = [];

  /** While the model reads the set, only the count is followed: the images would change places under the pointer. */
  async function load({ polling = false } = {}) {
    set = await get(`/sets/${id}`);
    if (!(polling && isReading())) found = await get(`/sets/${id}/images`, { show, order, after, backwards, limit: PAGE + 1 });
    clearTimeout(timer);
    if (isReading()) timer = setTimeout(() => signal.aborted || load({ polling: true }), POLL_MS);
    redraw();
  }

  async function start() {
    const next = await nextImage(id, view);
    if (next) location.assign(imageLink(id, next, view));
    else toast(view.settle ? t("No disagreement is left.") : t("No unlabelled image is left."));
  }

  async function suggest({ target: { checked: on } }) {
    set.suggesting = on;
    await api("PUT", `/sets/${id}/suggesting`, { body: { on } }).finally(load);
  }

  async function buildQuestions() {
    toast(t("Building questions…"));
    location.assign(`#/questions/${await api("POST", `/sets/${id}/queue`)}`);
  }

  const rename = () => nameSet(t("Rename the set"), t("Save"), (body) => api("PATCH", `/sets/${id}`, { body }).then(() => load()), set.name);
  const remove = () => confirmDeletion(t("Delete {name}", set), t("Its images and everyone's labels are removed from the workspace. This cannot be undone."),
    async () => (await api("DELETE", `/sets/${id}`), location.assign("#/sets")));

  const heading = () => h("div.row", null,
    backLink("#/sets", t("Sets to label")), h("h1", null, set.name), h("span.grow"), meter(set.done + set.skipped, set.size),
    h("div.row.actions", null,
      may("dentist") && [
        h("a.button", { href: `#/sets/${id}/agreement` }, t("Agreement")),
        menu(t("More"), [
          [t("Export as a dataset"), () => exportImages(`/sets/${id}/export/dataset`)],
          [t("Export as a MetaDent folder"), () => exportMetadent(id)],
          [t("Build questions to review"), buildQuestions],
          [t("Rename the set"), rename],
          may("admin") && [t("Delete the set"), remove],
        ]),
      ],
      button(view.settle ? t("Settle the next") : t("Label the next"), start, ".primary", { disabled: !set.size, "data-first-focus": true })));

  function controls() {
    const shown = {
      all: t("All images"), todo: t("Not finished by you"), untouched: t("Not finished by anyone"), done: t("Finished by you"), skipped: t("Skipped by you"),
      ...(may("dentist") && { disputed: t("In dispute"), settled: t("Settled") }),
    };
    const orders = { added: t("In the order added"), uncertain: t("Most uncertain first") };
    return h("div.row", null,
      select(Object.entries(shown), show, { "aria-label": t("Show"), onchange: ({ target }) => go({ show: target.value }) }),
      select(Object.entries(orders), order, { "aria-label": t("Order"), disabled: !sortable, onchange: ({ target }) => go({ order: target.value }) }),
      may("dentist") && check(t("Model suggestions"), { checked: set.suggesting, onchange: suggest }),
      h("span.soft.small", { role: "status" },
        isReading() ? t("Read {done} of {total}", { done: count(set.suggested), total: count(set.size) })
        : order === "uncertain" && set.suggested < set.size && t("This order needs model suggestions.")));
  }

  const thumb = (image) => h("a.thumb", { key: image.id, href: imageLink(id, image.id, view), title: image.name },
    h("img", { loading: "lazy", src: pixelsOf(image.id, true), alt: "" }),
    h("span.row", null,
      h("span.grow", null, image.name),
      order === "uncertain" && image.uncertainty != null && h("span.whole", { title: t("The model's uncertainty") }, percent(image.uncertainty)),
      image.others > 0 && h("span.whole", { title: t("Other annotators who have finished it") }, `+${image.others}`),
      stateBadge(image.state, image.changed)));

  function grid() {
    const [images, more] = [found.slice(0, PAGE), found.length > PAGE];
    if (backwards) images.reverse();
    const [earlier, later] = backwards ? [more, true] : [after, more];
    return h("div.stack", null,
      images.length ? h("div.thumbs", null, images.map(thumb)) : h("p.empty", null, t("No images here.")),
      images.length > 0 && h("div.row.ends", null,
        earlier && button(t("Previous page"), () => go({ after: images[0].id, backwards: true })),
        later && button(t("Next page"), () => go({ after: images.at(-1).id }))));
  }

  const zone = may("dentist") && dropZone({
    title: t("Drop images or a MetaDent folder here"),
    hint: t("Labels in a MetaDent folder come along. Nothing in the set is replaced."),
    receive: (files, onprogress) => addImages(id, files, onprogress).finally(load),
    signal,
  });
  await load();
  return () => h("div.page", null, heading(), zone && zone(), controls(), grid());
}
