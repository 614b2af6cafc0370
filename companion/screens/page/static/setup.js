// The set-up form.
// It shows the referee's plan and sends back each change, so that all screens and the voice stay in step.

import { drawOutcome, ownCards } from "./deck.js";
import { $, creature, element, redraw, write } from "./parts.js";
import { isForGrownUps, send, view } from "./referee.js";
import { pickPlayer } from "./sheet.js";
import { changeName, isDraft, MAX_NAME, ownRules } from "./terms.js";

const MAX_PLAYERS = 10;
const FIRST_BOXES = 4;
const [OWN_DECK, LAST_DECK] = ["+own", "+last"];
let known; // These are the plan's names as they were last drawn.
let onTheirWay = []; // This page has sent these lists of names, and they have yet to come back in a view.

const boxes = () => [...$("names").querySelectorAll("[type=text]")];
const typed = () => boxes().map((box) => box.value.trim()).filter(Boolean);
const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

function sendNames() {
  if (!boxes().some(isDraft)) return;
  for (const box of boxes()) box.defaultValue = box.value;
  onTheirWay.push(typed());
  send("seating", { names: typed() });
}

function nameRow(number) {
  const box = element("input", {
    type: "text", maxLength: MAX_NAME, placeholder: "Name", autocomplete: "off", enterKeyHint: "next", "aria-label": `Player ${number + 1}`,
    oninput: addBoxes,
    onchange: sendNames,
    onkeydown: (event) => { if (event.key === "Enter" && !event.isComposing) next(event, box); },
  });
  return element("div", {}, creature(number), box);
}

// Adds name boxes so that one is always spare. No box is ever removed, because the form would jump.
function addBoxes() {
  const filled = boxes().findLastIndex((box) => box.value) + 1;
  while (boxes().length < Math.min(MAX_PLAYERS, Math.max(FIRST_BOXES, filled + 1, view.players.length + 2))) $("names").append(nameRow(boxes().length));
}

function next(event, box) {
  event.preventDefault();
  sendNames();
  const later = boxes()[boxes().indexOf(box) + 1];
  if (later && (box.value || later.value)) later.focus();
}

// A name that is being typed keeps its box, and the plan's names go around it.
function fillNames(names) {
  const draft = boxes().find(isDraft);
  const rest = [...names];
  if (draft && rest.includes(draft.defaultValue)) rest.splice(rest.indexOf(draft.defaultValue), 1);
  for (const box of boxes().filter((each) => each !== draft)) box.value = box.defaultValue = rest.shift() ?? "";
}

function drawNames() {
  const names = view.players.map((player) => player.name);
  const kept = boxes().map((box) => box.defaultValue.trim()).filter(Boolean);
  addBoxes();
  // The view may only be echoing a list that this page sent earlier, and must not empty a box that was filled since.
  const own = onTheirWay.findIndex((sent) => same(sent, names));
  if (own >= 0) onTheirWay = onTheirWay.slice(own + 1);
  else if (!same(names, known) && !same(names, kept)) fillNames(names);
  known = names;
}

// The switches are scrolled into view when a drinking game is chosen, so that nobody overlooks them.
function drawWater(formIsNew) {
  const [part, wasHidden] = [$("water").parentElement, $("water").parentElement.hidden];
  const names = view.players.map((player) => player.name);
  redraw($("water"), names, () => names.map((name, player) => {
    const water = element("input", { type: "checkbox", role: "switch", "aria-label": `Not drinking: ${name}`, oninput: () => send("dry", { player, dry: water.checked }) });
    return element("label", {}, water, creature(player), name);
  }));
  $("water").querySelectorAll("input").forEach((water, seat) => { water.checked = view.players[seat]?.drinking === false; });
  part.hidden = !(isForGrownUps(view) && names.length);
  if (wasHidden && !part.hidden && !formIsNew && !boxes().includes(document.activeElement)) part.scrollIntoView({ block: "nearest" });
}

const chooseGame = (game) => send("choose", { game });

// The table's own deck is on offer only while it is the chosen one.
function chooseDeck(name) {
  if (name !== OWN_DECK) send("choosedeck", name === LAST_DECK ? { as_last_time: true } : { change: { cards: name } });
}

function drawChoices(id, type, offers, chosen, choose) {
  const fixed = (offer) => type === "checkbox" && view.form.automatic.includes(offer.name);
  redraw($(id), offers, () => offers.map((offer) => {
    const input = element("input", { type, name: id.replace("more-", ""), onchange: () => choose(offer.name, input.checked) });
    return element("label", {}, input, element("span", {}, element("b", {}, offer.title), element("small", {}, offer.about)));
  }));
  $(id).querySelectorAll("input").forEach((input, index) => {
    input.disabled = fixed(offers[index]);
    input.checked = input.disabled || chosen.includes(offers[index].name);
  });
  $(id).closest("fieldset, details").hidden = !offers.length;
}

export function drawSetup() {
  const { form, preset, presets } = view;
  const formIsNew = !known;
  if (formIsNew) $("setup").scrollTop = 0;
  const fitting = (offers) => offers.filter((offer) => offer.presets.includes(preset));
  $("last-table").hidden = !form.last_table;
  write($("last-table"), `Like last time — ${form.last_table}`);
  $("back").classList.toggle("unseen", !form.can_go_back);
  $("grown-ups").open ||= isForGrownUps(view);
  $("pronounce").disabled = !view.players.length;
  drawNames();
  drawChoices("presets", "radio", presets.filter((offer) => !offer.grown_up), [preset], chooseGame);
  drawChoices("more-presets", "radio", presets.filter((offer) => offer.grown_up), [preset], chooseGame);
  drawChoices("decks", "radio", fitting(form.decks), [form.deck], chooseDeck);
  drawChoices("house-rules", "checkbox", fitting(view.house_rules), view.house, (rule, wanted) => send("choose", { rule, wanted }));
  drawWater(formIsNew);
  drawOutcome();
}

export function clearSetup() {
  known = undefined;
  onTheirWay = [];
  $("grown-ups").open = false;
  $("names").replaceChildren();
}

$("setup").onsubmit = (event) => event.preventDefault();
$("last-table").onclick = () => send("last-table");
$("own-cards").onclick = ownCards;
$("own-rules").onclick = ownRules;
$("pronounce").onclick = async () => changeName(await pickPlayer("Whose name?"));
$("back").onclick = () => send("back");
$("deal").onclick = () => {
  sendNames();
  send("start");
};
