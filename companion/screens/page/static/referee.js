// The line to the referee: its view comes in, and commands go out.

const RETRY_MS = 1000;
const SILENCE_MS = 4000; // after which the line is dead, since the referee beats every second
const TOUCH_MS = 10_000; // between reports that a hand is on the page
const HOLD_MS = 60_000; // for which the referee waits for it
const DOUBLE_TAP = { ms: 400, px: 40 };
const HERE = ["127.0.0.1", "localhost"].includes(location.hostname); // on the referee's own computer
const LOST = `Looking for the referee…${HERE ? "" : " Check the Wi-Fi. If gofish was started again, scan its new code."}`;
const ENDED = HERE
  ? "Open the page again. This link has ended, and gofish shows the new one in its terminal."
  : "Scan the code again. This link ended when gofish was restarted.";

export let shared = false; // whether other screens can be added
export let view;
let socket;
let touchedAt = -Infinity;
let lastTap;

export const isForGrownUps = (shown) => Boolean(shown.sip_word) || shown.presets.some((each) => each.name === shown.preset && each.grown_up);

export function send(command, details = {}) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ command, ...details }));
}

export const play = ({ type, ...details }) => send(type, details);

// The status of the referee's reply, if there is one.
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

// Lasts until the line closes or falls silent. A socket that has lost its Wi-Fi can take minutes to close.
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

// A socket is opened only once the referee has replied, because Firefox waits ever longer after each that fails.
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
