// A reader's page: one item at a time, with a screen before each arm and during pauses.

import { embed, h, isTyping, mount, redraw } from "/static/lib/render.js";
import { Viewer } from "/static/lib/viewer.js";
import { prefs } from "/static/lib/words.js";
import { Answers } from "./answers.js";
import { Clock } from "./clock.js";
import { questionForm } from "./form.js";
import { chosenLanguage, language, say, setLanguage, switchLanguage } from "./words.js";

const SAVE_EVERY_MS = 5000;
const SAVE_AFTER_CHANGE_MS = 400;
/** Browsers let a request outlive its page only if it is under 64 kB. A character may take three bytes. */
const KEEPALIVE_CHARACTERS = 20000;
const ABOUT = { alone: "aboutAlone", answer: "aboutAnswer", rationale: "aboutRationale", rating: "aboutRating" };
const token = location.pathname.split("/").pop();
const clock = new Clock(pause);

let screen, viewer, saveTimer;
/** Draws what stands below the header. */
let content = () => null;
/** The open item: its step, answers and images. It outlives a pause. */
let item = null;
let busy = false;

async function call(path, values) {
  const headers = { "X-Reader-Token": token, "Content-Type": "application/json" };
  const body = JSON.stringify(values);
  const options = body && { method: "POST", body, keepalive: path.endsWith("/time") && body.length < KEEPALIVE_CHARACTERS };
  const response = await fetch(`/study/api/${path}`, { headers, ...options });
  if (!response.ok) throw Object.assign(new Error(response.statusText), { status: response.status });
  return response;
}

const ask = async (path, values) => (await call(path, values)).json();

/** One action at a time, so that a double click cannot answer two items. */
async function act(action) {
  if (busy) return;
  busy = true;
  try {
    await action().catch(async (error) => {
      if (error.status !== 409) throw error;
      screen = await ask("screen");
      instructions({ movedOn: true });
    });
  } catch ({ status }) {
    clock.stop();
    const final = status === 404 || status === 410;
    notice("failure", () => [h("h1", null, say(final ? status : "failed")), !final && proceed("retry", screen ? open : load)], "button");
  } finally {
    busy = false;
  }
}

function header() {
  document.title = say("study");
  return h("header.reader-bar.row", null,
    h("strong", null, screen?.arm ? say(screen.arm) : say("study")),
    screen?.arm && h("span.standing.row.soft", null,
      screen.parts > 1 && h("span", null, say("part", screen.part, screen.parts)),
      h("progress", { value: screen.arm_done, max: screen.arm_total }),
      h("span", null, say("progress", screen.arm_done, screen.arm_total)),
      screen.parts > 1 && h("span", null, say("inAll", screen.done, screen.total))),
    h("span.who.grow.soft", null, screen?.reader),
    clock.running
      ? h("button", { key: "pause", onclick: pause }, say("pause"))
      : h("button.quiet", { key: "language", onclick: () => (switchLanguage(), redraw()) }, say("otherLanguage")));
}

/** `focused` selects what takes the focus; by default the notice itself, where Enter does nothing. */
function notice(key, children, focused) {
  content = () => h("div.notice.stack", { key, tabindex: -1 }, children());
  redraw();
  document.querySelector(focused ? `.notice ${focused}` : ".notice")?.focus();
}

/** The second click of a double click was meant for the screen before. */
const proceed = (word, action) => h("button.primary", { onclick: ({ detail }) => detail < 2 && act(action) }, say(word));

function instructions({ movedOn = false } = {}) {
  if (!screen.arm) return notice("finished", () => [h("h1", null, say("finished")), h("p.soft", null, say("finishedNote"))]);
  const { arm, part, parts, total, arm_total: own } = screen;
  const twice = screen.answer_first && ["answer", "rationale"].includes(arm);
  notice(arm, () => [
    movedOn && h("p.warning", null, say("movedOn")),
    h("h1", null, say(arm)),
    h("p", null, parts > 1 ? say("load", part, parts, own, total) : say("loadOfOnePart", total)),
    h("p", null, say(ABOUT[arm]), twice && ` ${say("aboutFirst")}`),
    screen.instructions[language()] && h("p.card.prose", null, screen.instructions[language()]),
    h("p.soft", null, say("rules")),
    h("p.soft.keys-note", null, say("keys")),
    proceed(screen.arm_done ? "resume" : "start", open),
  ]);
}

async function load() {
  screen = await ask("screen");
  setLanguage(chosenLanguage() ?? screen.language);
  instructions();
}

