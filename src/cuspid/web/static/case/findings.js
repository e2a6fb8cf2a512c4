// The list of an image's findings, each with its reasons and the dentist's verdict.

import { badge, button } from "../lib/controls.js";
import { h } from "../lib/render.js";
import { listed, percent, phrase, t, taskTitle, toothName, vocabulary } from "../lib/words.js";
import { accept, addFinding, editFinding, reject, withdraw } from "./editing.js";
import { isFlagged, sitesOf, teethOf } from "./overlay.js";

const TONES = { yes: "red", abnormal: "red", uncertain: "amber", no: "", normal: "" };
const PARTS = () => ({ caption: t("Seen"), think: t("Reasoning"), answer: t("Conclusion") });
const STATES = () => ({ accepted: t("Accepted"), rejected: t("Rejected"), edited: t("Edited"), added: t("Added") });

/** By what the model said, so that a finding keeps its place when it is reviewed. */
export function grouped({ findings }) {
  const flagged = (own) => isFlagged(own) || (own.proposed && isFlagged({ finding: own.proposed }));
  const weak = (own) => own.proposed?.experimental && isFlagged({ finding: own.proposed });
  const referral = (own) => Boolean(vocabulary.tasks[own.task]?.referral);
  return {
    main: findings.filter((own) => flagged(own) && !weak(own)).sort((a, b) => referral(b) - referral(a)),
    experimental: findings.filter(weak),
    unflagged: findings.filter((own) => !flagged(own) && referral(own)),
    negative: findings.filter((own) => !flagged(own) && !referral(own)),
  };
}

export function findingsPanel(store, { markArea, unfolded }) {
  const { image } = store;
  const groups = grouped(image);
  const { main, experimental, unflagged, negative } = groups;
  const cards = (findings) => findings.map((own) => card(store, own, markArea));
  const fold = (key, title, number, content) => number > 0 && h("details.fold", {
    key,
    open: unfolded.has(key) || Boolean(groups[key]?.some((own) => own.task === store.task)),
    ontoggle: ({ target }) => (target.open ? unfolded.add(key) : unfolded.delete(key)),
  }, h("summary.small", null, `${title} (${number})`), content);
  return [
    image.report.warnings.map((text) => h("p.warning", null, text)),
    h("div.findings-list", null, cards(main)),
    !main.length && image.findings.length > 0 && h("p.soft", null, phrase(unflagged.length ? "nothing_flagged" : "nothing_found")),
    store.editable && button(t("Add a finding"), () => addFinding(store), "", { title: "N" }),
    experimental.length > 0 && h("section.stack.tight", null,
      h("h3", null, phrase("experimental")),
      h("p.soft.small", null, t("Too weak or too little measured to rely on. Left out of the note unless you accept them.")),
      h("div.findings-list", null, cards(experimental))),
    fold("unflagged", phrase("referral_no"), unflagged.length, h("div.findings-list", null, cards(unflagged))),
    fold("negative", phrase("not_found"), negative.length, h("div.findings-list", null, cards(negative))),
    fold("unassessed", phrase("not_assessed"), image.report.not_assessed.length, h("p.soft.small", null, listed(image.report.not_assessed.map(taskTitle)))),
  ];
}

function card(store, own, markArea) {
  const { task, finding, proposed, state } = own;
  const chosen = store.task === task;
  const harmless = vocabulary.tasks[task]?.treatment ? "green" : task === "absent_third_molar" && "blue";
  const tone = (finding.answer === "yes" && harmless) || (TONES[finding.answer] ?? "blue");
  const chance = finding.probability;
  const chanceName = phrase(finding.answer in TONES ? "probability_yes" : "probability");
  const act = (name, action, key) => button(name, () => action(store, own), ".compact", { title: key });
  const answerable = Object.keys(vocabulary.tasks[task]?.answers ?? {}).length > 0;
  return h(`article.finding.${state}`, { key: task, "data-teeth": teethOf(sitesOf(own)).join(" "), "data-task": task, "aria-label": own.title },
    h("button.heading", { "aria-expanded": chosen, onclick: () => store.select({ task: chosen ? null : task, tooth: null }) },
      h("b.grow", null, own.title),
      chance != null && h("span.soft.small", { title: chanceName }, percent(chance)),
      badge(own.verdict, tone)),
    places(own),
    chosen && reasons(own, store.image.corrections.reviews[task]?.note, chanceName),
    (chosen || isFlagged(own) || state !== "open") && h("div.row.actions", null,
      state !== "open" && h("span.verdict.small", null, STATES()[state]),
      finding.borderline && badge(phrase("borderline"), "amber"),
      store.editable && answerable && [
        state === "open" && [act(t("Accept"), accept, "A"), act(t("Reject"), reject, "R")],
        act(t("Edit"), editFinding, "E"),
        chosen && isFlagged(own) && act(t("Mark an area"), markArea, "D"),
        state !== "open" && act(proposed ? t("Reset") : t("Remove"), withdraw, "U"),
      ]));
}

function places(own) {
  const { answer, sites, regions } = own.finding;
  const named = sitesOf(own).map((site, place) => ({ ...site, name: own.places[place], doubt: answer === "uncertain" || place >= sites.length })).filter(({ name }) => name);
  const chips = [...Map.groupBy(named, ({ name }) => name).values()].map(([{ name, tooth, probability, doubt }]) =>
    h("span.chip", { class: doubt && "doubt", "data-teeth": tooth, title: doubt ? phrase("chart_uncertain") : null }, name, doubt && "?", probability != null && h("small", null, percent(probability))));
  if (chips.length) return h("div.chips", null, chips);
  return regions.length > 0 && h("p.soft.small", null, listed(regions.map(phrase)));
}

function reasons({ proposed, proposed_verdict: said, reasons: parts, performance, state }, note, chanceName) {
  const row = (name, text) => text && [h("dt", null, name), h("dd.prose", null, text)];
  const overruled = proposed && !["open", "accepted"].includes(state);
  return h("dl.reasons.small", null,
    row(t("Your note"), note || null),
    overruled && row(t("The model said"), [said, listed(teethOf(proposed.sites).map(toothName))].filter(Boolean).join(" · ")),
    Object.entries(parts).map(([part, text]) => row(PARTS()[part], text)),
    proposed?.probability != null && row(t("Confidence"), `${chanceName} ${percent(proposed.probability)}`),
    row(t("Track record"), performance));
}
