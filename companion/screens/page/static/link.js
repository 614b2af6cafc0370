// The link to a referee on a computer. For one that runs in this browser, browser/static/link.js takes this file's place.

const RETRY_MS = 1000;
const SILENCE_MS = 4000; // The referee sends a heartbeat every second, so this much silence means a dead connection.
const HERE = ["127.0.0.1", "localhost"].includes(location.hostname); // The page is on the referee's own computer.
const LOST = `Looking for the referee…${HERE ? "" : " Check the Wi-Fi. If gofish was started again, scan its new code."}`;
const ENDED = HERE
  ? "Open the page again. This link has ended, and gofish shows the new one in its terminal."
  : "Scan the code again. This link ended when gofish was restarted.";

export let shared = false; // Other screens can be added only if the page is shared.
let socket;

export function deliver(text) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(text);
}

// Resolves to nothing if the document cannot be had.
export async function fetchDocument(name) {
  const reply = await fetch(name).catch(() => null);
  return reply?.ok ? reply.blob() : null;
}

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
function listen({ show, regained }) {
  return new Promise((resolve) => {
    const hangUp = () => {
      clearTimeout(watchdog);
      socket.onclose = socket.onmessage = null;
      socket.close();
      resolve();
    };
    let watchdog = setTimeout(hangUp, SILENCE_MS);
    socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
    socket.onopen = regained;
    socket.onclose = hangUp;
    socket.onmessage = (event) => {
      const message = JSON.parse(event.data);
      clearTimeout(watchdog);
      watchdog = setTimeout(hangUp, SILENCE_MS);
      if (message.error) console.error(message.error);
      else if (!message.beat) show(message);
    };
  });
}

// A socket is opened only once the referee has replied, because Firefox waits longer after each socket that fails.
export async function keepLinked(page) {
  for (;;) {
    const status = await greet();
    if (status === 200) await listen(page);
    page.lost(status === 404 ? ENDED : LOST);
    await new Promise((resolve) => { setTimeout(resolve, RETRY_MS); });
  }
}
