// Reviewing built questions one at a time, each for the types of error that it has.

import { api, get, may } from "../lib/api.js";
import { backLink, badge, button, check, keyOf, meter, select, table, tableRow, toast } from "../lib/controls.js";
import { dialog, notice, paragraphs, showKeys } from "../lib/dialogs.js";
import { mark } from "../lib/drawing.js";
import { iconButton, REPEATS } from "../lib/icons.js";
import { bound, h, isTyping, redraw } from "../lib/render.js";
import { Viewer } from "../lib/viewer.js";
import { listed, prefs, t, vocabulary } from "../lib/words.js";

const KEYS = "123456789qwert";
/** An Enter this soon after the last is a double stroke: nobody has read the next question yet. */
const DOUBLE_STROKE_MS = 350;

const errorName = (error) => ({
  annotation: t("Wrong or thin label"), translation: t("Translation"), wrong_answer: t("Wrong answer"), several_answers: t("Several right answers"),
  wrong_tooth: t("Wrong tooth"), wrong_place: t("Wrong place"), hallucination: t("Made up"), omission: t("Omission"),
  uncertain_source: t("Rests on a doubt"), outside_region: t("Outside the image"), knowledge: t("Wrong knowledge"),
  cites_source: t("Cites the labels"), malformed: t("Malformed"), other: t("Other"),
})[error] ?? error;

const help = () => showKeys([
  ["1…9 Q W E R T", t("Tick or clear a type of error")],
  ["Enter", t("Save the verdict and go on")],
  ["[ ]", t("Previous and next question")],
]);

function showRates({ reviewed, any_error: any, by_type: types, by_builder: builders }) {
  const share = (value) => `${Math.round(value * 100)}%`;
  const row = (name, { value, low, high }) => tableRow(null, name, share(value), h("span.soft", null, `${share(low)} – ${share(high)}`));
  return notice(t("Error rates, of {count} reviewed", { count: reviewed }), [
    table([t("Type of error"), t("Rate"), t("95% interval")], [row(h("b", null, t("Any error")), any), Object.entries(types).map(([error, own]) => row(errorName(error), own))]),
    table([t("Builder"), t("Rate"), t("95% interval")], Object.entries(builders).map((pair) => row(...pair))),
  ]);
}

const verdictBadge = (errors) => (errors.length ? badge(t("Faulty"), "red") : badge(t("Sound"), "green"));

const otherVerdicts = (others) => others.length > 0 && h("details.fold", null,
  h("summary.small", null, `${t("Other reviewers")} (${others.length})`),
  others.map(({ reviewer, errors, comment }) => h("p.small", null, h("b", null, reviewer), " ", verdictBadge(errors), " ", listed([...errors.map(errorName), comment].filter(Boolean)))));

