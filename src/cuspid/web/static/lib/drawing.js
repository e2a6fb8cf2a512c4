// Shapes for a viewer's overlay, and the tool that drags out a box.

import { h } from "./render.js";

export const pointList = (points) => points.map((point) => point.join(",")).join(" ");
export const middle = ([x1, y1, x2, y2]) => [(x1 + x2) / 2, (y1 + y2) / 2];

export const rectangle = (kind, [x1, y1, x2, y2], attributes) =>
  h(`rect.${kind}`, { x: x1, y: y1, width: x2 - x1, height: y2 - y1, ...attributes });

/** Of a tooth or a site: its outline if it has one, and else its box. */
export const contour = (kind, { outline, box }, attributes) =>
  (outline?.length > 2 ? h(`polygon.${kind}`, { points: pointList(outline), ...attributes }) : rectangle(kind, box, attributes));

export const line = (kind, [x1, y1], [x2, y2]) => h(`line.${kind}`, { x1, y1, x2, y2 });

/** A round end on a line of no length, which keeps its size on screen at any zoom. */
export const dot = (kind, [x, y]) => h(`path.dot.${kind}`, { d: `M${x} ${y}h0.001` });

export const label = (text, [x, y], attributes) => h("text", { x, y, ...attributes }, text);

/** Two numbers are a point, and four a box. */
export const mark = (numbers) => (numbers.length === 4 ? rectangle("mark", numbers) : dot("mark", numbers));

/** Calls `done` with the box in image pixels, unless it is too small to have been meant. */
export function boxTool(viewer, done) {
  let start;
  const box = ([x, y]) => [Math.min(x, start[0]), Math.min(y, start[1]), Math.max(x, start[0]), Math.max(y, start[1])];
  return {
    cancel: () => viewer.sketch(null),
    down: (point) => (start = point),
    move: (point) => viewer.sketch(rectangle("sketch", box(point))),
    up(point) {
      viewer.sketch(null);
      const [x1, y1, x2, y2] = box(point);
      if (Math.min(x2 - x1, y2 - y1) * viewer.zoom > 4) done([x1, y1, x2, y2]);
    },
  };
}
