// A tile for each player.

import { $, button, counted, creature, element, redraw } from "./parts.js";
import { isForGrownUps } from "./referee.js";
import { fixPlayer, setButtons } from "./repairs.js";

const FINGER = 44; // A set can be tapped only if this many pixels of it show, across and down.

function facts(player, shown) {
  const count = player.sets.length;
  const hedge = player.guesses.length ? "probably " : player.at_least && count ? "at least " : "";
  return [
    shown.set_size > 0 && `${hedge}${counted(count, shown.set_noun)}`,
    player.sips !== null && counted(player.sips, shown.sip_noun),
    !player.drinking && isForGrownUps(shown) && "on water",
    player.finished_drinks > 0 && `${player.finished_drinks} finished`,
    { out: "out of cards", left: "has left" }[player.status],
  ].filter(Boolean).map((fact) => element("span", {}, `${fact} `));
}

function tile(player, seat, shown) {
  const label = element("span", { className: "name fit" }, player.name);
  const perhaps = player.at_least && element("span", { className: "card perhaps", "aria-hidden": true }, "+");
  const item = element("li", { className: `seat-${seat} ${player.status}` },
    element("div", { className: player.praise ? "tile praised" : "tile" },
      creature(seat),
      button(label, () => fixPlayer(seat), { className: "player", "aria-haspopup": "dialog" }),
      element("span", { className: "facts fit" }, ...facts(player, shown)),
      element("span", { className: "cards" }, ...setButtons(seat, shown), perhaps),
      player.praise && element("span", { className: "praise fit" }, player.praise),
      player.drinks_now && element("strong", { className: "drinks-now fit" }, player.drinks_now)));
  item.classList.toggle("asked", seat === shown.asked);
  if (seat === shown.turn || player.winner) item.setAttribute("aria-current", "true");
  return item;
}

export function drawTiles(shown) {
  const { players, turn, asked, set_size: setSize, preset } = shown;
  $("players").classList.toggle("few", players.length < 4);
  $("players").classList.toggle("crowded", players.length > 5);
  $("players").style.setProperty("--count", players.length);
  $("players").style.setProperty("--half", Math.ceil(players.length / 2));
  $("players").classList.toggle("setless", !setSize);
  redraw($("players"), [players, turn, asked, setSize, preset, shown.cards], () => players.map((player, seat) => tile(player, seat, shown)));
}

// When the cards are too small or overlap too much to tap, a tap goes through to the tile, whose dialog lays the sets out.
export function closeTightFans() {
  for (const fan of document.querySelectorAll(".cards")) {
    fan.inert = [...fan.querySelectorAll(".set")].some((set) => Math.min(set.offsetWidth, set.offsetHeight) < FINGER);
  }
}
