// The line to the referee: its view comes in, and commands go out.

const RETRY_MS = 1000;
const TOUCH_MS = 10_000; // between reports that a hand is on the page
const HOLD_MS = 60_000; // for which the referee waits for it
const DOUBLE_TAP = { ms: 400, px: 40 };
const LOST = "Looking for the referee…";
const LOST_SHARED = `${LOST} If gofish was started again, scan its new code.`;
const ENDED = "Scan the code again. This link ended when gofish was restarted.";

export const shared = location.pathname !== "/";
export let view;
let socket;
let touchedAt = -Infinity;
let lastTap;

export const isForGrownUps = (shown) => Boolean(shown.sip_word) || shown.presets.some((each) => each.name === shown.preset && each.grown_up);

export function send(command, details = {}) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ command, ...details }));
}

export const play = ({ type, ...details }) => send(type, details);

export function connect(draw, complain) {
  socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
  socket.onopen = () => { if (performance.now() - touchedAt < HOLD_MS) send("touch"); };
  socket.onmessage = (event) => {
    const message = JSON.parse(event.data);
    if (message.error) return console.error(message.error);
    view = message;
    draw();
  };
  socket.onclose = async () => {
    const reply = await fetch(".", { signal: AbortSignal.timeout?.(RETRY_MS) }).catch(() => null);
    if (reply?.status === 404) return complain(ENDED);
    complain(shared ? LOST_SHARED : LOST);
    setTimeout(connect, RETRY_MS, draw, complain);
  };
}

function touched() {
  if (performance.now() - touchedAt < TOUCH_MS) return;
  touchedAt = performance.now();
  send("touch");
}

// The second tap would land on whatever the first one put there.
function ignoreDoubleTap(event) {
  if (!event.detail || event.target.closest("label, input, .repeats")) return; // a key, or meant twice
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
