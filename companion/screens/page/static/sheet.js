// The page's only dialog (the "sheet"), and the questions that the page asks in it.
// If the user closes the dialog, the question's promise never resolves.

import { $, button, creature, element, fitText, redraw, write } from "./parts.js";
import { view } from "./referee.js";

let content;
let opened = 0;

export const close = () => $("sheet").close();

// `shown` returns the data that the content depends on, so that the dialog is redrawn when that data changes.
export function open(title, build, shown = () => null) {
  content = { build, shown, number: ++opened };
  write($("sheet-title"), title);
  if (!$("sheet").open) $("sheet").showModal();
  drawSheet();
  $("sheet-body").scrollTop = 0;
  ($("sheet-body").querySelector("input, button:enabled") ?? $("close")).focus({ preventScroll: true });
  fitText();
}

export function drawSheet() {
  if ($("sheet").open) redraw($("sheet-body"), [content.number, content.shown()], content.build);
}

export const group = (className, buttons) => element("div", { className }, ...buttons);

// Makes a button that closes the dialog before it acts.
export const action = (label, act, properties) => button(label, () => { close(); act(); }, properties);

// Each option is a label, a value, and any properties of its button.
export function pick(title, options, layout = "options") {
  return new Promise((resolve) => {
    open(title, () => group(layout, options.map(([label, value, more]) => action(label, () => resolve(value), more))));
  });
}

export function pickPlayer(title, { except, nobody, drinkers } = {}) {
  const present = view.players.flatMap((player, seat) =>
    (player.status === "left" || seat === except || (drinkers && !player.drinking) ? [] : [[[creature(seat), player.name], seat]]));
  if (present.length === 1 && !nobody) return present[0][1];
  return pick(title, nobody ? [...present, ["Nobody", null]] : present);
}

export function askFirst(warning, yes) {
  return new Promise((resolve) => {
    open("Are you sure?", () => [element("p", {}, warning), group("options", [button("No", close), action(yes, resolve)])]);
  });
}

$("close").onclick = close;
// A click on the backdrop closes the dialog.
$("sheet").onclick = (event) => { if (event.target === $("sheet")) close(); };
