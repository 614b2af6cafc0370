// Small DOM builders. Text is always inserted as text nodes, so a name cannot become markup.

import { mustWait } from "./press.js";

export const CREATURES = ["fish", "whale", "turtle", "octopus", "starfish", "crab", "jellyfish", "snail", "puffer", "shark"];
const SMALLEST = 10; // Text shrinks to fit its box until it is about this many pixels high.
const drawn = new WeakMap();

export const $ = (id) => document.getElementById(id);
export const counted = (count, [one, many]) => `${count} ${count === 1 ? one : many}`;
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) made.setAttribute(name, value);
    else made[name] = value;
  }
  made.append(...children.filter(Boolean));
  return made;
}

export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children.filter(Boolean));
  return made;
}

export const button = (label, onclick, properties = {}) =>
  element("button", { type: "button", className: "fit", onclick, ...properties }, ...[label].flat());

export const creature = (seat) =>
  shape("svg", { class: `creature seat-${seat}`, viewBox: "0 0 100 100", "aria-hidden": true },
    shape("use", { href: `creatures.svg#${CREATURES[seat]}` }));

export const sign = (name) => shape("svg", { class: "sign", viewBox: "0 0 100 100", "aria-hidden": true }, shape("use", { href: `signs.svg#${name}` }));

// Redraws a part only when `shown` has changed, so that taps, focus and screen readers are not disturbed.
export function redraw(part, shown, children) {
  const key = JSON.stringify(shown);
  if (drawn.get(part) === key) return;
  const fresh = [children()].flat().filter(Boolean);
  if (mustWait(part, fresh)) return;
  drawn.set(part, key);
  const controls = () => [...part.querySelectorAll("button, input")];
  const focused = controls().indexOf(document.activeElement);
  part.replaceChildren(...fresh);
  controls()[focused]?.focus({ preventScroll: true });
}

export const write = (part, text) => redraw(part, text, () => text);

// Shrinks text to fit its box, and breaks a word only when no size fits.
// Boxes are fitted in reverse order, so that a headline takes the room that its caption leaves.
export function fitText() {
  const boxes = [...document.querySelectorAll(".fit")].reverse();
  for (const box of boxes) {
    box.classList.remove("broken");
    box.style.setProperty("--fit", 1);
  }
  for (const box of boxes) {
    const overflows = () => box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight + 1;
    const canShrink = () => parseFloat(getComputedStyle(box).fontSize) > SMALLEST;
    for (let size = 0.9; overflows() && canShrink(); size *= 0.9) box.style.setProperty("--fit", size);
    if (overflows()) box.classList.add("broken");
  }
}

export function scatter(count) {
  return Array.from({ length: count }, (_, index) => {
    const speck = element("i", { className: `seat-${index % 7}` });
    for (const name of ["--x", "--size", "--when"]) speck.style.setProperty(name, Math.random());
    return speck;
  });
}
