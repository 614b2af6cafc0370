// The editor for a table's own cards. The referee reads the list, so the editor stays open to show what it found.

import { $, counted, element, fitText, redraw } from "./parts.js";
import { isTooLong, send, view } from "./referee.js";
import { action, group, open } from "./sheet.js";
import { answers } from "./stage.js";
import { isDraft, note, numberBox, row, textBox } from "./terms.js";

const MAX_LINE = 60;
const MAX_TITLE = 30;
const SIZES = { min: 8, max: 208, placeholder: "?" };
const REPLY_MS = 1000; // A deck that changes nothing brings no new view, so its outcome is shown after this long.
const TOO_LONG = "That is too much text for a list of cards. Paste only the names of the cards, up to 52 of them.";
const outcome = element("div", { id: "outcome", "aria-live": "polite" });
let sent; // This is the latest try since the editor was opened.
let draft; // A form that has been typed in is kept, since a stray tap or a lost connection closes the dialog.

const deckNow = () => JSON.stringify([view.game, view.form.own_deck]);
const stacked = (title, box) => element("label", { className: "stacked" }, element("span", {}, title), box);
const tick = (box, title) => element("label", { className: "tick" }, box, title);

function submit(change, title) {
  const details = { change, save_as: title || undefined };
  sent = { title, tooLong: isTooLong("choosedeck", details) };
  if (sent.tooLong) {
    drawOutcome();
  } else {
    send("choosedeck", details);
    redraw(outcome, null, () => []);
    setTimeout(drawOutcome, REPLY_MS);
  }
  $("close").focus(); // A phone's keyboard would cover the outcome.
  $("sheet-body").scrollTop = 0;
}

function deckForm(deck) {
  const cards = element("textarea", {
    rows: 6, defaultValue: deck.cards, placeholder: "cat, dog, rabbit (bunny), ice cream", spellcheck: false, autocapitalize: "off",
  });
  const [two, four] = [2, 4].map((each) => element("input", { type: "radio", name: "each", checked: deck.each === each }));
  const others = element("input", { type: "checkbox", checked: deck.open && deck.cards !== "" });
  const size = numberBox(deck.size, SIZES);
  const line = (text, placeholder) => textBox({ defaultValue: text, placeholder, maxLength: MAX_LINE });
  const [question, yes, no] = [line(deck.question, "Do you like ...?"), line(deck.yes, "Yes, I do"), line(deck.no, "No, I don’t")];
  const title = textBox({ defaultValue: deck.title, placeholder: "Week 3", maxLength: MAX_TITLE });
  const [othersRow, sizeRow] = [tick(others, "There may be other cards too"), row("How many cards in all, if you know", size)];
  const each = () => (two.checked ? 2 : 4);

  const arrange = () => {
    const listed = cards.value.trim() !== "";
    othersRow.hidden = !(deck.open && listed);
    sizeRow.hidden = size.disabled = listed && !others.checked;
    // A size that came with a list follows the number of each, and says nothing about any other list.
    if (deck.cards && deck.size && !isDraft(size)) size.value = size.defaultValue = isDraft(cards) ? "" : (deck.size / deck.each) * each();
  };
  const oninput = ({ currentTarget: form }) => {
    draft = { form, of: deckNow() };
    arrange();
  };
  const onsubmit = (event) => {
    event.preventDefault();
    submit({
      cards: cards.value, each: each(), open: others.checked, size: size.value && !size.disabled ? size.valueAsNumber : undefined,
      question: question.value.trim(), yes: yes.value.trim(), no: no.value.trim(),
    }, title.value.trim());
  };
  arrange();
  return element("form", { className: "fields deck", oninput, onsubmit },
    stacked("Type or paste the cards", cards),
    note("Other names go in brackets. Leave it empty, and the cards are learnt as you play."),
    element("div", { className: "each", role: "radiogroup", "aria-label": "How many of each card" }, tick(two, "Two of each"), tick(four, "Four of each")),
    othersRow,
    sizeRow,
    stacked("Your own question, if you have one", question),
    element("details", { open: Boolean(deck.yes || deck.no) }, element("summary", {}, "Its answers"), row("Yes", yes), row("No", no)),
    stacked("A name to save it under, if you like", title),
    element("button", { className: "main" }, "Use these cards"));
}

function found({ own_deck: deck, decks, deck: chosen }) {
  if (!deck.cards && !deck.open) return [element("h3", {}, "These are playing cards."), note(decks.find(({ name }) => name === chosen).about)];
  const cards = deck.cards.split("\n").filter(Boolean);
  const size = deck.open ? deck.size : cards.length * deck.each;
  const kinds = cards.length ? counted(cards.length, ["kind of card", "kinds of card"]) : "No list";
  return [
    element("h3", {}, `${kinds}, ${deck.each} of each${size ? `, ${size} in all` : ""}`),
    cards.length > 0 && element("ul", { "aria-label": "The cards that were found", tabIndex: 0 }, ...cards.map((card) => element("li", {}, card))),
    deck.open && note(`${cards.length ? "Any other card" : "Each card"} is learnt when it is asked for.`),
    deck.question && note(`The question is: ${deck.question}`),
  ];
}

// The dialog covers the top of the page, so it repeats whatever the referee says or asks about the deck.
export function drawOutcome() {
  if (!sent || !view.form) return;
  const { form, prompt, question, said, subtitle } = view;
  const problem = sent.tooLong ? TOO_LONG : form.deck_problem;
  // A subtitle soon goes, but a warning must stay until it has been read.
  if (subtitle && !problem && said !== sent.said) Object.assign(sent, { said, warning: said.replace(question?.text ?? "", "") });
  const unsaved = sent.title && sent.title !== form.own_deck.title && !prompt && "They are not saved under that name.";
  const warn = (text) => text && element("p", { className: "warning" }, text);
  redraw(outcome, [problem, form.own_deck, prompt, sent.warning, unsaved], () => (problem ? warn(problem) : [
    ...found(form),
    warn([unsaved, sent.warning].filter(Boolean).join(" ")),
    warn(prompt?.text),
    group("options", prompt ? answers(prompt) : [action("Done", () => {}, { className: "main" })]),
  ]));
  fitText();
}

export function ownCards() {
  const form = draft?.of === deckNow() ? draft.form : deckForm(view.form.own_deck);
  sent = undefined;
  redraw(outcome, null, () => []);
  open("Your own cards", () => [outcome, form]);
  $("close").focus(); // A phone's keyboard would cover most of the form before it was read.
}
