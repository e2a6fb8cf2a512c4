// One item's question, any help, and the fields for the reader's answers.

import { h } from "/static/lib/render.js";
import { markName, NONE } from "./answers.js";
import { language, say } from "./words.js";

/** `label` gives the words for one of the group's values. */
function fieldset(selector, { answers, onchange }, name, legend, label, after) {
  const group = answers.group(name);
  const choice = (value, place) => h("label.choice", null,
    h("input", {
      type: group.multiple ? "checkbox" : "radio", name, value, checked: answers.chosen(group).includes(value),
      onclick: () => (answers.click(group, value), onchange()),
    }),
    h("span", { "data-shortcut": group.shortcuts[place] }, label(value)));
  return h(selector, { name, tabindex: -1, class: group === answers.active && "active" },
    h("legend", null, legend), h("div.marks", null, group.values.map(choice)), after);
}

function scale(form, name, title, [low, high], question) {
  const legend = [title, question && h("span.soft.small", null, ` ${question}`)];
  const ends = h("div.ends.soft.small", null, h("span", null, say(low)), h("span", null, say(high)));
  return fieldset("fieldset.scale", form, name, legend, (mark) => mark, ends);
}

/** Replies refer to lettered options by their letters. */
function optionText([key, words]) {
  return /^[A-H]$/.test(key) && key !== words.en ? `${key}. ${words[language()]}` : words[language()];
}

function spoken(question, keys) {
  if (keys === null) return say("noAnswer");
  return question.options.filter(([key]) => keys.includes(key)).map(optionText).join(language() === "zh" ? "、" : ", ") || say("none");
}

function shown(question, response, title, ...rest) {
  const answer = question.options.length > 0 && spoken(question, response.answer);
  return h("section.response.card.stack", null,
    h("h3", null, title),
    answer && h("p.said", null, answer),
    response.text !== null && response.text !== answer && h("p.prose", null, withoutLead(response.text, answer) || (!answer && say("noAnswer"))),
    rest);
}

/** A reply often opens with the very answer that stands above it. */
function withoutLead(text, answer) {
  return answer && text.toLowerCase().startsWith(`${answer.toLowerCase()}\n`) ? text.slice(answer.length + 1) : text;
}

function answering(form) {
  const { question } = form.answers;
  const { options, multiple, first_answer: first } = question;
  const short = options.length <= 3 && options.every((option) => optionText(option).length < 12);
  const legend = [say(multiple ? "yoursMany" : "yours"), first && h("span.soft.small", null, ` ${say("youSaid", spoken(question, first))}`)];
  const label = (value) => (value === NONE ? say("none") : optionText(options.find(([key]) => key === value)));
  return [
    question.responses.map((response) => shown(question, response, say("modelSays"))),
    fieldset(short ? "fieldset.options.short" : "fieldset.options", form, "answer", legend, label),
    !question.wants_first_answer && [
      scale(form, "confidence", say("confidence"), ["unsure", "sure"]),
      scale(form, "complexity", say("complexity"), ["simple", "hard"]),
    ],
  ];
}

function rating(form) {
  const { question, comments } = form.answers;
  const lang = language();
  const comment = (n) => h("textarea", {
    name: `comment-${n}`, rows: 2, maxlength: 5000, placeholder: say("comment"), "aria-label": say("comment"), value: comments[n],
    oninput: ({ target }) => ((comments[n] = target.value), form.onchange()),
  });
  return [
    question.options.some(([key]) => key === "A") && h("ul.soft", null, question.options.map((option) => h("li", null, optionText(option)))),
    question.responses.map((response, n) => shown(question, response, say("response", n + 1, question.responses.length),
      question.dimensions.map((own, place) => scale(form, markName(n, place), own.label[lang], ["worst", "best"], own.question[lang])),
      comment(n))),
  ];
}

/** `form` has the `answers`, whether the reader was told that they are `incomplete`, `onchange` and `onsubmit`. */
export function questionForm(form) {
  const { question, unanswered } = form.answers;
  const onsubmit = (event) => (event.preventDefault(), form.onsubmit());
  return h("form.question.stack", { key: question.wants_first_answer, onsubmit },
    h("h1.prose", null, question.text[language()]),
    question.dimensions.length ? rating(form) : answering(form),
    h("div.submit.stack.tight", null,
      h("p.error", { role: "alert" }, form.incomplete && unanswered && say("incomplete")),
      h("button.primary", null, say(question.wants_first_answer ? "showHelp" : "submit"))));
}
