// The link to a referee that runs in this browser. It starts the worker, and works the microphone and the voice for it.

import { drawDownload, offer } from "./front-door.js";
import { Microphone } from "./microphone.js";
import { Release, Withdrawn } from "./release.js";
import { TROUBLES } from "./troubles.js";
import { Voice } from "./voice.js";

const FOR_THE_REFEREE = ["python", "snapshot", "libraries", "gofish"];
const FOR_HEARING = ["runtime", "weights", "tokens"];
const RELOAD_MS = 1500; // After a reload, the page before may hold the lock for this long.
const PERMISSION_MS = 6000; // If nobody has answered the question about the microphone by then, play begins without it.

export const shared = false;
const notices = new Map(); // These are shown here until there is a referee to show them.
const wantedDocuments = new Map();
const download = { done: 0, total: 0 };
const modelOpened = moment(); // This also comes if there is to be no model.
let [page, release, worker, microphone, voice, view] = [];
let [playing, deaf, stopped] = [false, false, false];

function moment() {
  let reach;
  return Object.assign(new Promise((resolve) => { reach = resolve; }), { reach });
}

const after = (ms) => new Promise((resolve) => { setTimeout(resolve, ms); });
const tell = (...message) => worker?.postMessage(message);
const handOver = (name, packs) => worker.postMessage([name, packs], packs.map(({ bytes }) => bytes.buffer));

// A note outlives the page, unless the browser allows no storage at all.
function note(key, value) {
  try {
    if (value !== undefined) localStorage.setItem(`gofish ${key}`, value);
    return localStorage.getItem(`gofish ${key}`) === "true";
  } catch {
    return false;
  }
}

export const deliver = (text) => tell("press", text);

export function fetchDocument(name) {
  if (!wantedDocuments.has(name)) wantedDocuments.set(name, moment());
  tell("document", name);
  return wantedDocuments.get(name);
}

function draw() {
  if (stopped || !release) return;
  const fetching = download.done < download.total;
  drawDownload(fetching && download);
  if (view) return page.show(view);
  const megabytes = (bytes) => Math.round(bytes / 1e6);
  const loading = fetching
    ? { title: `Downloading, ${megabytes(download.done)} of ${megabytes(download.total)} MB`, percent: (100 * download.done / download.total) | 0 }
    : { title: playing ? "Getting ready" : "Tap Start, and I will listen", percent: playing ? null : 100 };
  return page.show({ ...release.blankView, loading, notices: [...notices.values()], subtitle: [...notices.values()].at(-1) ?? "" });
}

function complain(topic, trouble) {
  if (trouble) notices.set(topic, TROUBLES[trouble]);
  else if (!notices.delete(topic)) return;
  tell("notice", topic, notices.get(topic) ?? "");
  draw();
}

function stop(trouble, label, act) {
  stopped = true;
  worker?.terminate();
  microphone?.close();
  voice?.hush();
  page.lost(TROUBLES[trouble]);
  offer(label, act);
}

const reload = () => location.reload();

function stopListening(trouble) {
  deaf = true;
  microphone?.close();
  if (trouble) complain("model", trouble);
  tell("model", false);
  modelOpened.reach();
}

const ORDERS = {
  show(latest) {
    view = latest;
    // Set-up in the middle of a game can still go back to it, so it changes nothing here.
    if (!view.form?.can_go_back) note("in play", Boolean(view.offered) || (view.phase !== "setup" && !view.over));
    draw();
  },
  level(level) {
    view = { ...view, level };
    draw();
  },
  async say(...line) {
    if (!document.hidden) complain("voice", await voice.say(...line));
    tell("spoken");
  },
  cue: (...cue) => voice.cue(...cue),
  hush: () => voice.hush(),
  document(name, text) {
    wantedDocuments.get(name)?.reach(text && new Blob([text], { type: name.endsWith("csv") ? "text/csv" : "application/json" }));
    wantedDocuments.delete(name);
  },
  quit() {
    [playing, view] = [false, undefined];
    microphone.close();
    offer("Start", start);
    draw();
  },
  "stop-listening": () => stopListening(),
  // A phone that runs out of memory kills the tab without a word. This note tells the next visit not to try again.
  "opening-model": () => note("opening", true),
  "opened-model"(trouble) {
    note("opening", false);
    if (trouble) stopListening(trouble);
    modelOpened.reach();
  },
};

