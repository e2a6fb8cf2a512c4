// The dentist's verdicts on findings.

import { check, field, select } from "../lib/controls.js";
import { dialog } from "../lib/dialogs.js";
import { bound, h, redraw } from "../lib/render.js";
import { phrase, prefs, t, taskName, vocabulary } from "../lib/words.js";
import { isFlagged, sitesOf, teethOf } from "./overlay.js";

const placesOf = (sites) => sites.map(({ tooth, box }) => ({ tooth, box }));
const review = (store, task, given) => store.correct(({ reviews }) => (reviews[task] = { note: reviews[task]?.note ?? "", ...given }));
const isWeak = ({ state, finding }) => state === "open" && (finding.answer === "uncertain" || finding.experimental);

export const withdraw = (store, { task }) => store.correct(({ reviews }) => delete reviews[task]);

/** To accept what the model was unsure of is to say that it is there. */
export function accept(store, own) {
  const { answer, sites } = own.proposed;
  if (answer !== "uncertain") return review(store, own.task, { verdict: "accepted", answer, places: placesOf(sites) });
  if (!vocabulary.tasks[own.task].answers.yes) return findingForm(store, own.task, { answer: "" });
  return review(store, own.task, { verdict: "edited", answer: "yes", places: placesOf(sites) });
}

/** Only a flagged yes-or-no finding has an obvious opposite. For any other, the right answer is asked. */
export function reject(store, own) {
  const { answers } = vocabulary.tasks[own.task];
  if (answers.no && own.proposed.answer !== "no") return review(store, own.task, { verdict: "rejected", answer: "no" });
  return findingForm(store, own.task, { answer: answers.yes ? "yes" : "" });
}

/** An area says nothing of the model's other sites, so a finding that is not yet reviewed opens in the form. */
export function addArea(store, own, box) {
  if (own.state === "open") return findingForm(store, own.task, { adding: true, box });
  return review(store, own.task, { verdict: "edited", answer: own.finding.answer, places: [...placesOf(own.finding.sites), { box }] });
}

export const editFinding = (store, own) => findingForm(store, own.task, {});
export const addFinding = (store, tooth) => findingForm(store, null, { adding: true, tooth });

/**
 * The form as it opens: the finding as it stands. While `adding` to one, what the model was unsure
 * of starts unticked. A given `answer`, `tooth` or `box` is what the dentist has just said.
 */
function openingState({ findings, corrections }, task, { adding, answer, tooth, box }) {
  const known = findings.find((own) => own.task === task);
  const { answers } = vocabulary.tasks[task];
  const drawn = box ? [{ box }] : [];
  const sure = [...(known && !(adding && isWeak(known)) ? known.finding.sites : []), ...drawn];
  const standing = adding && answers.yes && !box ? "yes" : known?.finding.answer;
  return {
    task,
    known,
    answer: answer ?? (standing in answers ? standing : ""),
    sites: [...(known ? sitesOf(known) : []), ...drawn],
    teeth: new Set([...teethOf(sure), tooth].filter(Boolean)),
    areas: new Set(sure.filter((site) => !site.tooth)),
    note: corrections.reviews[task]?.note ?? "",
  };
}

function placesIn({ answer, sites, teeth, areas }) {
  if (answer === "no") return [];
  const kept = sites.filter((site) => teeth.has(site.tooth) || areas.has(site));
  const added = vocabulary.teeth.filter(([fdi]) => teeth.has(fdi) && !teethOf(kept).includes(fdi));
  return [...placesOf(kept), ...added.map(([fdi]) => ({ tooth: fdi }))];
}

const ticks = (set, member) => ({ checked: set.has(member), onchange: () => (set.delete(member) || set.add(member), redraw()) });

function toothPicker(teeth) {
  const toggle = ([fdi, name]) => h("label", null, h("input", { type: "checkbox", ...ticks(teeth, fdi) }), h("span", null, name));
  const [permanent, primary] = [vocabulary.teeth.slice(0, 32), vocabulary.teeth.slice(32)];
  const ref = (element) => void (element && primary.some(([fdi]) => teeth.has(fdi)) && (element.open = true));
  return h("fieldset.stack.tight", null,
    h("legend.soft.small", null, `${t("Teeth")} · ${phrase(`notation_${prefs.notation}`)}`),
    h("div.picker", null, permanent.map(toggle)),
    h("details", { ref }, h("summary.small", null, t("Primary teeth")), h("div.picker.primary", null, primary.map(toggle))));
}

function taskChooser(view, value, onchange) {
  const answerable = Object.entries(vocabulary.tasks).filter(([, task]) => Object.keys(task.answers).length);
  const group = (name, fits) => h("optgroup", { label: name }, answerable
    .filter(([, task]) => task.views.includes(view) === fits)
    .sort(([, a], [, b]) => a.name.localeCompare(b.name, document.documentElement.lang))
    .map(([key, task]) => h("option", { value: key }, task.name)));
  return h("select", { required: true, value, onchange }, h("option", { value: "", disabled: true }), group(t("Usual for this view"), true), group(t("Others"), false));
}

function fields(form, view) {
  const areas = form.sites.filter((site) => !site.tooth);
  return [
    field(t("Answer"), select(Object.entries(vocabulary.tasks[form.task].answers), form.answer, { required: true, ...bound(form, "answer") })),
    form.answer !== "no" && [
      view !== "lateral" && toothPicker(form.teeth),
      areas.length > 0 && h("div.row", null, areas.map((site, place) => check(t("Marked area {number}", { number: place + 1 }), ticks(form.areas, site)))),
    ],
    field(t("Your note"), h("textarea", { rows: 2, maxlength: 20000, ...bound(form, "note") })),
    form.known?.state === "open" && isFlagged(form.known) && h("p.soft.small", null, t("Saving records this answer, and the ticked places, as your own.")),
  ];
}

/** Without a `task`, the dentist chooses one. */
function findingForm(store, task, given) {
  const { image } = store;
  let form = task && openingState(image, task, given);
  const onchange = ({ target }) => ((form = openingState(image, target.value, given)), redraw());

  async function submit() {
    const { known, answer, note } = form;
    const places = placesIn(form);
    const same = known && answer === known.finding.answer && JSON.stringify(places) === JSON.stringify(placesOf(known.finding.sites));
    if (same && known.state !== "open") await store.correct(({ reviews }) => (reviews[form.task].note = note));
    else await review(store, form.task, { verdict: "edited", answer, places, note });
    store.select({ task: form.task });
  }

  return dialog({
    title: task ? taskName(task) : t("Add a finding"),
    body: () => [!task && field(t("Finding"), taskChooser(image.report.view, form?.task ?? "", onchange)), form && fields(form, image.report.view)],
    kind: "wide",
    submit,
  });
}