async function open() {
  const expected = screen.arm;
  screen = await ask("screen", {});
  if (screen.arm === expected) await present();
  else instructions();
}

/** The clock starts only once the image is on screen. */
async function present() {
  const { step, question } = screen;
  const same = item?.step === step;
  const seconds = Math.max(question.seconds, same ? clock.seconds : 0);
  const draft = same && clock.seconds >= question.seconds ? item.answers.draft : question.draft;
  const fetched = async (_, n) => URL.createObjectURL(await (await call(`steps/${step}/images/${n}`)).blob());
  const images = same ? item.images : await Promise.all(Array.from({ length: question.images }, fetched));
  if (!same) item?.images.forEach(URL.revokeObjectURL);
  if (viewer?.lang !== language()) viewer = Object.assign(new Viewer({ lang: language() }), { lang: language() });

  item = { step, images, shown: 0, answers: new Answers(question, draft), incomplete: false, onchange: changed, onsubmit: submitIfComplete };
  clock.seconds = seconds;
  content = reading;
  redraw();
  if (images.length && !(same && viewer.image.src === images[0])) {
    viewer.reset();
    await viewer.show(images[0]);
  }
  clock.start(seconds, screen.idle_seconds);
  redraw();
  if (document.hidden) pause();
}

function reading() {
  const { step, images } = item;
  const tab = (url, n) => h("button.quiet", {
    "aria-pressed": n === item.shown,
    onclick: () => ((item.shown = n), redraw(), viewer.show(url)),
  }, say("image", n + 1));
  return h("div.reading", { key: step, "data-step": step },
    h("div.pictures", null,
      images.length > 1 && h("div.row", null, images.map(tab)),
      images.length ? embed(viewer.element) : h("p.notice.soft", null, say("noImage"))),
    questionForm(item));
}

function changed() {
  redraw();
  clearTimeout(saveTimer);
  saveTimer = setTimeout(() => clock.running && saveDraft(), SAVE_AFTER_CHANGE_MS);
}

function showActive() {
  const { active } = item.answers;
  changed();
  if (active) document.querySelector(`fieldset[name="${active.name}"]`).focus();
}

function submitIfComplete() {
  const { answers } = item;
  if (!answers.unanswered) return void (clock.running && act(submit));
  item.incomplete = true;
  answers.activate(answers.unanswered);
  showActive();
}

async function submit() {
  clock.stop();
  const { arm, step, question } = screen;
  const path = `steps/${step}/${question.wants_first_answer ? "first-answer" : "response"}`;
  screen = await ask(path, { ...item.answers.values, seconds: clock.seconds });
  if (screen.question) await present();
  else if (screen.arm === arm) await open();
  else instructions();
}

/** So that the time and the marks survive a closed tab. A save that is lost is made good by the next. */
function saveDraft() {
  call(`steps/${item.step}/time`, { seconds: clock.seconds, draft: item.answers.draft }).catch(() => {});
}

/** The item is hidden, so that nobody can study it off the clock. */
function pause() {
  clock.stop();
  saveDraft();
  notice("paused", () => [h("h1", null, say("paused")), h("p.soft", null, say("pausedNote")), proceed("resume", open)], "button");
}

/** Returns whether the key was one of the form's. Space still ticks a focused box, and presses a button. */
function answerByKey({ key, target }) {
  const { answers } = item;
  if (key === " " && (answers.waitsForDigit || !target.matches("input, button"))) answers.moveOn();
  else if (key === "Backspace") answers.moveBack();
  else if (!(/^[\d-]$/.test(key) && answers.type(key))) return false;
  showActive();
  return true;
}

addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.repeat) event.preventDefault();
  if (!clock.running || event.repeat || event.ctrlKey || event.metaKey || event.altKey || isTyping(event)) return;
  if (event.key.toLowerCase() === "p") pause();
  else if (event.key === "Enter" && !event.target.matches("button")) submitIfComplete();
  else if (!answerByKey(event)) return void viewer.handleKey(event);
  event.preventDefault();
});
addEventListener("keyup", ({ key }) => {
  const reached = key === "Tab" && clock.running && document.activeElement.closest("fieldset");
  if (!reached) return;
  item.answers.activate(item.answers.group(reached.name));
  redraw();
});
document.addEventListener("visibilitychange", () => document.hidden && clock.running && pause());
addEventListener("pagehide", () => clock.running && pause());
setInterval(() => clock.running && saveDraft(), SAVE_EVERY_MS);

setLanguage(chosenLanguage() ?? prefs.lang);
document.body.classList.add("reader");
mount(document.body, () => [header(), h("main.grow", null, content())]);
act(load);
