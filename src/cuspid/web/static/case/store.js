// An open case: what the server last said, what is selected, and the changes on their way.

import { address, api, get, Refusal, upload } from "../lib/api.js";
import { redraw } from "../lib/render.js";

const POLL_MS = 400;

export const imageAddress = (image, small) => address(`/case-images/${image.id}`, { version: image.version, small, lang: null, notation: null });

export class CaseStore {
  #queue = Promise.resolve();
  /** For each image, the states to undo and to redo. Undo never touches an image that is out of sight. */
  #histories = new Map();
  #conflicts = 0;
  #timer;
  #signal;
  imageId = null;
  task = null;
  tooth = null;
  /** Boxes and points in the chat's last reply, by the address of the image that they are on. */
  marks = {};
  /** Called before each redraw that the store causes. */
  onchange = () => {};

  constructor(first, signal) {
    this.#signal = signal;
    this.#adopt(first);
  }

  get image() { return this.case.images.find(({ id }) => id === this.imageId) ?? this.case.images[0]; }
  get locked() { return Boolean(this.case.signed_by); }
  get editable() { return !this.locked && Boolean(this.image.report); }
  get canUndo() { return !this.locked && this.#history(this.image.id).undo.length > 0; }
  get canRedo() { return !this.locked && this.#history(this.image.id).redo.length > 0; }

  select(changes) {
    if ("imageId" in changes) Object.assign(this, { task: null, tooth: null });
    Object.assign(this, changes).#changed();
  }

  send(method, path, body) {
    return this.#inTurn(() => this.#request(method, path, body));
  }

  async addImages(files, onprogress) {
    await this.#inTurn(async () => this.#adopt(await upload(`/cases/${this.case.id}/upload`, files, onprogress, { revision: this.case.revision })));
    this.select({ imageId: this.case.images.at(-1).id });
  }

  /** `edit` changes a copy of the image's corrections, as they are when its turn comes. */
  correct(edit) {
    return this.#undoable("PUT", "corrections", (copy) => (edit(copy), copy));
  }

  renumber(asked) { return this.#undoable("POST", "renumber", () => asked); }
  move(motion) { return this.#undoable("POST", motion, () => undefined); }
  setView(choice) { return this.#undoable("PUT", "view", () => choice); }

  undo() { return this.#step("undo", "redo"); }
  redo() { return this.#step("redo", "undo"); }

  #history(id) {
    if (!this.#histories.has(id)) this.#histories.set(id, { undo: [], redo: [] });
    return this.#histories.get(id);
  }

  #stateOf(id) {
    const { setup, corrections } = this.case.images.find((image) => image.id === id);
    return { setup, corrections };
  }

  #undoable(method, action, bodyOf) {
    const { id } = this.image;
    return this.#inTurn(async () => {
      const before = this.#stateOf(id);
      await this.#request(method, `/images/${id}/${action}`, bodyOf(structuredClone(before.corrections)));
      if (JSON.stringify(before) !== JSON.stringify(this.#stateOf(id))) this.#histories.set(id, { undo: [...this.#history(id).undo, before], redo: [] });
    });
  }

  #step(from, to) {
    const { id } = this.image;
    return this.#inTurn(async () => {
      const [history, present] = [this.#history(id), this.#stateOf(id)];
      if (this.locked || !history[from].length) return;
      await this.#request("PUT", `/images/${id}/state`, history[from].at(-1));
      history[from].pop();
      history[to].push(present);
    });
  }

  async #request(method, path, body) {
    this.#adopt(await api(method, `/cases/${this.case.id}${path}`, { query: { revision: this.case.revision }, body }));
  }

  /** Changes go one at a time, each on the revision that the one before gave. One that waited behind a conflict was also made on the old version. */
  async #inTurn(work) {
    const seen = this.#conflicts;
    const done = this.#queue.then(async () => {
      if (seen !== this.#conflicts) throw conflict();
      try {
        await work();
      } catch (error) {
        if (error.status !== 409) throw error;
        this.#takeTheirs(await get(`/cases/${this.case.id}`));
        this.#conflicts++;
        throw conflict();
      } finally {
        this.#changed();
      }
    });
    this.#queue = done.catch(() => {});
    await done;
  }

  #changed() {
    this.onchange();
    redraw();
  }

  /** Undoing past someone else's change would take that back too. */
  #takeTheirs(fresh) {
    this.#histories.clear();
    this.#adopt(fresh);
  }

  #adopt(fresh) {
    this.case = fresh;
    this.#changed();
    clearTimeout(this.#timer);
    if (fresh.waiting) this.#timer = setTimeout(() => this.#poll(), POLL_MS);
  }

  /** Someone else's change is not taken in behind an open form, which would then overwrite it. */
  async #poll() {
    if (this.#signal.aborted) return;
    const fresh = await get(`/cases/${this.case.id}`).catch((error) => {
      if (error.status) throw error;
    });
    await this.#queue;
    if (fresh?.revision === this.case.revision && fresh.waiting !== this.case.waiting) this.#adopt(fresh);
    else if (fresh?.revision > this.case.revision && !document.querySelector("dialog[open]")) this.#takeTheirs(fresh);
    else if (this.case.waiting) this.#timer = setTimeout(() => this.#poll(), POLL_MS);
  }
}

const conflict = () => new Refusal(409, "Someone else changed this case first, so your change was not saved. You now see their version.");
