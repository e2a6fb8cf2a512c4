// The tooth chart, what is known of the chosen tooth, and correcting its number.

import { button, field, select } from "../lib/controls.js";
import { dialog } from "../lib/dialogs.js";
import { bound, h } from "../lib/render.js";
import { percent, phrase, t, toothName } from "../lib/words.js";
import { addFinding } from "./editing.js";
import { isFlagged, sitesOf, teethOf } from "./overlay.js";

const ROW = 16;
const STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -ROW, ArrowDown: ROW };

/** One stop for the Tab key; the arrow keys move within it. */
export function toothChart(cells, chosen, choose) {
  const teeth = cells.map(({ fdi, state, shape, letters }, place) => h(`button.cell.${state}`, {
    "data-teeth": fdi,
    "aria-label": `${toothName(fdi)}: ${phrase(`chart_${state}`)}`,
    "aria-pressed": fdi === chosen,
    title: phrase(`chart_${state}`),
    tabindex: fdi === (chosen ?? cells[0].fdi) ? 0 : -1,
    onclick: () => choose?.(fdi === chosen ? null : fdi),
    onkeydown: ({ key, currentTarget }) => currentTarget.parentElement.children[place + STEPS[key]]?.focus(),
  }, h("svg", { viewBox: "0 0 40 64", "aria-hidden": true }, h("path", { d: shape })), h("span", null, toothName(fdi)), letters && h("small", null, letters)));
  return h("div.chart", { role: "group", "aria-label": t("Tooth chart") }, teeth);
}

export function toothLine(store, revealFinding) {
  const { image, tooth: fdi } = store;
  if (!fdi) {
    const states = ["found", "flagged", "treated", "uncertain", "missing", "absent", "unassessed"].filter((state) => image.drawing.cells.some((cell) => cell.state === state));
    return h("div.tooth-line.soft.small", null, states.map((state) => h(`span.legend.${state}`, null, phrase(`chart_${state}`))),
      image.drawing.cells.some((cell) => cell.letters) && h("span", null, phrase("chart_letters")));
  }
  const tooth = image.report.teeth.find((own) => own.fdi === fdi);
  const named = image.findings.filter((own) => isFlagged(own) && teethOf(sitesOf(own)).includes(fdi));
  const corrected = Object.values(image.corrections.numbers).includes(fdi);
  const sureness = tooth && (corrected ? t("Number corrected") : t("Number {share} sure", { share: percent(tooth.confidence) }));
  const isDoubt = ({ finding }) => finding.answer === "uncertain" || finding.experimental || !teethOf(finding.sites).includes(fdi);
  return h("div.tooth-line.small", null,
    h("b", null, t("Tooth {tooth}", { tooth: toothName(fdi) })),
    h("span.soft", null, sureness),
    h("span.chips.grow", null, named.map((own) => button(own.title + (isDoubt(own) ? "?" : ""), () => (store.select({ task: own.task }), revealFinding()), ".compact.quiet"))),
    store.editable && [
      button(t("Add a finding here"), () => addFinding(store, fdi), ".compact"),
      tooth && image.drawing.cells.some((cell) => cell.fdi === fdi) && button(t("Correct the number"), () => renumber(store, fdi), ".compact"),
    ]);
}

function renumber(store, tooth) {
  const taken = store.image.report.teeth.map((own) => own.fdi);
  const numbers = [...store.image.drawing.cells.map(({ fdi }) => [fdi, toothName(fdi)]), ["", t("This is not a tooth")]];
  const ways = [["", t("Swap the two numbers")], ["shift", t("Move the others along, as far as the next gap")]];
  const form = { number: tooth, shift: "" };
  return dialog({
    title: t("Tooth {tooth}", { tooth: toothName(tooth) }),
    body: () => [
      field(t("Its right number"), select(numbers, form.number, bound(form, "number"))),
      form.number !== tooth && taken.includes(form.number) && field(t("Another tooth has this number"), select(ways, form.shift, bound(form, "shift"))),
    ],
    async submit() {
      const { number, shift } = form;
      await store.renumber({ tooth, number: number || null, shift: Boolean(shift) });
      store.select({ tooth: number || null });
    },
  });
}
