// The set-up form.

import { $, creature, element } from "./parts.js";

const MAX_PLAYERS = 10;
const MAX_NAME = 40;
let offers;

const ticked = (name) => [...$("setup").querySelectorAll(`[name=${name}]:checked`)].map((input) => input.value);

function addName(name = "") {
  const seat = $("names").children.length;
  const input = element("input", { value: name, maxLength: MAX_NAME, placeholder: "Name", autocomplete: "off" });
  input.setAttribute("aria-label", `Player ${seat + 1}`);
  $("names").append(element("div", {}, creature(seat), input));
  $("add-player").hidden = seat + 1 === MAX_PLAYERS;
  return input;
}

function choice(type, group, offer, checked) {
  const input = element("input", { type, name: group, value: offer.name, checked });
  const words = element("span", {}, element("b", {}, offer.title), element("small", {}, offer.about));
  return element("label", {}, input, words);
}

function showHouseRules(chosen) {
  const fitting = offers.house_rules.filter((offer) => offer.presets.includes(ticked("preset")[0]));
  $("house-rules").replaceChildren(...fitting.map((offer) => choice("checkbox", "house", offer, chosen.includes(offer.name))));
  $("house").hidden = !fitting.length;
}

export function fillSetup(view) {
  offers = view;
  $("names").replaceChildren();
  view.players.forEach((player) => addName(player.name));
  while ($("names").children.length < 3 && view.players.length < 2) addName();
  for (const [id, grownUp] of [["presets", false], ["more-presets", true]]) {
    const presets = view.presets.filter((offer) => offer.grown_up === grownUp);
    $(id).replaceChildren(...presets.map((offer) => choice("radio", "preset", offer, offer.name === view.preset)));
  }
  $("more").open = Boolean($("more").querySelector(":checked"));
  showHouseRules(view.house);
}

export function watchSetup(deal) {
  $("add-player").onclick = () => addName().focus();
  $("setup").onchange = (event) => event.target.name === "preset" && showHouseRules(ticked("house"));
  $("setup").onsubmit = (event) => {
    event.preventDefault();
    const names = [...$("names").querySelectorAll("input")].map((input) => input.value.trim()).filter(Boolean);
    deal({ names, preset: ticked("preset")[0], house: ticked("house") });
  };
}
