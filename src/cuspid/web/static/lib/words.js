// The user's language and notation. English text is its own key; zh.json holds the Chinese,
// and zh-errors.json that of the server's errors.

const stored = (key, choices, usual) => (choices.includes(localStorage[key]) ? localStorage[key] : usual);

export const NOTATIONS = ["fdi", "universal", "palmer"];
export const prefs = {
  lang: stored("lang", ["en", "zh"], navigator.language.startsWith("zh") ? "zh" : "en"),
  notation: stored("notation", NOTATIONS, "fdi"),
};
/** Dental words, from the server. */
export const vocabulary = {};

let translations = {};
/** [pattern, Chinese] for each sentence of an error, the longest first. A {name} in one stands for any text. */
let errorSentences = [];

const patternOf = (sentence) => new RegExp(sentence.replace(/[.*+?^$()|[\]\\]/g, "\\$&").replace(/\{(\w+)\}/g, "(?<$1>.+?)") + "(?: |$)", "g");

export async function loadTranslations() {
  document.documentElement.lang = prefs.lang === "zh" ? "zh-Hans" : "en";
  const load = async (name) => (prefs.lang === "zh" ? (await fetch(`/static/${name}.json`)).json() : {});
  const [texts, errors] = await Promise.all([load("zh"), load("zh-errors")]);
  translations = texts;
  errorSentences = Object.entries(errors).sort(([a], [b]) => b.length - a.length).map(([english, chinese]) => [patternOf(english), chinese]);
}

export function t(text, values) {
  const own = Object.hasOwn(translations, text) ? translations[text] : text;
  return values ? own.replace(/\{(\w+)\}/g, (_, name) => values[name]) : own;
}

/** An error in the user's language. What an endpoint or a library said in it stays as it was. */
export function errorText(message) {
  let text = t(message);
  for (const [pattern, chinese] of errorSentences) {
    text = text.replace(pattern, (...match) => chinese.replace(/\{(\w+)\}/g, (_, name) => match.at(-1)[name]));
  }
  return text;
}

export const phrase = (key) => vocabulary.phrases[key];
export const listed = (parts) => parts.join(phrase("list_separator"));
/** What a model sees, such as "Caries-like lesion"; `taskName` is the diagnosis that a person makes. */
export const taskTitle = (task) => vocabulary.tasks[task]?.title ?? task;
export const taskName = (task) => vocabulary.tasks[task]?.name ?? task;
export const toothName = (fdi) => vocabulary.teeth.find(([own]) => own === fdi)[1];
export const count = (number) => number.toLocaleString("en");

/** A model is never shown as certain. */
export const percent = (share) => `${Math.min(Math.max(Math.round(share * 100), 1), 99)}%`;