export default async function queuePage({ ids: [queueId], signal, onkey, beforeLeaving }) {
  const viewer = new Viewer(prefs);
  let [queue, question, filter, place, shown] = [await get(`/queues/${queueId}`), null, "all", 0, null];
  /** What the reviewer has ticked and typed for the question on screen. */
  let verdict;
  let [moving, enteredAt] = [null, -Infinity];

  const matches = ({ errors, own }) => ({ all: true, open: !own, untouched: !errors, sound: errors?.length === 0 })[filter] ?? errors?.includes(filter);
  const ticked = () => vocabulary.errors.filter((error) => verdict.errors.has(error));
  const isEdited = () => String(ticked()) !== String(question.errors ?? []) || verdict.comment !== question.comment;

  function showImage(wanted) {
    const image = question.images[(place = wanted)];
    redraw();
    if (!image || shown === image.id) return;
    viewer.show(`/api/queue-images/${(shown = image.id)}`, [image.width, image.height]).catch(() => signal.aborted || toast(t("The image could not be loaded."), { error: true }));
  }

  async function open(wanted) {
    if (!wanted) return toast(t("No further question matches."));
    question = await get(`/questions/${wanted.id}`);
    verdict = { errors: new Set(question.errors), comment: question.comment };
    showImage(0);
  }

  async function save() {
    try {
      question = await api("PUT", `/questions/${question.id}`, { query: { revision: question.revision }, body: { errors: ticked(), comment: verdict.comment } });
    } catch (error) {
      if (error.status === 409) await open(question);
      throw error;
    }
    queue = await get(`/queues/${queueId}`);
    redraw();
  }

  /** Before moving on. Ticks are saved; without any, saving would call the question sound, so the reviewer is asked. */
  async function keepEdits() {
    if (!isEdited()) return true;
    if (ticked().length) return save().then(() => true);
    return dialog({
      title: t("Save this question as sound?"),
      body: paragraphs([t("You have changed your verdict or comment, and no type of error is ticked.")]),
      confirm: t("Save as sound"),
      submit: save,
      alternative: [t("Discard the changes"), () => open(question)],
      cancel: t("Stay"),
      danger: true,
    });
  }

  /** The others that match, starting beside this one and going round. */
  function following(direction) {
    const all = direction > 0 ? queue.questions : queue.questions.toReversed();
    const at = all.findIndex(({ id }) => id === question.id);
    return [...all.slice(at + 1), ...all.slice(0, at)].filter(matches);
  }

  /** One at a time, so that a key pressed twice cannot judge a question that was not yet on screen. */
  const moveOn = (action) => (moving ??= action().finally(() => ((moving = null), redraw())));
  const step = (direction) => moveOn(async () => (await keepEdits()) && open(following(direction)[0]));
  const saveAndGo = () => moveOn(() => save().then(() => open(following(1).find(({ own }) => filter !== "all" || !own))));
  const setFilter = (wanted) => moveOn(async () => (await keepEdits()) && ((filter = wanted), open(queue.questions.find(matches))));
  const toggle = (error) => (moving || verdict.errors.delete(error) || verdict.errors.add(error), redraw());

  onkey((event) => {
    const key = keyOf(event);
    const error = key.length === 1 && vocabulary.errors[KEYS.indexOf(key)];
    const saves = key === "enter" && !event.target.matches("a, button, select, summary");
    if (viewer.handleKey(event) || (isTyping(event) && !saves)) return;
    const action = saves ? saveAndGo : error ? () => toggle(error) : { "[": () => step(-1), "]": () => step(1), "?": help }[key];
    if (!action) return;
    event.preventDefault();
    const doubled = saves && event.timeStamp - enteredAt < DOUBLE_STROKE_MS && !isEdited();
    if (saves) enteredAt = event.timeStamp;
    if (!event.repeat && !doubled) action();
  });

  function bar() {
    const { name, questions, rates } = queue;
    const tally = (error) => questions.filter(({ errors }) => errors?.includes(error)).length;
    const filters = [
      ["all", t("All questions")], ["open", t("Not reviewed by you")], may("dentist") && ["untouched", t("Not reviewed by anyone")], ["sound", t("Sound")],
      ...vocabulary.errors.filter((error) => error === filter || tally(error)).map((error) => [error, `${errorName(error)} (${tally(error)})`]),
    ];
    return h("header.bar", null,
      backLink("#/questions", t("Questions to review")), h("h1", null, name), meter(questions.filter(({ own }) => own).length, questions.length), h("span.grow"),
      select(filters.filter(Boolean), filter, { "aria-label": t("Show"), onchange: ({ target }) => setFilter(target.value) }),
      button(t("Error rates"), () => showRates(rates), "", { disabled: !rates }),
      iconButton("back", `${t("Previous question")} ([)`, () => step(-1), REPEATS),
      iconButton("forward", `${t("Next question")} (])`, () => step(1), REPEATS),
      iconButton("help", `${t("Keyboard")} (?)`, help));
  }

  const pictures = ({ images, shapes }) => h("section.centre", null,
    images.length > 1 && h("div.tools", null,
      images.map((_, own) => button(t("Image {number}", { number: own + 1 }), () => showImage(own), ".quiet.compact", { "aria-pressed": own === place }))),
    images.length > 0 && viewer.view(place === 0 && shapes.map(mark)));

  const text = ({ id, builder, turns, images, errors, others }) => h("div.panel-body", { key: id },
    h("div.row", null,
      h("h2", null, t("Question {number}", { number: queue.questions.findIndex((own) => own.id === id) + 1 })), badge(builder), h("span.grow"), errors && verdictBadge(errors)),
    turns.map((turn) => h(`p.turn.prose.${turn.role}`, null, turn.text)),
    may("dentist") && images.length > 0 && h("section.stack.tight", null,
      h("h3", null, t("The image's labels")), h("p.soft.small", null, listed([...new Set(images.flatMap((image) => image.labels))]) || t("No findings"))),
    otherVerdicts(others));

  const form = () => h("div.verdict-form.stack", null,
    h("fieldset.faults", { "aria-label": t("Type of error") }, vocabulary.errors.map((error, at) =>
      check([h("kbd", { "aria-hidden": true }, KEYS[at]?.toUpperCase()), errorName(error)], { name: error, checked: verdict.errors.has(error), onchange: () => toggle(error) }))),
    h("div.row", null,
      h("input.grow", { maxlength: 20000, placeholder: t("Comment"), "aria-label": t("Comment"), ...bound(verdict, "comment") }),
      button([ticked().length ? t("Save and go on") : t("Sound: go on"), h("kbd", { "aria-hidden": true }, "Enter")], saveAndGo, ".primary")));

  await open(queue.questions.find(({ own }) => !own) ?? queue.questions[0]);
  beforeLeaving(keepEdits);
  addEventListener("beforeunload", (event) => isEdited() && event.preventDefault(), { signal });
  viewer.stage.dataset.firstFocus = "";
  return () => h("div.workbench.wide", null, bar(), pictures(question), h("aside.panel", null, text(question), form()));
}
