// Draws cards so that a child who cannot read can match them to the cards in their hand.

import { lettering, widthOf, wrapped } from "./lettering.js";
import { CREATURES, element, shape } from "./parts.js";

// A card's pips mix all four suits, because the suit does not matter in Go Fish.
const SUITS = ["heart", "spade", "diamond", "club"];
const COURT = { J: "cap", Q: "tiara", K: "crown" };
const pairsAt = (...rows) => rows.flatMap((y) => [[32, y], [68, y]]);
const middlesAt = (...rows) => rows.map((y) => [50, y]);
const PIPS = {
  2: middlesAt(42, 98),
  3: middlesAt(38, 70, 102),
  4: pairsAt(44, 96),
  5: [...pairsAt(42, 98), ...middlesAt(70)],
  6: pairsAt(42, 70, 98),
  7: [...pairsAt(40, 74, 102), ...middlesAt(57)],
  8: [...pairsAt(38, 70, 102), ...middlesAt(54, 86)],
  9: [...pairsAt(39, 60, 81, 102), ...middlesAt(70)],
  10: [...pairsAt(39, 60, 81, 102), ...middlesAt(49, 91)],
};
const COLOURS = { fewest: 3, share: 0.75 }; // With fewer colours than this in a deck, "orange" is a fruit.
const CRAYONS = { brown: "saddlebrown" }; // CSS has a colour of each of these names, but a child would call it something else.
const SMALL = { narrowest: 68, widest: 190, height: 90, margin: 7, size: 34 }; // A laid set's card has these measures.

const sprite = (file, name, x, y, size) =>
  shape("use", { href: `${file}.svg#${name}`, transform: `translate(${x - size / 2} ${y - size / 2}) scale(${size / 100})` });

function face(rank) {
  const inset = rank === "10" ? 21 : 15;
  const middle = PIPS[rank]?.map(([x, y], index) => sprite("cards", SUITS[index % SUITS.length], x, y, 17))
    ?? [sprite("cards", COURT[rank] ?? "heart", 50, 50, 44), lettering(rank, 50, 112, 50)];
  return [lettering(rank, inset, 26, 26), ...middle, PIPS[rank] && lettering(rank, 100 - inset, 133, 26)];
}

// A new card of an open deck is asked for before it is listed.
export const cardOf = (rank, shown) => shown.cards.find((card) => card.rank === rank) ?? { rank, name: rank, written: rank, in_play: true };

const colourOf = (card) => CRAYONS[card.rank] ?? card.rank.replaceAll(" ", "");
const isColour = (card) => CSS.supports("color", colourOf(card));

// Returns nothing for a card that has no picture.
function drawing(card, { cards }) {
  if (isColour(card) && cards.filter(isColour).length >= Math.max(COLOURS.fewest, COLOURS.share * cards.length)) {
    return shape("circle", { cx: 50, cy: 58, r: 38, fill: colourOf(card), stroke: "#06203a" });
  }
  if (card.emoji) return shape("g", { class: "emoji" }, lettering(card.emoji, 50, 82, 68));
  // A deck with no emoji at all may be of words to read, which a drawing would give away.
  const drawn = cards.some((each) => each.emoji) && [...CREATURES, "seahorse"].includes(card.rank);
  return drawn && sprite("creatures", card.rank, 50, 58, 84);
}

export function picture(card, shown) {
  const drawn = !shown.playing_cards && drawing(card, shown);
  return drawn && shape("svg", { viewBox: "4 12 92 92", "aria-hidden": true }, drawn);
}

function ownFace(card, shown) {
  const drawn = drawing(card, shown);
  const space = drawn ? { y: 119, height: 36, largest: 19, smallest: 10 } : { y: 70, height: 128, largest: 84, smallest: 11 };
  return [drawn, ...wrapped(card.written, { x: 50, width: 90, ...space })];
}

export function largeCard(rank, shown) {
  return shape("svg", { class: "large-card", viewBox: "0 0 100 140", "aria-hidden": true },
    shape("rect", { width: 100, height: 140, rx: 9, fill: "#fffdf6" }),
    ...(shown.playing_cards ? face(rank) : ownFace(cardOf(rank, shown), shown)));
}

const isWritten = (rank, shown) => rank !== null && !shown.playing_cards && !drawing(cardOf(rank, shown), shown);

// A player's sets are all as wide as the widest, so that none sticks out from under the next when they overlap.
export function smallWidth(ranks, shown) {
  const widths = ranks.filter((rank) => isWritten(rank, shown)).map((rank) => widthOf(cardOf(rank, shown).written, SMALL.size) + 2 * SMALL.margin);
  return Math.min(SMALL.widest, Math.ceil(Math.max(SMALL.narrowest, ...widths)));
}

function smallFace(rank, shown, width) {
  if (rank === null) return "?"; // The set's rank was never heard.
  const card = cardOf(rank, shown);
  if (!isWritten(rank, shown)) return picture(card, shown) || card.written;
  // Wide cards soon overlap, so their words begin at the edge that still shows.
  const [wide, { height, margin }] = [width > SMALL.narrowest, SMALL];
  const space = { x: wide ? margin : width / 2, y: height / 2, width: width - 2 * margin, height: height - margin, largest: 44, smallest: 20 };
  return shape("svg", { class: wide ? "wide" : "", viewBox: `0 0 ${width} ${height}` }, ...wrapped(card.written, space));
}

export const smallCard = (rank, shown, width) => element("span", { className: "card", "aria-hidden": true }, smallFace(rank, shown, width));
