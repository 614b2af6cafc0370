// The connection to the referee, which receives views and sends commands.

const RETRY_MS = 1000;
const SILENCE_MS = 4000; // The referee sends a heartbeat every second, so this much silence means a dead connection.
const TOUCH_MS = 10_000; // The page reports that it is being touched at most this often.
// The referee waits this long after a touch, so a more recent touch is reported again on reconnecting.
const HOLD_MS = 60_000;
const MAX_MESSAGE = 16_384; // The referee hangs up on a message of this many bytes.
const DOUBLE_TAP = { ms: 400, px: 40 };
const HERE = ["127.0.0.1", "localhost"].includes(location.hostname); // The page is on the referee's own computer.
const LOST = `Looking for the referee…${HERE ? "" : " Check the Wi-Fi. If gofish was started again, scan its new code."}`;
const ENDED = HERE
  ? "Open the page again. This link has ended, and gofish shows the new one in its terminal."
  : "Scan the code again. This link ended when gofish was restarted.";

export let shared = false; // Other screens can be added only if the page is shared.
export let view;
let socket;
let touchedAt = -Infinity;
let lastTap;

export const isForGrownUps = (shown) => shown.counts_sips || shown.presets.some((each) => each.name === shown.preset && each.grown_up);

const encoded = (command, details) => JSON.stringify({ command, ...details });
export const isTooLong = (command, details) => new Blob([encoded(command, details)]).size >= MAX_MESSAGE;

export function send(command, details = {}) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(encoded(command, details));
}

export const play = ({ type, ...details }) => send(type, details);

// Returns the HTTP status of the referee's reply, or null if there is no reply.
async function greet() {
  const patience = new AbortController();
  setTimeout(() => patience.abort(), SILENCE_MS);
  try {
    const reply = await fetch("hello.json", { cache: "no-store", signal: patience.signal });
    if (reply.ok) ({ shared } = await reply.json());
    return reply.status;
  } catch {
    return null;
  }
}

// Resolves when the socket closes or falls silent. A socket that has lost its Wi-Fi can take minutes to close.
function listen(draw) {
  return new Promise((resolve) => {
    const hangUp = () => {
      clearTimeout(watchdog);
      socket.onclose = socket.onmessage = null;
      socket.close();
      resolve();
    };
    let watchdog = setTimeout(hangUp, SILENCE_MS);
    socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
    socket.onopen = () => { if (performance.now() - touchedAt < HOLD_MS) send("touch"); };
    socket.onclose = hangUp;
    socket.onmessage = (event) => {
      const message = JSON.parse(event.data);
      clearTimeout(watchdog);
      watchdog = setTimeout(hangUp, SILENCE_MS);
      if (message.error) return console.error(message.error);
      if (message.beat) return;
      view = message;
      draw();
    };
  });
}

// A socket is opened only once the referee has replied, because Firefox waits longer after each socket that fails.
export async function connect(draw, complain) {
  for (;;) {
    const status = await greet();
    if (status === 200) await listen(draw);
    complain(status === 404 ? ENDED : LOST);
    await new Promise((resolve) => { setTimeout(resolve, RETRY_MS); });
  }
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
