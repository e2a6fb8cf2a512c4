import { h } from "./render.js";

const RING = "M12 4a8 8 0 1 0 0 16 8 8 0 0 0 0-16z";
const PATHS = {
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  brightness: "M12 8.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7zM12 3v2M12 19v2M3 12h2M19 12h2M5.6 5.6 7 7M17 17l1.4 1.4M5.6 18.4 7 17M17 7l1.4-1.4",
  contrast: `${RING}M12 4v16M12 8h6.5M12 12h8M12 16h6.5`,
  invert: "M4 4h16v16H4zM4 20 20 4M14 20l6-6M9 20 20 9",
  flip: "M12 3v18M8 7l-5 10h5zM16 7l5 10h-5z",
  rotate: "M19 12a7 7 0 1 1-3-5.7L19 8M19 3v5h-5",
  mask: "M4 8h16v8H4zM8 8l-4 6M13 8l-5 8M18 8l-5 8M20 12l-2 4",
  ruler: "M3 16 16 3l5 5L8 21zM7 12l2 2M10 9l2 2M13 6l2 2",
  undo: "M9 5 4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  redo: "M15 5l5 5-5 5M20 10H10a5 5 0 0 0 0 10h3",
  crop: "M7 3v14h14M3 7h14v14",
  pen: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  eye: "M2 12c3-5 6-7 10-7s7 2 10 7c-3 5-6 7-10 7s-7-2-10-7zM12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z",
  close: "M6 6l12 12M18 6 6 18",
  trash: "M4 7h16M10 4h4M6 7l1 13h10l1-13",
  back: "M15 5l-7 7 7 7",
  up: "M11 6l-6 6 6 6M5 12h14",
  forward: "M9 5l7 7-7 7",
  upload: "M12 16V4M7 9l5-5 5 5M4 16v4h16v-4",
  help: `${RING}M9.8 9.8c0-2.8 4.4-2.8 4.4 0 0 1.7-2.2 1.6-2.2 3.4M12 16.2v.1`,
};

export const icon = (name) =>
  h("svg.glyph", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: PATHS[name] }));

/** For a button that people click in quick succession, such as Undo. Any other ignores a double click's second half. */
export const REPEATS = { "data-repeats": true };

export const iconButton = (name, label, onclick, attributes = {}) =>
  h("button.quiet.icon", { type: "button", title: label, "aria-label": label, key: name, onclick, ...attributes }, icon(name));
