// Draws cards so that a child who cannot read can match them to the cards in their hand.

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

const sprite = (file, name, x, y, size) =>
  shape("use", { href: `${file}.svg#${name}`, transform: `translate(${x - size / 2} ${y - size / 2}) scale(${size / 100})` });
const lettering = (text, x, y, size) => shape("text", { x, y, "font-size": size }, text);
const isPlayingCard = (rank) => /^(\d+|[AJQK])$/.test(rank);

function face(rank) {
  const inset = rank === "10" ? 21 : 15;
  const middle = PIPS[rank]?.map(([x, y], index) => sprite("cards", SUITS[index % SUITS.length], x, y, 17))
    ?? [sprite("cards", COURT[rank] ?? "heart", 50, 50, 44), lettering(rank, 50, 112, 50)];
  return [lettering(rank, inset, 26, 26), ...middle, PIPS[rank] && lettering(rank, 100 - inset, 133, 26)];
}

function drawing(rank, deck) {
  if (deck.every((card) => CSS.supports("color", card.rank))) return shape("circle", { cx: 50, cy: 58, r: 38, fill: rank, stroke: "#06203a" });
  const { emoji } = deck.find((card) => card.rank === rank) ?? {};
  if (emoji) return shape("g", { class: "emoji" }, lettering(emoji, 50, 82, 68));
  if ([...CREATURES, "seahorse"].includes(rank)) return sprite("creatures", rank, 50, 58, 84);
  return lettering(rank[0].toUpperCase(), 50, 84, 72);
}

export function largeCard(rank, deck) {
  const name = () => lettering(rank, 50, 125, Math.min(19, 140 / rank.length));
  return shape("svg", { class: "large-card", viewBox: "0 0 100 140", "aria-hidden": true },
    shape("rect", { width: 100, height: 140, rx: 9, fill: "#fffdf6" }),
    ...(isPlayingCard(rank) ? face(rank) : [drawing(rank, deck), name()]));
}

// `rank` is null for a set whose rank was never heard, and the card then shows a question mark.
export function smallCard(rank, deck) {
  const picture = rank && !isPlayingCard(rank) && shape("svg", { viewBox: "4 12 92 92" }, drawing(rank, deck));
  return element("span", { className: "card", "aria-hidden": true }, picture || (rank ?? "?"));
}
