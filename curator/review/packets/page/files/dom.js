// Build elements, say things and ask questions. Text only ever goes in as text.
/* exported $, make, say, ask, choose */
"use strict";

const CHOICES_AT_ONCE = 40; // more of a long list follow as it is scrolled

const $ = (id) => document.getElementById(id);

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function say(text) {
  $("message").textContent = text;
  clearTimeout(say.timer);
  say.timer = setTimeout(() => $("message").replaceChildren(), 2000 + 50 * text.length);
}

/** Ask, and act on the answer. With a `value` there is a line to type in; a RangeError from `act` asks again. */
function ask({ title, text = "", yes = "OK", value }, act) {
  const [dialog, input] = [$("question"), $("question-input")];
  $("question-title").textContent = title;
  $("question-text").textContent = text;
  Object.assign($("question-yes"), { textContent: yes, hidden: !yes });
  $("question-fault").hidden = true;
  $("choices").replaceChildren();
  Object.assign(input, { value: value ?? "", hidden: value === undefined, oninput: null });
  $("question-no").onclick = () => dialog.close();
  dialog.onkeydown = (event) => {
    if (!input.hidden || event.repeat || !["y", "v"].includes(event.key.normalize("NFKC").toLowerCase())) return;
    event.preventDefault();
    event.stopPropagation();
    $("question-yes").click();
  };
  dialog.onsubmit = function submit(event) {
    event.preventDefault();
    try {
      act(input.value);
      if (dialog.onsubmit === submit) dialog.close(); // or else `act` has asked the next question
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      Object.assign($("question-fault"), { textContent: error.message, hidden: false });
    }
  };
  if (!dialog.open) dialog.showModal();
  (input.hidden ? $("question-yes") : input).focus();
  input.select();
}

/** Offer choices, each with a `label`, a `detail` and an `act`. Typing narrows them, and Enter takes the first. */
function choose(title, choices) {
  const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();
  let shown, clicked;
  ask({ title, text: "Type to search, or click one.", yes: "", value: "" }, () => {
    if (!shown.length) throw new RangeError("Nothing matches that.");
    (clicked ?? shown[0]).act();
  });
  const button = (choice) =>
    make(
      "button",
      { onclick: () => (clicked = choice) },
      choice.label,
      make("span", { className: "soft" }, choice.detail),
    );
  const list = $("choices");
  const extend = () => list.append(...shown.slice(list.childElementCount).slice(0, CHOICES_AT_ONCE).map(button));
  list.onscroll = () => list.scrollTop + 2 * list.clientHeight > list.scrollHeight && extend();
  let searchable;
  const matching = (typed) => {
    searchable ??= choices.map((choice) => ({ choice, texts: [choice.label, choice.detail].map(plain) }));
    return searchable
      .filter(({ texts }) => texts.join(" ").includes(typed))
      .sort((first, second) => second.texts.includes(typed) - first.texts.includes(typed))
      .map(({ choice }) => choice);
  };
  $("question-input").oninput = () => {
    const typed = plain($("question-input").value);
    shown = typed ? matching(typed) : choices;
    list.replaceChildren();
    extend();
  };
  $("question-input").oninput();
}
