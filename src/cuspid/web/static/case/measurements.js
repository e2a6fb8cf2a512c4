// A cephalogram's measurements against their norms, and the points that can still be added.

import { button, select, table } from "../lib/controls.js";
import { h, redraw } from "../lib/render.js";
import { phrase, t, vocabulary } from "../lib/words.js";

const FURTHER = {
  "U1-SN": ["Upper Incisor Apex"],
  IMPA: ["Lower Incisor Apex"],
  Wits: ["Upper Molar Cusp Tip", "Lower Molar Cusp Tip", "Upper 2nd PM Cusp Tip", "Lower 2nd PM Cusp Tip"],
};
const BASIC_LANDMARKS = 19;
const BAR_SDS = 3;

/** The named analysis on show, or "" for every measure. It lasts from case to case. */
let analysis = "";

export const amount = (value, unit) => `${value.toFixed(1)}${phrase(`unit_${unit}`)}`.replace("-", "−");

export function measurementsPanel(store, tools) {
  const { report, corrections, analyses } = store.image;
  const choices = [["", t("All measures")], ...Object.keys(analyses).map((name) => [name, name])];
  const choose = ({ target }) => {
    analysis = target.value;
    redraw();
  };
  const wanted = { ...FURTHER, [t("the missing landmarks")]: Object.keys(vocabulary.landmarks).slice(0, BASIC_LANDMARKS) };
  const adders = Object.entries(wanted).map(([name, points]) => {
    const missing = points.filter((point) => !(point in report.landmarks));
    return missing.length > 0 && button(t("Add {measure}", { measure: name }), () => tools.place(missing), ".compact");
  });
  return [
    h("div.row.small", null,
      h("span.soft.grow", null, report.scale ? t("{size} mm a pixel", { size: report.scale.pixel_mm.toPrecision(3) }) : t("No scale, so no millimetres.")),
      store.editable && [
        button(t("Set the scale"), () => tools.toggle("ruler"), ".compact"),
        corrections.ruler && button(t("Remove the ruler"), () => store.correct((own) => (own.ruler = null)), ".compact.quiet"),
      ]),
    report.scale?.plausible === false && h("p.warning", null, t("The scale gives an unlikely size for a head, so the millimetres are in doubt. Set the scale yourself.")),
    store.editable && h("div.row", null, adders),
    "Wits" in report.measurements || !FURTHER.Wits.every((point) => point in report.landmarks) ? null : h("p.warning", null, t("Wits needs the scale.")),
    select(choices, analysis in analyses ? analysis : "", { "aria-label": t("Analysis"), onchange: choose }),
    h("div.measures", null, table([phrase("measure"), phrase("value"), phrase("norm"), ""], Object.entries(analyses[analysis] ?? report.measurements).map((pair) => row(pair, report.scale)))),
    h("p.soft.small", null, t("Drag a landmark, or focus it and use the arrow keys. The band on each bar is the norm's mean ± 1 SD."), " ", analysis in analyses ? analysis : store.case.norms),
    store.editable && Object.keys(corrections.landmarks).length > 0 && button(t("Reset the landmarks"), () => store.correct((own) => (own.landmarks = {})), ".compact.quiet"),
  ];
}

function row([name, { value, unit, norm, deviation, status, borderline }], scale) {
  const place = 50 + (50 * Math.max(Math.min(deviation, BAR_SDS), -BAR_SDS)) / BAR_SDS;
  const words = status && [phrase(`status_${status}`), borderline && phrase("borderline")].filter(Boolean).join(", ");
  return h(`tr.${status ?? "within"}`, { key: name, "data-measure": name },
    h("th", { scope: "row" }, t(name)),
    h("td.value", null, amount(value, unit), unit === "mm" && scale?.plausible === false && "?"),
    h("td.soft.whole", null, norm && `${norm.mean} ± ${norm.sd}`),
    h("td", null, norm && h("div.range", { role: "img", title: words, "aria-label": words }, h("i", { style: { left: `${place}%` } }))));
}
