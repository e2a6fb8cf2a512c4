// Start-up, the top bar and the addresses of the pages.

import { get, may, Refusal, session } from "./lib/api.js";
import { button, select, toast } from "./lib/controls.js";
import { closeDialogs } from "./lib/dialogs.js";
import { memoryOf } from "./lib/memory.js";
import { h, mount, redraw } from "./lib/render.js";
import { askName, signOut, startSession } from "./lib/session.js";
import { loadTranslations, NOTATIONS, phrase, prefs, t, vocabulary } from "./lib/words.js";

// Each page's function takes { ids, query, memory, signal, onkey, beforeLeaving }, loads what it
// needs, and returns its view: a function that describes the page as it is now.
const PAGES = [
  [/^\/cases$/, "./pages/cases.js"],
  [/^\/cases\/(\d+)$/, "./case/page.js"],
  [/^\/cases\/(\d+)\/compare\/(\d+)$/, "./pages/compare.js"],
  [/^\/sets$/, "./pages/sets.js"],
  [/^\/sets\/(\d+)$/, "./pages/set.js"],
  [/^\/sets\/(\d+)\/images\/(\d+)$/, "./label/page.js"],
  [/^\/sets\/(\d+)\/agreement$/, "./pages/agreement.js"],
  [/^\/questions$/, "./pages/queues.js"],
  [/^\/questions\/(\d+)$/, "./pages/queue.js"],
  [/^\/settings$/, "./pages/settings.js"],
];

const main = document.getElementById("main");
/** The page that the address names, and the one on screen. They differ while a page loads. */
let [current, shown] = [{ stop: new AbortController() }, null];

const mayLeave = async () => !current.leave || current.leave();

async function showPage() {
  const [path, search] = location.hash.slice(1).split("?");
  const [pattern, module] = PAGES.find(([own]) => own.test(path)) ?? [];
  if (!module) return location.replace(may("dentist") ? "#/cases" : "#/sets");
  const { hash } = location;
  if (!(await mayLeave())) return history.replaceState(null, "", current.hash);
  if (shown) Object.assign(shown.memory, { hash: shown.hash, scrollTop: main.scrollTop });
  current.stop.abort();
  closeDialogs();
  const page = (current = { stop: new AbortController(), hash, memory: memoryOf(path) });
  main.inert = true;
  try {
    page.view = await (await import(module)).default({
      ids: path.match(pattern).slice(1).map(Number),
      query: Object.fromEntries(new URLSearchParams(search)),
      memory: page.memory,
      signal: page.stop.signal,
      onkey: (handler) => (page.onkey = handler),
      beforeLeaving: (check) => (page.leave = check),
    });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    page.view = () => h("div.page", null, h("p", { role: "alert" }, error.message), h("a", { href: "#/" }, t("Back to the start")));
  }
  if (page !== current) return;
  [shown, main.inert] = [page, false];
  redraw();
  main.scrollTop = page.memory.hash === hash ? page.memory.scrollTop : 0;
  main.querySelector("[data-first-focus]")?.focus({ preventScroll: true });
}

async function reword(changes = {}) {
  if (!(await mayLeave())) return redraw();
  [current.leave, main.inert] = [null, true];
  Object.assign(localStorage, changes);
  Object.assign(prefs, changes);
  await loadTranslations();
  Object.assign(vocabulary, await get("/vocabulary"));
  await showPage();
}

function topBar() {
  const brand = h("a.brand", { href: "#/" }, h("img", { src: "/static/icon.svg", alt: "" }), "Cuspid");
  if (!shown || session.interrupted) return brand;
  const link = (href, text) => h("a", { href, "aria-current": location.hash.startsWith(href) ? "page" : null }, text);
  const choice = (key, name, options) => select(options, prefs[key], { "aria-label": name, onchange: (event) => reword({ [key]: event.target.value }) });
  const leaving = (action) => async () => {
    if ((await mayLeave()) && (await action()) !== false) location.reload();
  };
  return [
    brand,
    h("nav.grow", null,
      may("dentist") && link("#/cases", t("Cases")),
      link("#/sets", t("Labelling")),
      link("#/questions", t("Questions")),
      may("admin") && link("/studies", t("Studies")),
      link("#/settings", t("Settings"))),
    choice("notation", t("Tooth notation"), NOTATIONS.map((own) => [own, phrase(`notation_${own}`)])),
    choice("lang", t("Language"), [["en", "English"], ["zh", "中文"]]),
    session.accounts
      ? button(t("Sign out {name}", session.user), leaving(signOut), ".quiet.who")
      : button(session.user.name, leaving(askName), ".quiet.who", { title: t("Change who is working") }),
  ];
}

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  toast(event.reason.message, { error: true });
  redraw();
});
document.addEventListener("keydown", (event) => {
  // A held Enter would press whichever button has the focus, again and again.
  if (event.repeat && event.key === "Enter" && event.target.matches("button:not([data-repeats])")) event.preventDefault();
  if (!main.inert && !event.defaultPrevented && !event.isComposing && !document.querySelector("dialog[open]")) current.onkey?.(event);
});
// The second click of a double click lands on whatever the first has put under the pointer.
document.addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("a, summary, button:not([data-repeats])")) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });
document.addEventListener("pointerdown", (event) => {
  for (const open of document.querySelectorAll("details.menu[open]")) open.open = open.contains(event.target);
});
// A browser would leave the app to show a file that is dropped on it.
for (const type of ["dragover", "drop"]) document.addEventListener(type, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());

await loadTranslations();
mount(document.getElementById("top"), topBar);
mount(main, () => shown && !session.interrupted && h("div.embedded", { key: shown }, shown.view()));
await startSession();
addEventListener("hashchange", showPage);
await reword();
