// Two visits' tracings on S-N at Sella, and how far each landmark moved.

import { table } from "../lib/controls.js";
import { dot, label, pointList } from "../lib/drawing.js";
import { h } from "../lib/render.js";
import { t } from "../lib/words.js";
import { amount } from "../case/measurements.js";

const MARGIN = 0.1;
const LABELLED = ["S", "N", "Po", "Or", "ANS", "A", "B", "Pog", "Me", "Go", "Ar", "Ls", "Li"];

export function superimposition({ before, after, unit, scales_differ: scalesDiffer, shifts }, dates) {
  const signed = (value) => `${value >= 0.05 ? "+" : ""}${amount(Math.abs(value) < 0.05 ? 0 : value, unit)}`;
  const rows = shifts.map(({ name, forward, down, within_error: small }) => h(small ? "tr" : "tr.changed", { key: name },
    h("th", { scope: "row" }, t(name)),
    h("td", null, signed(forward)), h("td", null, signed(down)), h("td", null, small && t("within the error"))));
  return h("section.superimposition.stack", null,
    h("h2", null, t("Superimposed on S-N at Sella")),
    unit === "%" && h("p.warning", null, t("A visit has no usable scale, so both are drawn with the same length of S-N, and shifts are in per cent of it.")),
    scalesDiffer && h("p.warning", null, t("The two scales come from different sources. A difference in magnification would look like growth.")),
    h("div.halves", null,
      h("figure", null, drawing(before, after),
        h("figcaption.row", null, h("span.before", null, `┅ ${dates[0]}`), h("span.after", null, `━ ${dates[1]}`))),
      table([t("Landmark"), t("Forward"), t("Downward"), ""], rows)));
}

function drawing(before, after) {
  const points = [before, after].flatMap((own) => Object.values(own.points));
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const [width, height] = [Math.max(...xs) - left, Math.max(...ys) - top];
  const margin = MARGIN * Math.max(width, height);
  const tracing = (kind, own) => h(`g.${kind}`, null,
    own.outlines.map((outline) => h("polyline", { points: pointList(outline) })),
    own.outlines.flat().map((point) => dot(kind, point)));
  const names = LABELLED.filter((name) => name in after.points).map((name) => {
    const [x, y] = after.points[name];
    return label(name, [x + margin / 5, y - margin / 8], { "font-size": margin / 3 });
  });
  const viewBox = [left - margin, top - margin, width + 2 * margin, height + 2 * margin].join(" ");
  return h("svg", { viewBox, role: "img", "aria-label": t("Superimposed on S-N at Sella") }, tracing("before", before), tracing("after", after), names);
}