// A browser allows sound, speech and the microphone only after a tap.
async function start() {
  playing = true;
  if (!voice) {
    const context = new AudioContext();
    voice = new Voice(context);
    microphone = new Microphone(context, (block) => tell("sound", block, voice.speaking), (rate, trouble) => {
      tell("microphone", rate);
      complain("signal", trouble);
    });
    navigator.storage?.persist?.().catch(() => {});
  }
  draw();
  await Promise.race([deaf || microphone.open(), after(PERMISSION_MS)]);
  tell("start");
}

// Nothing is heard behind a locked screen or another app, where the talk may be a phone call.
function followVisibility() {
  tell("hidden", document.hidden);
  if (document.hidden) {
    microphone?.close();
    voice?.hush();
  } else if (playing && !deaf && !stopped) {
    microphone.open();
  }
}

// Resolves to whether this tab has the game. It keeps it until it is closed, or another tab takes it.
function claimTheGame() {
  const yieldToTheOtherTab = () => stop("otherTab", "Play here instead", () => navigator.locks.request("gofish", { steal: true }, reload));
  return new Promise((resolve) => {
    const patience = new AbortController();
    const timer = setTimeout(() => patience.abort(), RELOAD_MS);
    navigator.locks.request("gofish", { signal: patience.signal }, () => {
      clearTimeout(timer);
      resolve(true);
      return new Promise(() => {});
    }).catch((error) => {
      // A browser that allows no storage allows no locks either, and then there is nothing for two tabs to spoil.
      if (error.name === "AbortError") yieldToTheOtherTab();
      resolve(error.name !== "AbortError");
    });
  });
}

function startWorker() {
  worker = new Worker("worker.js", { type: "module" });
  worker.onmessage = ({ data: orders }) => { for (const [name, ...details] of orders) ORDERS[name](...details); };
  worker.onerror = (error) => {
    console.error(error.message);
    stop(view ? "crashed" : "tooOld", "Try again", reload);
  };
}

async function startTheReferee() {
  followVisibility();
  handOver("python", await release.load(FOR_THE_REFEREE));
  if (await release.missing(["page"])) await release.load(["page"]);
  const registered = await navigator.serviceWorker?.register("offline.js").catch(() => navigator.serviceWorker.controller);
  if (!registered) complain("install", "notKept");
  if (await release.install()) note("installed", true);
}

async function startHearing() {
  if (note("opening")) {
    note("opening", false);
    return stopListening("outOfMemory");
  }
  const packs = await release.load(FOR_HEARING);
  tell("model", true);
  return handOver("hearing", packs);
}

export async function keepLinked(thePage) {
  page = thePage;
  if (globalThis.gofishObstacle || !(await claimTheGame())) return;
  try {
    if (!note("in play") && await Release.switchToNext().catch(() => false)) return reload();
    startWorker();
    release = await Release.running((bytes) => { download.done += bytes; draw(); }, complain);
    download.total = await release.missing();
    if (note("installed") && !(await Release.isInstalled())) complain("evicted", "evicted");
    if (!download.total) tell("model", true); // It will be open before the greeting is over.
    offer("Start", start);
    draw();
    document.addEventListener("visibilitychange", followVisibility);
    addEventListener("pagehide", () => note("opening", false));
    await startTheReferee();
  } catch (error) {
    if (error instanceof Withdrawn) await Release.forget();
    return stop(error instanceof RangeError ? "tooOld" : "offline", "Try again", reload);
  }
  await startHearing().catch((error) => stopListening(error instanceof Withdrawn ? "withdrawn" : "cannotHear"));
  download.total = 0;
  draw();
  await modelOpened;
  // With no network there is no update to be had, and the next visit looks again.
  return release.update().catch(() => {});
}
