// What the pointer does on a case's image: masks, the ruler, marked areas and landmarks.

import { button, field } from "../lib/controls.js";
import { dialog } from "../lib/dialogs.js";
import { boxTool, dot, line } from "../lib/drawing.js";
import { h, redraw } from "../lib/render.js";
import { t } from "../lib/words.js";
import { addArea } from "./editing.js";
import { isFlagged } from "./overlay.js";

const NUDGES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const rounded = (point) => point.map((side) => Math.round(side * 10) / 10);

export class Tools {
  active = null;
  hint = null;
  /** The landmark under the pointer, as { name, at }. */
  dragged = null;

  constructor(store, viewer) {
    Object.assign(this, { store, viewer });
    viewer.grab = (target, event) => {
      const landmark = target.closest("[data-landmark]");
      return landmark && store.editable && event.button === 0 ? this.#dragging(landmark) : null;
    };
    viewer.overlay.addEventListener("keydown", (event) => this.#nudge(event));
  }

  stop() {
    this.#start(null, null);
  }

  toggle(name) {
    if (this.active === name || this.store.locked) this.stop();
    else if (name === "mask") this.#mask();
    else this.#ruler();
  }

  /** The finding is looked up again once the box is drawn: it may have been rejected meanwhile. */
  markArea({ task }) {
    this.#start("area", t("Drag a box round the finding."), boxTool(this.viewer, (box) => {
      this.stop();
      const own = this.store.image.findings.find((other) => other.task === task);
      return own && isFlagged(own) && addArea(this.store, own, box.map(Math.round));
    }));
  }

  /** Ask for each of these landmarks in turn. */
  place([name, ...rest]) {
    if (!name || !this.store.editable) return this.stop();
    this.#start("place", t("Click on: {name}", { name: t(name) }), {
      up: (point, clicked) => clicked && (this.place(rest), this.#move(name, () => point)),
    });
  }

  #start(name, text, tool = null, extra = null) {
    this.viewer.tool?.cancel?.();
    [this.active, this.viewer.tool] = [name, tool];
    this.hint = name && [text, extra, button(t("Done"), () => this.stop(), ".compact", { title: "Esc" })];
    redraw();
  }

  #mask() {
    const { store } = this;
    const add = (box) => store.correct(({ masks }) => masks.push(box.map((side, n) => side / (n % 2 ? store.image.height : store.image.width))));
    const clear = button(t("Remove all masks"), () => store.correct((own) => (own.masks = [])), ".compact.quiet");
    this.#start("mask", t("Drag over a name or a face to black it out."), boxTool(this.viewer, add), clear);
  }

  #ruler() {
    let start;
    const draw = (shape) => this.viewer.sketch(shape);
    const cancel = () => draw(null);
    const up = async (point, clicked) => {
      if (!clicked) return;
      if (!start) return draw(dot("mark", (start = point)));
      draw(line("ruler", start, point));
      await dialog({
        title: t("Set the scale"),
        body: field(t("Distance between the two points, in mm"), h("input", { name: "mm", type: "number", min: 0.1, step: "any", required: true })),
        submit: ({ mm }) => this.store.correct((own) => (own.ruler = { start, end: point, mm: Number(mm) })),
      });
      this.stop();
    };
    this.#start("ruler", t("Click two points on a ruler, a known distance apart."), { up, cancel, hover: (point) => start && draw(line("ruler", start, point)) });
  }

  /** `place` gets the landmark's latest position, so that quick key presses add up. */
  #move(name, place) {
    const { store } = this;
    return store.correct(({ landmarks }) => (landmarks[name] = rounded(place(store.image.report.landmarks[name]))));
  }

  #dragging(element) {
    const name = element.dataset.landmark;
    const [x, y] = this.store.image.report.landmarks[name];
    let grip;
    const held = (point) => [x + point[0] - grip[0], y + point[1] - grip[1]];
    const show = (dragged) => ((this.dragged = dragged), redraw());
    return {
      down: (point) => (grip = point),
      move: (point) => show({ name, at: held(point) }),
      up: (point) => (String(point) === String(grip) ? (show(null), element.focus()) : this.#move(name, () => held(point)).finally(() => show(null))),
      cancel: () => show(null),
    };
  }

  #nudge(event) {
    const [name, step] = [event.target.dataset.landmark, NUDGES[event.key]];
    if (!name || !step || !this.store.editable) return;
    event.preventDefault();
    return this.#move(name, (at) => at.map((side, n) => side + step[n] * (event.shiftKey ? 5 : 1)));
  }
}
