// What is drawn over a case's image.

import { contour, dot, label, line, middle, rectangle } from "../lib/drawing.js";
import { h } from "../lib/render.js";
import { t, toothName, vocabulary } from "../lib/words.js";

const heatMaps = new WeakMap();

export const isFlagged = ({ finding }) => !["no", "normal", "failed"].includes(finding.answer);
export const sitesOf = ({ finding }) => [...finding.sites, ...finding.uncertain_sites];
export const teethOf = (sites) => [...new Set(sites.map((site) => site.tooth).filter(Boolean))];

/** The layers that this image has, as [key, name] pairs. A heat map is that of the chosen `task`. */
export function layersOf({ report, findings }, task) {
  return [
    report?.teeth.length > 0 && ["teeth", t("Teeth")],
    report?.teeth.length > 0 && ["numbers", t("Numbers")],
    Object.keys(report?.landmarks ?? {}).length > 0 && ["tracing", t("Tracing")],
    findings.some((own) => sitesOf(own).some((site) => site.box)) && ["findings", t("Findings")],
    findings.some((own) => own.task === task && own.finding.heat_map) && ["heat", t("Heat map")],
  ].filter(Boolean);
}

/** `hidden` is the set of layers switched off. Landmarks take the focus if `editable`; `dragged` is one's { name, at }. */
export function drawOverlay(image, { hidden, task, tooth, editable, dragged }) {
  if (!image.report) return [];
  const layer = (key, draw) => !hidden.has(key) && h(`g.${key}`, null, draw());
  const chosen = image.findings.find((own) => own.task === task);
  const { ruler } = image.corrections;
  return [
    chosen?.finding.heat_map && layer("heat", () => heatMap(chosen.finding.heat_map, image)),
    layer("teeth", () => outlines(image, tooth)),
    layer("findings", () => image.findings.filter(isFlagged).map((own) => sites(own, own === chosen))),
    layer("numbers", () => image.drawing.cells.filter((cell) => cell.label_at).map((cell) =>
      label(toothName(cell.fdi), cell.label_at, { class: cell.state, "data-teeth": cell.fdi }))),
    layer("tracing", () => tracing(image, editable, dragged)),
    layer("tracing", () => (ruler
      ? [line("ruler", ruler.start, ruler.end), label(`${ruler.mm} mm`, ruler.start, { dy: "-1em" })]
      : image.report.scale?.marks?.map((at) => dot("scale-mark", at)))),
    Object.entries(image.drawing.sides).map(([side, at]) => label(side, at, { class: "side" })),
  ];
}

/** Every tooth of the image, and the gaps that the chart places. */
function outlines({ report, drawing }, chosen) {
  const states = new Map(drawing.cells.map(({ fdi, state }) => [fdi, state]));
  const attributes = (fdi) => ({ key: fdi, "data-teeth": fdi, class: fdi === chosen && "chosen" });
  const gaps = drawing.cells.filter(({ fdi, box }) => box && !report.teeth.some((tooth) => tooth.fdi === fdi));
  return [
    report.teeth.map((tooth) => contour(`tooth.${states.get(tooth.fdi) ?? "found"}`, tooth, attributes(tooth.fdi))),
    gaps.map(({ fdi, state, box }) => rectangle(`tooth.gap.${state}`, box, attributes(fdi))),
  ];
}

/** A box on a tooth shows as the tooth's colour. It and any experimental site are drawn only while their finding is chosen. */
function sites(own, chosen) {
  const { finding, task } = own;
  const shown = sitesOf(own).filter((site) => site.box && (chosen || (!finding.experimental && (site.outline?.length || !site.tooth))));
  return shown.map((site, place) => h("g.site", { class: chosen && "chosen", "data-task": task },
    h("title", null, own.title),
    contour(finding.answer === "uncertain" || finding.uncertain_sites.includes(site) ? "doubt" : "sure", site),
    !site.tooth && !place && label(own.title, [middle(site.box)[0], site.box[1]], { dy: "-0.8em" })));
}

function tracing({ report, drawing, corrections }, editable, dragged) {
  const origin = dragged && String(report.landmarks[dragged.name]);
  const placed = (point) => (String(point) === origin ? dragged.at : point);
  const points = Object.entries(report.landmarks).map(([name, stored]) => {
    const [dx, dy] = drawing.label_offsets[name].map((offset) => `${offset}em`);
    const at = name === dragged?.name ? dragged.at : stored;
    const attributes = { key: name, class: name in corrections.landmarks && "moved", "data-landmark": name, tabindex: editable ? 0 : null, role: "button", "aria-label": t(name) };
    return h("g.landmark", attributes, h("title", null, t(name)), dot("reach", at), dot("core", at), label(vocabulary.landmarks[name], at, { dx, dy }));
  });
  return [drawing.lines.map(([kind, start, end]) => line(kind, placed(start), placed(end))), points];
}

function heatMap(rows, { width, height }) {
  if (!heatMaps.has(rows)) {
    const canvas = Object.assign(document.createElement("canvas"), { width: rows[0].length, height: rows.length });
    const colours = rows.flat().flatMap((heat) => [255, 230 - 1.6 * heat, 40, 1.5 * heat]);
    canvas.getContext("2d").putImageData(new ImageData(Uint8ClampedArray.from(colours), canvas.width), 0, 0);
    heatMaps.set(rows, canvas.toDataURL());
  }
  return h("image", { href: heatMaps.get(rows), width, height, preserveAspectRatio: "none" });
}

function light({ currentTarget: root, target, type }) {
  const source = type === "pointerleave" ? null : target.closest("[data-teeth]");
  const teeth = source?.dataset.teeth.split(" ").filter(Boolean) ?? [];
  for (const element of root.querySelectorAll("[data-teeth]")) {
    const another = source?.matches("article") && element.matches("article");
    element.classList.toggle("lit", !another && element.dataset.teeth.split(" ").some((fdi) => teeth.includes(fdi)));
  }
}

/** Attributes for a page's root: whatever names a tooth, on the image, the chart or a finding, lights up with the others that do. */
export const LINKED_HIGHLIGHTS = { onpointerover: light, onpointerleave: light, onfocusin: light };
