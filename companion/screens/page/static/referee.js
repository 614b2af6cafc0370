// The referee as the rest of the page knows it: its latest view, and a way to send it commands.

import { deliver, keepLinked } from "./link.js";

const TOUCH_MS = 10_000; // The page reports that it is being touched at most this often.
// The referee waits this long after a touch, so a more recent touch is reported again on reconnecting.
const HOLD_MS = 60_000;
const MAX_MESSAGE = 16_384; // The referee hangs up on a message of this many bytes.
const DOUBLE_TAP = { ms: 400, px: 40 };

export let view;
let touchedAt = -Infinity;
let lastTap;

export const isForGrownUps = (shown) => shown.counts_sips || shown.presets.some((each) => each.name === shown.preset && each.grown_up);

const encoded = (command, details) => JSON.stringify({ command, ...details });
export const isTooLong = (command, details) => new Blob([encoded(command, details)]).size >= MAX_MESSAGE;

export const send = (command, details = {}) => deliver(encoded(command, details));
export const play = ({ type, ...details }) => send(type, details);

export function connect(draw, lost) {
  const show = (latest) => {
    view = latest;
    draw();
  };
  const regained = () => { if (performance.now() - touchedAt < HOLD_MS) send("touch"); };
  keepLinked({ show, lost, regained });
}

function touched() {
  if (performance.now() - touchedAt < TOUCH_MS) return;
  touchedAt = performance.now();
  send("touch");
}

// The second tap of a double tap would land on whatever button the first tap brought up.
function ignoreDoubleTap(event) {
  // Keyboard clicks, and controls that are meant to be tapped repeatedly, are let through.
  if (!event.detail || event.target.closest("label, input, .repeats")) return;
  const near = lastTap && Math.hypot(event.x - lastTap.x, event.y - lastTap.y) < DOUBLE_TAP.px;
  if (near && event.timeStamp - lastTap.timeStamp < DOUBLE_TAP.ms) {
    event.stopPropagation();
    event.preventDefault();
  } else {
    lastTap = event;
  }
}

for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, touched, true);
addEventListener("click", ignoreDoubleTap, true);
