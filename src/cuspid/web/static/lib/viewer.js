// An image with zoom, pan, brightness and contrast, and an SVG layer in the image's own pixels.

import { icon, iconButton, REPEATS } from "./icons.js";
import { draw, embed, h, isTyping } from "./render.js";

const WORDS = {
  image: ["Image. Arrow keys pan; plus and minus zoom.", "图像。方向键平移，加减键缩放。"],
  zoomIn: ["Zoom in (+)", "放大（+）"],
  zoomOut: ["Zoom out (−)", "缩小（−）"],
  reset: ["Reset the view (0)", "重置视图（0）"],
  brightness: ["Brightness (B, Shift+B)", "亮度（B、Shift+B）"],
  contrast: ["Contrast (C, Shift+C)", "对比度（C、Shift+C）"],
  invert: ["Invert (I)", "反相（I）"],
};
const STEP = 1.25;
const CLICK_PIXELS = 4;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export class Viewer {
  /** What a drag does instead of panning: { down, move, up, hover }, each given [x, y] in image pixels. */
  #tool = null;
  #pointers = new Map();
  #drag = null;
  #view = { x: 0, y: 0, zoom: 1 };
  #fitted = true;
  #shown = 0;
  #layers;
  #sketch;
  width = 1;
  height = 1;
  /** Called when the user pans or zooms. */
  onmove = () => {};
  /** Given the element pressed, may return a tool for this one drag. */
  grab = () => null;
  /** Called with the element under a press that did not become a drag. */
  onpick = () => {};

  constructor({ lang = "en" } = {}) {
    const say = (key) => WORDS[key][lang === "zh" ? 1 : 0];
    const slider = (key) => h("label", { title: say(key) }, icon(key),
      h("input", { type: "range", min: -100, max: 100, value: 0, "aria-label": say(key), oninput: () => this.#tone() }));
    const keep = (name) => (element) => (this[name] = element);
    this.element = Object.assign(document.createElement("div"), { className: "viewer", onkeydown: (event) => void this.handleKey(event) });
    draw(this.element, [
      h("div.viewer-stage", { ref: keep("stage"), tabindex: 0, role: "group", "aria-label": say("image") },
        h("img", { ref: keep("image"), alt: "", hidden: true }),
        h("svg", null, h("g", null, h("g"), h("g")))),
      h("div.viewer-bar", { ref: keep("bar") },
        iconButton("minus", say("zoomOut"), () => this.zoomBy(1 / STEP), REPEATS),
        h("output", { ref: keep("percent"), "aria-live": "off" }),
        iconButton("plus", say("zoomIn"), () => this.zoomBy(STEP), REPEATS),
        iconButton("fit", say("reset"), () => this.reset()),
        ["brightness", "contrast"].map(slider),
        iconButton("invert", say("invert"), () => this.#invert(), { ref: keep("inverter"), "aria-pressed": false, ...REPEATS })),
    ]);
    [this.#layers, this.overlay, this.#sketch] = this.stage.querySelectorAll("g");
    [this.brightness, this.contrast] = this.bar.querySelectorAll("input");

    this.stage.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoomBy(Math.exp(-clamp(event.deltaY * (event.deltaMode ? 30 : 1), -120, 120) / 500), this.#onStage(event));
    }, { passive: false });
    this.stage.addEventListener("pointerdown", (event) => this.#press(event));
    this.stage.addEventListener("pointermove", (event) => this.#move(event));
    for (const type of ["pointerup", "pointercancel"]) this.stage.addEventListener(type, (event) => this.#release(event));
    this.stage.addEventListener("contextmenu", (event) => event.preventDefault());
    new ResizeObserver(() => (this.#fitted ? this.fit() : this.#place())).observe(this.stage);
  }

  /** For a page's view: the viewer with `shapes` over its image, and perhaps a `hint` about the tool in use. */
  view(shapes, hint) {
    draw(this.overlay, shapes);
    return h("div.viewer-frame", null, embed(this.element), hint && h("div.hint", { role: "status" }, hint));
  }

  /** Shows what a tool is drawing, in place of the sketch before. */
  sketch(shapes) {
    draw(this.#sketch, shapes);
  }

  /** Resolves once the image is on screen. `size` is that of the overlay's coordinates, if not the file's. */
  async show(url, size) {
    const turn = ++this.#shown;
    const next = Object.assign(new Image(), { alt: "", src: url });
    this.image.hidden = true;
    this.#layers.setAttribute("visibility", "hidden");
    [this.stage.ariaBusy, this.percent.value] = ["true", ""];
    await next.decode().finally(() => turn === this.#shown && (this.stage.ariaBusy = null));
    if (turn !== this.#shown) return;
    [this.width, this.height] = size ?? [next.naturalWidth, next.naturalHeight];
    Object.assign(next, { width: this.width, height: this.height });
    this.image.replaceWith(next);
    this.image = next;
    this.#layers.removeAttribute("visibility");
    this.#tone();
    this.fit();
  }

  get tool() { return this.#tool; }

  set tool(tool) {
    this.#tool = tool;
    this.stage.classList.toggle("tool", Boolean(tool));
  }

  /** Screen pixels for each pixel of the image. */
  get zoom() { return this.#view.zoom; }

  get #wholeZoom() { return Math.min(this.stage.clientWidth / this.width, this.stage.clientHeight / this.height) || 1; }

  /** The centre as fractions of the image, and the zoom relative to the whole. Another viewer can take it. */
  get framing() {
    const { x, y, zoom } = this.#view;
    return [x / this.width, y / this.height, zoom / this.#wholeZoom];
  }

  set framing([x, y, zoom]) {
    this.#view = { x: x * this.width, y: y * this.height, zoom: zoom * this.#wholeZoom };
    this.#fitted = false;
    this.#place();
  }

  fit() {
    this.framing = [0.5, 0.5, 1];
    this.#fitted = true;
  }

  reset() {
    this.brightness.value = this.contrast.value = 0;
    this.#invert(false);
    this.fit();
    this.onmove();
  }

  zoomBy(factor, [left, top] = [0, 0]) {
    const { x, y, zoom } = this.#view;
    const next = clamp(zoom * factor, this.#wholeZoom / 2, Math.max(16, this.#wholeZoom));
    this.#go(x + left / zoom - left / next, y + top / zoom - top / next, next);
  }

  panBy(right, down) {
    const { x, y, zoom } = this.#view;
    this.#go(x - right / zoom, y - down / zoom, zoom);
  }

  /** Pan to a point of the image, if it is out of sight. */
  reveal([x, y]) {
    const { x: cx, y: cy, zoom } = this.#view;
    const hidden = Math.abs(x - cx) * zoom > this.stage.clientWidth / 2 || Math.abs(y - cy) * zoom > this.stage.clientHeight / 2;
    if (hidden) this.#go(x, y, zoom);
  }

  /** A page may pass on keys that were pressed while the focus was elsewhere. True if one was used. */
  handleKey(event) {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || isTyping(event)) return false;
    const nudge = (slider) => () => {
      slider.valueAsNumber += event.shiftKey ? -10 : 10;
      this.#tone();
    };
    const pan = (right, down) => event.target === this.stage && (() => this.panBy(right, down));
    const action = {
      "+": () => this.zoomBy(STEP), "=": () => this.zoomBy(STEP), "-": () => this.zoomBy(1 / STEP), 0: () => this.reset(),
      b: nudge(this.brightness), c: nudge(this.contrast), i: () => this.#invert(),
      arrowleft: pan(60, 0), arrowright: pan(-60, 0), arrowup: pan(0, 60), arrowdown: pan(0, -60),
    }[event.key.toLowerCase()];
    if (!action) return false;
    event.preventDefault();
    action();
    return true;
  }

  #go(x, y, zoom) {
    this.framing = [clamp(x / this.width, 0, 1), clamp(y / this.height, 0, 1), zoom / this.#wholeZoom];
    this.onmove();
  }

  #place() {
    const { x, y, zoom } = this.#view;
    const matrix = `matrix(${zoom},0,0,${zoom},${this.stage.clientWidth / 2 - x * zoom},${this.stage.clientHeight / 2 - y * zoom})`;
    this.image.style.transform = matrix;
    this.#layers.setAttribute("transform", matrix);
    this.#layers.style.setProperty("--px", 1 / zoom);
    this.percent.value = this.image.hidden ? "" : `${Math.round(zoom * 100)}%`;
  }

  #invert(on = this.inverter.ariaPressed !== "true") {
    this.inverter.ariaPressed = on;
    this.#tone();
  }

  #tone() {
    const gain = (slider) => 3 ** (slider.value / 100);
    const inverted = Number(this.inverter.ariaPressed === "true");
    this.image.style.filter = `invert(${inverted}) brightness(${gain(this.brightness)}) contrast(${gain(this.contrast)})`;
  }

  /** From the middle of the stage, in screen pixels. */
  #onStage(event) {
    const box = this.stage.getBoundingClientRect();
    return [event.clientX - box.left - box.width / 2, event.clientY - box.top - box.height / 2];
  }

  #onImage(event) {
    const { x, y, zoom } = this.#view;
    const [left, top] = this.#onStage(event);
    return [clamp(x + left / zoom, 0, this.width), clamp(y + top / zoom, 0, this.height)];
  }

  #press(event) {
    this.stage.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, this.#onStage(event));
    if (this.#pointers.size > 1) {
      this.#drag?.tool?.cancel?.();
      this.#drag = { travelled: Infinity };
      return;
    }
    const tool = event.button === 0 ? this.#tool ?? this.grab(event.target, event) : this.grab(event.target, event);
    this.#drag = { tool, target: event.target, travelled: 0 };
    tool?.down?.(this.#onImage(event));
  }

  #move(event) {
    const [before, at] = [this.#pointers.get(event.pointerId), this.#onStage(event)];
    if (!before) return this.#tool?.hover?.(this.#onImage(event));
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    const [right, down] = [at[0] - before[0], at[1] - before[1]];
    this.#pointers.set(event.pointerId, at);
    this.#drag.travelled += Math.hypot(right, down);
    if (other) {
      const span = (point) => Math.hypot(point[0] - other[0], point[1] - other[1]) || 1;
      this.zoomBy(span(at) / span(before), other);
    } else if (this.#drag.tool?.move) this.#drag.tool.move(this.#onImage(event));
    else this.panBy(right, down);
  }

  #release(event) {
    if (!this.#pointers.delete(event.pointerId) || this.#pointers.size) return;
    const { tool, target, travelled } = this.#drag;
    const clicked = travelled < CLICK_PIXELS;
    this.#drag = null;
    if (event.type === "pointercancel") tool?.cancel?.();
    else if (tool) tool.up?.(this.#onImage(event), clicked);
    else if (clicked) this.onpick(target);
  }
}
