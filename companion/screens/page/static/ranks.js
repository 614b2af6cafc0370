// The dialog in which a card is picked, or a new one is typed in.

import { cardOf, largeCard, picture } from "./cards.js";
import { button, capitalised, element } from "./parts.js";
import { view } from "./referee.js";
import { action, close, group, open } from "./sheet.js";

const MOST_KINDS = 52;
const MAX_CARD = 30;
const AT_A_GLANCE = 16; // With more cards than this, one is found sooner in alphabetical order.
const UNDER_A_PICTURE = 12; // A name of more characters than this would be too small to read under its picture.
const PICTURE = 3; // A picture beside a name takes the room of this many letters.

function cardsOnOffer() {
  const cards = [...new Set([...view.cards.map((card) => card.rank), view.card])].filter(Boolean).map((rank) => cardOf(rank, view));
  return cards.length > AT_A_GLANCE ? cards.sort((one, other) => one.written.localeCompare(other.written, "en", { numeric: true })) : cards;
}

// Words are easier to read on wide strips than on upright cards, and more of them fit on a phone.
function cardButtons(cards, choose, allowed) {
  const pictured = cards.filter((card) => picture(card, view)).length;
  const longest = Math.max(...cards.map((card) => card.written.length));
  const upright = view.playing_cards || (pictured > cards.length / 2 && longest <= UNDER_A_PICTURE);
  const face = (card) => (upright ? largeCard(card.rank, view) : [picture(card, view), card.written]);
  const buttons = group(upright ? "ranks" : "strips", cards.map((card) =>
    action(face(card), () => choose(card.rank), { className: "", disabled: !allowed(card), "aria-label": capitalised(card.name) })));
  buttons.style.setProperty("--letters", longest + (pictured && PICTURE));
  return buttons;
}

function typeCard(title, choose) {
  const name = element("input", {
    required: true, pattern: ".*\\S.*", maxLength: MAX_CARD, autocomplete: "off", autocapitalize: "off", placeholder: "Name of the card", "aria-label": "Name of the card",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    close();
    const typed = name.value.trim();
    choose(view.cards.find((card) => card.rank === typed.toLowerCase())?.rank ?? typed);
  };
  open(title, () => element("form", { className: "options", onsubmit }, name, element("button", { className: "main" }, "OK")));
}

// Every card keeps its place, whether or not it is still in play.
export function pickRank(title, allowed = (card) => card.in_play) {
  const cards = cardsOnOffer();
  return new Promise((choose) => {
    const another = () => typeCard(title, choose);
    if (!cards.length) another();
    else open(title, () => [view.open_deck && view.cards.length < MOST_KINDS && button("Another card", another), cardButtons(cards, choose, allowed)]);
  });
}
