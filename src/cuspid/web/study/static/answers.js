// What a reader has filled in for one item, and which group of choices the number keys act on.

export const NONE = "";
const MARKS = [1, 5];
const range = ([low, high]) => Array.from({ length: high - low + 1 }, (_, n) => String(low + n));
const scale = (name, ends) => ({ name, values: range(ends), shortcuts: range(ends) });
export const markName = (response, dimension) => `mark-${response}-${dimension}`;

/** A group's `shortcuts` are what is typed for its `values`: a mark itself, or an option's place. */
function groupsOf({ options, multiple, responses, dimensions, wants_first_answer: first }) {
  if (dimensions.length) return responses.flatMap((_, n) => dimensions.map((own, place) => scale(markName(n, place), own.scale)));
  const values = [...options.map(([key]) => key), ...(multiple ? [NONE] : [])];
  const answer = { name: "answer", multiple, values, shortcuts: range([1, values.length]) };
  return first ? [answer] : [answer, scale("confidence", MARKS), scale("complexity", MARKS)];
}

export class Answers {
  /** Digits that a further one could still turn into another choice, and the choice before them. */
  #typing = null;

  /** `draft` is what was filled in before a pause, here or in another window. */
  constructor(question, draft) {
    const { first_answer: first, wants_first_answer: wantsFirst } = question;
    const kept = draft?.first === wantsFirst ? draft : null;
    this.question = question;
    this.groups = groupsOf(question);
    this.choices = kept?.choices ?? (first ? { answer: first.length ? first : [NONE] } : {});
    this.comments = kept?.comments ?? question.responses.map(() => "");
    this.active = this.unanswered;
  }

  get unanswered() { return this.groups.find((group) => !this.chosen(group).length); }

  get waitsForDigit() { return this.#typing !== null; }

  get draft() { return { first: this.question.wants_first_answer, choices: this.choices, comments: this.comments }; }

  /** As the server takes them. */
  get values() {
    const number = (name) => this.choices[name] && Number(this.choices[name][0]);
    const { responses, dimensions } = this.question;
    if (!dimensions.length) {
      const answer = this.choices.answer.filter((key) => key !== NONE);
      return { answer, confidence: number("confidence"), complexity: number("complexity") };
    }
    const marks = (n) => Object.fromEntries(dimensions.map((own, place) => [own.name, number(markName(n, place))]));
    return { ratings: responses.map((_, n) => ({ marks: marks(n), comment: this.comments[n] })) };
  }

  group(name) { return this.groups.find((group) => group.name === name); }

  chosen(group) { return this.choices[group.name] ?? []; }

  activate(group) {
    this.active = group;
    this.#typing = null;
  }

  /** By pointer, arrow keys or Space. The number keys go on to what is still unanswered. */
  click(group, value) {
    this.#choose(group, value);
    this.#leave(group);
  }

  /** Returns false for a key that chooses nothing. */
  type(key) {
    const { active: group } = this;
    if (!group) return false;
    const typed = (this.#typing?.digits ?? "") + key;
    const fitting = group.shortcuts.filter((shortcut) => shortcut.startsWith(typed));
    if (!fitting.length) {
      if (!this.#typing) return false;
      this.finishNumber();
      return this.type(key) || true;
    }
    const before = this.#typing?.before ?? this.chosen(group);
    this.choices[group.name] = before;
    if (fitting.includes(typed)) this.#choose(group, group.values[group.shortcuts.indexOf(typed)]);
    this.#typing = { digits: typed, before };
    if (fitting.every((shortcut) => shortcut === typed)) this.finishNumber();
    return true;
  }

  /** A list stays active, since more of it may apply. */
  finishNumber() {
    if (this.active.multiple || !this.chosen(this.active).length) this.#typing = null;
    else this.#leave(this.active);
  }

  moveOn() {
    if (this.waitsForDigit) this.finishNumber();
    else if (this.active) this.#leave(this.active);
  }

  moveBack() {
    const place = this.active ? this.groups.indexOf(this.active) : this.groups.length;
    this.activate(this.groups[this.waitsForDigit ? place : Math.max(place - 1, 0)]);
  }

  #choose(group, value) {
    const chosen = this.chosen(group);
    const compatible = group.multiple && value !== NONE ? chosen.filter((own) => own !== NONE) : [];
    const unticked = group.multiple && chosen.includes(value);
    this.choices[group.name] = unticked ? chosen.filter((own) => own !== value) : [...compatible, value];
  }

  /** Once all is answered no group is active, so that a stray key changes nothing. */
  #leave(group) {
    const later = this.groups.slice(this.groups.indexOf(group) + 1);
    this.activate(later.find((own) => !this.chosen(own).length) ?? this.unanswered);
  }
}
