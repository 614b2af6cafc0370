// The forms for what a table settles for itself: its deal, its prices, its limits, and how a name is spelled and said.
// Nothing is sent until Save. A limit that was stepped up through 1 would put every drinker on water on the way.

import { $, element } from "./parts.js";
import { send, view } from "./referee.js";
import { close, open } from "./sheet.js";

export const MAX_NAME = 40;
const DEALS = { min: 1, max: 13, required: true };
const PRICES = { min: 0, max: 20, required: true };
const LIMITS = { min: 1, max: 99, placeholder: "None" };

export const isDraft = (box) => box.value !== box.defaultValue;
const countIn = (box) => (box.value ? box.valueAsNumber : null);
export const note = (text) => element("small", {}, text);
export const row = (title, box) => element("label", {}, element("span", {}, title), box);
export const textBox = (properties) => element("input", { type: "text", maxLength: MAX_NAME, autocomplete: "off", ...properties });

// The number is selected when its box is tapped, so that typing replaces it.
export const numberBox = (count, range) =>
  element("input", { type: "number", inputMode: "numeric", defaultValue: count ?? "", onfocus: (event) => event.target.select(), ...range });

function form(rows, save) {
  const onsubmit = (event) => {
    event.preventDefault();
    close();
    save();
  };
  return element("form", { className: "fields", onsubmit }, ...rows, element("button", { className: "main" }, "Save"));
}

function rulesForm() {
  const { terms } = view;
  if (!terms) return element("p", {}, view.form?.problem);
  const [deal, limit] = [numberBox(terms.deal, DEALS), numberBox(terms.limit, LIMITS)];
  const prices = new Map(terms.prices.map(({ of, sips }) => [of, numberBox(sips, PRICES)]));
  const propose = (what, box) => send("propose", { what, count: countIn(box) });
  const drinks = [
    note("How much to drink"),
    ...terms.prices.map(({ of, title }) => row(title, prices.get(of))),
    row("Everyone’s limit", limit),
  ];
  return form([row("Cards dealt to each", deal), ...(terms.has_drinks ? drinks : [])], () => {
    // A new price for a card or a set moves the court's price too, so that is sent after it, as the form shows it.
    for (const [of, box] of prices) if (isDraft(box) || isDraft(prices.get(of.replace("court_", "")))) propose(of, box);
    if (isDraft(limit)) propose("limit", limit);
    if (isDraft(deal)) propose("deal", deal); // The deck may be too small. The deal goes last, so that a refusal stays on show.
  });
}

export function ownRules() {
  open("Our own rules", rulesForm, () => view.terms);
  $("close").focus(); // A phone's keyboard would cover most of the form before it was read.
}

export function setLimit(player) {
  const { name, limit } = view.players[player];
  const box = numberBox(limit, LIMITS);
  const rows = [row("Limit", box), note("At the limit, they go on water. Leave it empty for no limit.")];
  open(`${name}’s limit`, () => form(rows, () => isDraft(box) && send("propose", { what: "limit", count: countIn(box), player })));
}

// During set-up, a name is changed in its own box, so this asks only how it is said.
export function changeName(player) {
  const { name, said_as: saidAs } = view.players[player];
  const [spelled, said] = [textBox({ defaultValue: name, required: true }), textBox({ defaultValue: saidAs })];
  const rows = [!view.form && row("Name", spelled), row("Said as", said), note("Spell it as it sounds, like Shivawn for Siobhan.")];
  open(`${name}’s name`, () => form(rows, () => {
    if (isDraft(spelled)) send("rename", { player, word: spelled.value });
    if (isDraft(said)) send("pronounce", { player, word: said.value.trim() || spelled.value });
  }));
}
