// Outlines and the crop: drawing them over the image, and the tools that make them.

import { boxTool, dot, pointList } from "../lib/drawing.js";
import { h } from "../lib/render.js";
import { colourOf } from "./draft.js";

const MIN_AREA = 1e-4;
const MIN_CROP = 0.05;
const SNAP_PIXELS = 9;
const TOLERANCE_PIXELS = 1.2;

export const annotatorColour = (place) => ["#ff9d66", "#93b8f5", "#d4e157", "#f58fd0"][place % 4];

const inPixels = ({ width, height }, points) => points.map(([x, y]) => [x * width, y * height]);
const inShares = ({ width, height }, [x, y]) => [x / width, y / height].map((share) => Math.round(share * 1e5) / 1e5);
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
const area = (points) => Math.abs(points.reduce((sum, [x, y], n) => sum + x * points.at(n - 1)[1] - y * points.at(n - 1)[0], 0)) / 2;

/** Ramer, Douglas and Peucker's method. */
function simplified(points, tolerance) {
  const [first, last] = [points[0], points.at(-1)];
  const offsets = points.map((point) => (2 * area([first, last, point])) / distance(first, last) || distance(first, point) * !distance(first, last));
  const farthest = offsets.indexOf(Math.max(...offsets));
  if (offsets[farthest] <= tolerance) return [first, last];
  return [...simplified(points.slice(0, farthest + 1), tolerance).slice(0, -1), ...simplified(points.slice(farthest), tolerance)];
}

export function drawOutlines(draft) {
  const { image, content: { crop } } = draft;
  const polygon = (kind, points, attributes) => h(`polygon.outline${kind}`, { points: pointList(inPixels(image, points)), ...attributes });
  const foreign = (items, style) => items.map((item) => item.contours?.map((points) => polygon(".foreign", points, { style })));
  const selected = draft.items[draft.item]?.contours?.[draft.outline] ?? [];
  const [[x, y], [width, height]] = inPixels(image, crop ? [crop.slice(0, 2), crop.slice(2)] : [[], []]);
  return [
    crop && h("path.outside", { d: `M0 0H${image.width}V${image.height}H0zM${x} ${y}h${width}v${height}h${-width}z` }),
    foreign(draft.suggestions, {}),
    image.others.map((own, place) => foreign(own.content?.items ?? [], { "--tone": annotatorColour(place) })),
    draft.items.map((item, place) => item.contours?.map((points, outline) =>
      polygon(`${item.lowConfidence ? ".doubt" : ""}${place === draft.item ? ".chosen" : ""}`, points,
        { style: { "--tone": colourOf(item) }, "data-item": place, "data-outline": outline }))),
    inPixels(image, selected).map((point, corner) => h("g", { "data-corner": corner }, dot("corner", point))),
  ];
}

/** Drag for a freehand outline, or click its corners and end on the first. `done` gets fractions. */
export function penTool(viewer, image, done) {
  let [corners, stroke] = [[], []];
  const draw = (points) => viewer.sketch(points.length > 0 && [h("polyline.sketch", { points: pointList(points) }), dot("mark", points[0])]);
  const cancel = () => draw((corners = stroke = []));
  const close = () => {
    const points = corners.map((point) => inShares(image, point));
    cancel();
    if (area(points) >= MIN_AREA) done(points);
  };
  return {
    cancel,
    close,
    isDrawing: () => corners.length > 0,
    down: (point) => (stroke = [point]),
    move: (point) => draw([...corners, ...(stroke = [...stroke, point])]),
    hover: (point) => corners.length && draw([...corners, point]),
    up(point, clicked) {
      const near = (other) => other && distance(other, point) * viewer.zoom < SNAP_PIXELS;
      if (!clicked && !corners.length) {
        corners = stroke.length > 2 ? simplified(stroke, TOLERANCE_PIXELS / viewer.zoom) : [];
        return close();
      }
      if (corners.length > 2 && (near(corners[0]) || near(corners.at(-1)))) return close();
      draw((corners = [...corners, point]));
    },
  };
}

export const cropTool = (viewer, image, done) => boxTool(viewer, ([x1, y1, x2, y2]) => {
  const size = inShares(image, [x2 - x1, y2 - y1]);
  if (Math.min(...size) >= MIN_CROP) done([...inShares(image, [x1, y1]), ...size]);
});

/** Moves a corner of the selected outline. */
export function cornerTool(viewer, draft, corner) {
  const { image, item, outline } = draft;
  const points = inPixels(image, draft.items[item].contours[outline]);
  return {
    move: (point) => viewer.sketch(h("polygon.sketch", { points: pointList(points.with(corner, point)) })),
    up(point, clicked) {
      viewer.sketch(null);
      if (!clicked) draft.edit(({ content }) => (content.items[item].contours[outline][corner] = inShares(image, point)));
    },
    cancel: () => viewer.sketch(null),
  };
}
