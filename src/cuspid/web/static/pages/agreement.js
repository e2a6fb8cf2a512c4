// How far each pair of a set's annotators agree.

import { get } from "../lib/api.js";
import { backLink, table, tableRow } from "../lib/controls.js";
import { h } from "../lib/render.js";
import { count, t, vocabulary } from "../lib/words.js";
import { imageLink, nextImage, setLink } from "../label/places.js";
import { conditionText } from "../label/read-as.js";

const figure = (value) => (value == null ? "–" : value.toFixed(2).replace("-", "−"));
const className = (key) => (key in vocabulary.classes ? `${key} ${vocabulary.classes[key]}` : conditionText(key));
const interval = (kappa) => kappa && t("95% interval {low} to {high}", { low: figure(kappa.low), high: figure(kappa.high) });

const pairCard = ({ annotators: [first, second], images, kappa, condition_kappa: byCondition, classes }) => h("section.card.stack", null,
  h("div.row", null,
    h("div.grow", null, h("h2", null, `${first} · ${second}`), h("p.soft.small", null, t("Images that both finished: {count}", { count: count(images) }))),
    h("span.figure", null, `κ = ${figure(kappa?.value)}`),
    h("span.soft.small", null, interval(kappa))),
  byCondition && h("p", null,
    t("By condition, where an open bite and a deep bite differ: {kappa}", { kappa: figure(byCondition.value) }), " ", h("span.soft.small", null, interval(byCondition))),
  classes.length > 0 && table([t("Class"), t("Both"), t("Only {name}", { name: first }), t("Only {name}", { name: second }), "κ"],
    classes.map((own) => tableRow(own.name, className(own.name), count(own.both), count(own.only_first), count(own.only_second), figure(own.kappa)))));

export default async function agreementPage({ ids: [id] }) {
  const view = { show: "disputed", settle: 1 };
  const [set, { pairs, disputed, settled }, next] = await Promise.all([get(`/sets/${id}`), get(`/sets/${id}/agreement`), nextImage(id, view)]);
  return () => h("div.page", null,
    h("div.row", null,
      backLink(setLink(id), set.name), h("h1.grow", null, `${set.name} · ${t("Agreement")}`),
      h("a.button.quiet", { href: setLink(id, { show: "disputed" }) }, `${t("In dispute")} ${count(disputed)}`),
      h("a.button.quiet", { href: setLink(id, { show: "settled" }) }, `${t("Settled")} ${count(settled)}`),
      next && h("a.button.primary", { href: imageLink(id, next, view) }, t("Settle the next"))),
    h("p.soft", null, t("Cohen's kappa over pairs of an image and a class, as Cuspid reads the free text. A class that either annotator was unsure of is left out for that image. An image in dispute stays out of datasets until it is settled.")),
    pairs.length ? pairs.map(pairCard) : h("p.empty", null, t("No image has been finished by two annotators yet.")));
}
