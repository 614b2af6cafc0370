// The service worker, which serves the page from the release that release.js has installed.
// It holds nothing of any one release, so the browser may replace it at any moment without changing the game.

const FOLDER = new URL(".", location).pathname;
const TYPES = { html: "text/html", css: "text/css", js: "text/javascript", json: "application/json", svg: "image/svg+xml", png: "image/png", wav: "audio/wav", txt: "text/plain" };

let release; // This is read afresh each time that the page is opened, since that is when releases change.

async function readRelease() {
  const cache = await caches.open(`gofish ${FOLDER}`);
  const description = await (await cache.match("release.json")).text();
  const { files, pieces } = JSON.parse(description).packs.page;
  const parts = await Promise.all(pieces.map(async ({ sha256 }) => (await cache.match(`pieces/${sha256}.bin`)).arrayBuffer()));
  return { description, files, page: new Blob(parts) };
}

async function installed(name) {
  const { description, files, page } = await (release ??= readRelease());
  const body = name === "release.json" ? description : page.slice(files[name][0], files[name][1]);
  return new Response(body, { headers: { "Content-Type": `${TYPES[name.split(".").at(-1)]}; charset=utf-8` } });
}

addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.cache === "no-store") return; // This is how release.js asks for the host's own copy.
  if (request.mode === "navigate") release = undefined;
  const name = new URL(request.url).pathname.slice(FOLDER.length) || "index.html";
  // Whatever is not installed, or has been evicted, comes from the host.
  event.respondWith(installed(name).catch(() => fetch(request)));
});
