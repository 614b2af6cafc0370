// Downloads a release, keeps it on the device, and updates it. website/packs.py describes packs and their pieces.
//
// The cache holds every piece under its checksum. It also holds "release.json", which offline.js serves the page from,
// and perhaps "next.json", a newer release that has been downloaded and is waiting for a moment between games.

import { installed } from "./notes.js";

const AT_ONCE = 3;
const STALLED_MS = 20_000;
const RETRY_MS = 3000;

const cache = await globalThis.caches?.open(`gofish ${new URL(".", location).pathname}`).catch(() => null);
const pathOf = (piece) => `pieces/${piece.sha256}.bin`;
const addressOf = (piece) => new URL(pathOf(piece), location).href;
const piecesOf = (release) => Object.values(release.packs).flatMap((pack) => pack.pieces);
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
const cached = (path) => cache?.match(path).catch(() => undefined);

export class Withdrawn extends Error {} // The host no longer has a piece, because it has moved on to another release.

async function download(piece, advance = () => {}) {
  const patience = new AbortController();
  let [timer, received] = [undefined, 0];
  const stillComing = (bytes) => {
    clearTimeout(timer);
    timer = setTimeout(() => patience.abort(), STALLED_MS);
    received += bytes;
    advance(bytes);
  };
  try {
    stillComing(0);
    const reply = await fetch(pathOf(piece), { cache: "no-store", signal: patience.signal });
    if (reply.status === 404) throw new Withdrawn();
    const counter = new TransformStream({ transform(chunk, next) { stillComing(chunk.length); next.enqueue(chunk); } });
    const bytes = await new Response(reply.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
    const digest = [...new Uint8Array(await crypto.subtle.digest("SHA-256", bytes))].map((byte) => byte.toString(16).padStart(2, "0"));
    if (digest.join("") !== piece.sha256) throw new Error("The piece was damaged on its way.");
    return bytes;
  } catch (error) {
    advance(-received);
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

async function inTurns(items, work) {
  const queue = items.values();
  await Promise.all(Array.from({ length: AT_ONCE }, async () => { for (const item of queue) await work(item); }));
}

export const isInstalled = async () => Boolean(await cached("release.json"));

// Resolves to whether there was a newer release to switch to. The page must then be loaded again.
export async function switchToNextRelease() {
  const next = await cached("next.json");
  return Boolean(next) && cache.put("release.json", next).then(() => cache.delete("next.json")).catch(() => false);
}

// The next visit then gets whatever the host has.
export async function forgetRelease() {
  installed.isSet = false;
  await cache?.delete("release.json");
}

async function keepOnly(...releases) {
  const needed = new Set(releases.flatMap((each) => piecesOf(each)).map(addressOf));
  for (const { url } of await cache.keys()) if (url.endsWith(".bin") && !needed.has(url)) await cache.delete(url);
}

export class Release {
  #description;
  #advance;
  #complain;
  #unkept = false;

  // `advance` is called as bytes arrive. `complain` takes a topic, and the name of its trouble or nothing.
  constructor(description, advance, complain) {
    [this.#description, this.#advance, this.#complain] = [description, advance, complain];
    ({ id: this.id, packs: this.packs, blankView: this.blankView } = description);
  }

  static async running(advance, complain) {
    return new Release(await (await fetch("release.json", { cache: "no-cache" })).json(), advance, complain);
  }

  // Returns the number of bytes that have yet to be downloaded.
  async missing() {
    const kept = new Set((await cache?.keys().catch(() => null))?.map(({ url }) => url));
    return sum(piecesOf(this).map((piece) => (kept.has(addressOf(piece)) ? 0 : piece.download)));
  }

  // Resolves to each pack's bytes and its list of files, however long the network takes to come back.
  async load(names) {
    const packs = names.map((name) => ({ ...this.packs[name], bytes: new Uint8Array(this.packs[name].size) }));
    await inTurns(packs.flatMap(({ pieces, bytes }) => pieces.map((piece) => [piece, bytes])), async ([piece, bytes]) => {
      const kept = await (await cached(pathOf(piece)))?.arrayBuffer().catch(() => undefined);
      bytes.set(new Uint8Array(kept ?? await this.#insistOn(piece)), piece.at);
    });
    return packs.map(({ files, bytes }) => ({ files, bytes }));
  }

  async #insistOn(piece) {
    for (;;) {
      try {
        const bytes = await download(piece, this.#advance);
        this.#complain("download");
        await this.#keep(pathOf(piece), bytes);
        return bytes;
      } catch (error) {
        if (error instanceof Withdrawn) throw error;
        this.#complain("download", "offline");
        await new Promise((resolve) => { setTimeout(resolve, RETRY_MS); });
      }
    }
  }

  // Once the device has refused something, it is offered no more, so that what room is left goes to the saved games.
  async #keep(path, body) {
    try {
      if (!this.#unkept) await cache.put(path, new Response(body));
    } catch {
      this.#unkept = true;
      this.#complain("install", "notKept");
    }
  }

  // From now on the page opens from this release, with or without a network.
  async install() {
    try {
      await this.load(["page"]);
      if (!navigator.serviceWorker.controller) await navigator.serviceWorker.register("offline.js");
      if ((await (await cached("release.json"))?.json())?.id !== this.id) await this.#keep("release.json", JSON.stringify(this.#description));
      installed.isSet = !this.#unkept;
    } catch {
      this.#complain("install", "notKept");
    }
  }

  // Downloads the host's release if it is another one, and throws away every piece that neither needs.
  async update() {
    const latest = await (await fetch("release.json", { cache: "no-store" })).json();
    const waiting = await (await cached("next.json"))?.json();
    if (latest.id === this.id || latest.id !== waiting?.id) await cache.delete("next.json");
    await keepOnly(this, latest);
    if (latest.id === this.id || this.#unkept) return;
    try {
      for (const piece of piecesOf(latest)) if (!(await cached(pathOf(piece)))) await cache.put(pathOf(piece), new Response(await download(piece)));
      await cache.put("next.json", new Response(JSON.stringify(latest)));
    } catch (error) {
      if (error.name === "QuotaExceededError") await keepOnly(this); // The saved games need the room more.
    }
  }
}
