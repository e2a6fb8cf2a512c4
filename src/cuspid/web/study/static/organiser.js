// The organiser's page: each reader's progress and link.

import { h, mount, redraw } from "/static/lib/render.js";
import { prefs } from "/static/lib/words.js";
import { chosenLanguage, language, say, setLanguage, switchLanguage } from "./words.js";

const REFRESH_MS = 30000;
/** Null until the server has answered. */
let studies = null;
let problem = "";
let copiedLink = null;

async function call(path, method = "GET", body) {
  const response = await fetch(`/api/studies${path}`, { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
  const content = await response.json();
  if (!response.ok) throw new Error(content.detail);
  return content;
}

async function refresh(change = () => {}) {
  try {
    await change();
    studies = await call("");
    problem = "";
  } catch (error) {
    problem = error.message;
  }
  redraw();
}

/** Browsers lend their clipboard to secure pages only. */
async function copy(link) {
  if (!navigator.clipboard) return void prompt(say("copy"), link);
  await navigator.clipboard.writeText(link);
  copiedLink = link;
  redraw();
}

function row(study, { reader, token, arms, last_saved: saved }, place) {
  const path = `/${encodeURIComponent(study.name)}/readers/${place}/link`;
  const link = `${location.origin}/study/${token}`;
  return h("tr", null,
    h("td", null, reader.name),
    h("td", null, reader.level),
    Object.entries(arms).map(([arm, [done, total]]) => h("td.count", { "data-arm": say(arm) }, h("progress", { value: done, max: total || 1 }), ` ${done}/${total}`)),
    h("td.soft", null, saved && new Date(saved).toLocaleString(language(), { dateStyle: "short", timeStyle: "short" })),
    h("td.count", null, study.open && [
      h("button.compact", { onclick: () => copy(link) }, say(link === copiedLink ? "copied" : "copy")),
      h("button.compact.quiet", { onclick: () => confirm(say("confirmRenew", reader.name)) && refresh(() => call(path, "POST")) }, say("renew")),
    ]));
}

function card(study) {
  if (study.error) return h("section.card", { key: study.name }, h("h2", null, study.name), h("p.error", null, study.error));
  const name = encodeURIComponent(study.name);
  const counts = study.readers.flatMap(({ arms }) => Object.values(arms));
  const sum = (place) => counts.reduce((total, count) => total + count[place], 0);
  const headings = ["reader", "level", ...Object.keys(study.readers[0].arms), "lastSaved"];
  // The second click of a double click would undo the first.
  const toggle = ({ detail }) => detail < 2 && refresh(() => call(`/${name}/state`, "PUT", { open: !study.open }));
  return h("section.card.stack", { key: study.name },
    h("div.row", null,
      h("h2", null, study.title), h("span.soft", null, study.name),
      h("span.badge", null, say(study.simulated ? "simulated" : study.open ? "open" : "closed")),
      h("span.soft", null, say("progress", sum(0), sum(1))),
      h("span.grow"),
      study.readers.some((reader) => reader.last_saved) && [
        h("a.button", { href: `/studies/${name}/report` }, say("report")),
        h("a.button", { href: `/studies/${name}/results.zip`, download: `${study.name}.zip` }, say("results")),
      ],
      !study.simulated && h("button", { onclick: toggle }, say(study.open ? "close" : "reopen"))),
    h("div.scroll", null, h("table.roster", null,
      h("thead", null, h("tr", null, headings.map((key) => h("th", null, say(key))), h("th"))),
      h("tbody", null, study.readers.map((reader, place) => row(study, reader, place))))),
    study.open && h("p.soft.small", null, say("linkNote")));
}

function page() {
  document.title = say("studies");
  return h("main.page", null,
    h("div.row", null,
      h("h1", null, say("studies")),
      h("span.grow"),
      h("a.button.quiet", { href: "/" }, say("back")),
      h("button.quiet", { onclick: () => (switchLanguage(), redraw()) }, say("otherLanguage"))),
    h("p.error", { role: "alert" }, problem),
    studies?.map(card),
    studies?.length === 0 && h("p.soft", null, say("noStudies")));
}

setLanguage(chosenLanguage() ?? prefs.lang);
mount(document.body, page);
refresh();
setInterval(() => document.hidden || refresh(), REFRESH_MS);
