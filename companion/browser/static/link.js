// The link to a referee that runs in this browser. It starts the worker, and works the microphone and the voice for it.

import { drawDownload, offer } from "./front-door.js";
import { Microphone } from "./microphone.js";
import { inPlay, installed, straining } from "./notes.js";
import { forgetRelease, isInstalled, Release, switchToNextRelease, Withdrawn } from "./release.js";
import { TROUBLES } from "./troubles.js";
import { Voice } from "./voice.js";

const FOR_THE_REFEREE = ["python", "snapshot", "libraries", "gofish"];
const FOR_HEARING = ["runtime", "weights", "tokens"];
const RELOAD_MS = 1500; // After a reload, the page before may hold the lock for this long.

export const shared = false;
const notices = new Map(); // These are shown from here until there is a referee to show them.
const wantedDocuments = new Map();
const download = { done: 0, total: 0 }; // These are bytes.
const hearingSettled = Promise.withResolvers(); // The model is open, or never will be.
let page;
let release;
let worker;
let microphone; // This and the voice are made at the first tap on Start.
let voice;
let view; // This is the referee's latest, from the time that it greets the table until it is told to quit.
let started = false;
let deaf = false; // This visit has to do without hearing.
let stopped = false; // Nothing more can happen until the page is loaded again.

const reload = () => location.reload();
const tell = (...message) => worker?.postMessage(message);
const handOver = (name, packs) => worker.postMessage([name, packs], packs.map(({ bytes }) => bytes.buffer));

export const deliver = (text) => tell("press", text);

export function fetchDocument(name) {
  if (!wantedDocuments.has(name)) wantedDocuments.set(name, Promise.withResolvers());
  tell("document", name);
  return wantedDocuments.get(name).promise;
}

// What is shown

function loading() {
  const [done, total] = [download.done, download.total].map((bytes) => Math.round(bytes / 1e6));
  if (download.done < download.total) return { title: `Downloading, ${done}\u00a0of\u00a0${total}\u00a0MB`, percent: Math.floor((100 * download.done) / download.total) };
  return { title: started ? "Getting ready" : "Tap Start, and I will listen", percent: 100 };
}

function draw() {
  if (stopped || !release) return;
  const troubles = [...notices.values()];
  drawDownload(download);
  page.show(view ?? { ...release.blankView, loading: loading(), notices: troubles, subtitle: troubles.at(-1) ?? "" });
}

// `trouble` is a name in TROUBLES. With none, the topic's notice is cleared.
function complain(topic, trouble) {
  if (TROUBLES[trouble] === notices.get(topic)) return;
  if (trouble) notices.set(topic, TROUBLES[trouble]);
  else notices.delete(topic);
  tell("notice", topic, TROUBLES[trouble] ?? "");
  draw();
}

function stop(trouble, remedy = "Try again", act = reload) {
  stopped = true;
  worker?.terminate();
  microphone?.close();
  voice?.hush();
  page.lost(TROUBLES[trouble]);
  offer(remedy, act);
}

// Play

function doWithoutHearing(trouble) {
  deaf = true;
  microphone?.close();
  tell("model", false);
  complain("model", trouble);
  hearingSettled.resolve();
}

const ORDERS = {
  show(latest) {
    view = latest;
    // Set-up in the middle of a game can still go back to it, so it changes nothing here.
    if (!view.form?.can_go_back) inPlay.isSet = Boolean(view.offered) || (view.phase !== "setup" && !view.over);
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
    wantedDocuments.get(name)?.resolve(text && new Blob([text], { type: name.endsWith("csv") ? "text/csv" : "application/json" }));
    wantedDocuments.delete(name);
  },
  "stop-listening": doWithoutHearing,
  quit() {
    [started, view] = [false, undefined];
    microphone.close();
    offer("Start", start);
    draw();
  },
  // These two come from worker.js itself.
  straining(isSet) {
    straining.isSet = isSet;
  },
  "opened-model": () => hearingSettled.resolve(),
};

// A browser allows sound, speech and the microphone only after a tap.
async function start() {
  started = true;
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
  if (!deaf) await microphone.open();
  tell("start");
}

// Nothing is heard behind a locked screen or another app, where the talk may be a phone call.
function followVisibility() {
  tell("hidden", document.hidden);
  if (document.hidden) {
    microphone?.close();
    voice?.hush();
  } else if (started && !deaf && !stopped) {
    microphone.open();
  }
}

// Starting up

// Resolves to whether this tab has the game. It keeps it until it is closed, or another tab takes it.
function claimTheGame() {
  const [claimed, patience] = [Promise.withResolvers(), new AbortController()];
  const timer = setTimeout(() => patience.abort(), RELOAD_MS);
  navigator.locks.request("gofish", { signal: patience.signal }, () => {
    clearTimeout(timer);
    claimed.resolve(true);
    return new Promise(() => {});
  }).catch((error) => {
    // A browser that allows no storage allows no locks either, and then there is nothing for two tabs to spoil.
    const taken = error.name === "AbortError";
    if (taken) stop("otherTab", "Play here instead", () => navigator.locks.request("gofish", { steal: true }, reload));
    claimed.resolve(!taken);
  });
  return claimed.promise;
}

function startWorker() {
  worker = new Worker("worker.js", { type: "module" });
  worker.onmessage = ({ data: orders }) => { for (const [name, ...details] of orders) ORDERS[name](...details); };
  worker.onerror = ({ message }) => {
    console.error(message);
    // A release that cannot start must not keep out the update that mends it.
    if (!view) inPlay.isSet = false;
    hearingSettled.resolve();
    if (view) stop("crashed");
    else stop(message ? "cannotStart" : "offline"); // A script that could not be fetched gives no message.
  };
}

async function startTheReferee() {
  startWorker();
  release = await Release.running((bytes) => { download.done += bytes; draw(); }, complain);
  download.total = await release.missing();
  if (installed.isSet && !(await isInstalled())) complain("evicted", "evicted");
  if (straining.isSet) doWithoutHearing("outOfMemory");
  else if (!download.total) tell("model", true); // It will be open before the greeting is over.
  straining.isSet = false;
  if (!stopped) offer("Start", start);
  draw();
  followVisibility();
  handOver("python", await release.load(FOR_THE_REFEREE));
}

async function startHearing() {
  try {
    const packs = await release.load(FOR_HEARING);
    tell("model", true);
    handOver("hearing", packs);
  } catch (error) {
    doWithoutHearing(error instanceof Withdrawn ? "withdrawn" : "cannotHear");
    if (error instanceof Withdrawn && !inPlay.isSet) await forgetRelease();
  }
}

export async function keepLinked(thePage) {
  page = thePage;
  if (globalThis.gofishObstacle || !(await claimTheGame())) return;
  if (!inPlay.isSet && await switchToNextRelease()) return reload();
  document.addEventListener("visibilitychange", followVisibility);
  addEventListener("pagehide", () => { straining.isSet = false; });
  addEventListener("awake", ({ detail: isAwake }) => complain("screen", started && !isAwake ? "maySleep" : undefined));
  try {
    await startTheReferee();
  } catch (error) {
    if (error instanceof Withdrawn) await forgetRelease();
    return stop(error instanceof RangeError ? "cannotStart" : "offline"); // The first of these is a lack of memory.
  }
  await Promise.all([release.install(), deaf || startHearing()]);
  download.total = 0;
  draw();
  await hearingSettled.promise;
  // With no network there is no update to be had, and the next visit looks again.
  return release.update().catch(() => {});
}
