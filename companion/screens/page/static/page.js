// Draws the referee's view, each time that it changes.

import { more } from "./menu.js";
import { gameNight } from "./night.js";
import { drawPad } from "./pad.js";
import { $, button, counted, element, fitText, redraw, scatter, write } from "./parts.js";
import { afterWaiting } from "./press.js";
import { connect, send, view } from "./referee.js";
import { fixMoves } from "./repairs.js";
import { clearSetup, drawSetup } from "./setup.js";
import { close, drawSheet, open } from "./sheet.js";
import { drawStage, foldAnswers } from "./stage.js";
import { closeTightFans, drawTiles } from "./tiles.js";

let drawn; // This is the last view drawn, as JSON, without the microphone level, which changes all the time.
let scene; // This identifies the game and its players. An open dialog is closed when they change.
let wakeLock;

function pond({ pond: cards, unassigned_sips: unclaimed, sip_noun: sipNoun }) {
  const [fewest, most] = cards ?? [];
  const size = !most ? "The pond is empty" : `${fewest === most ? most : `${fewest} to ${most}`} in the pond`;
  return [cards && size, unclaimed && `${counted(unclaimed, sipNoun)} unclaimed`].filter(Boolean).join(" · ");
}

// The header has room only for the cause of the latest notice. A tap opens every notice in full.
function drawNotices(notices) {
  const cures = () => open("Something is wrong", () => notices.map((text) => element("p", {}, text)));
  redraw($("notices"), notices, () => notices.length > 0 && button(notices.at(-1).split(/[;.](?: |$)/)[0], cures));
}

function drawHeader() {
  const shown = view.offered ?? view;
  write($("title"), shown.phase === "setup" ? "" : [shown.title, ...shown.house.map((name) => name.replaceAll("-", " "))].join(" · "));
  write($("pond"), pond(shown));
  $("pond").hidden = !pond(shown) || shown.over;
  write($("hearing"), view.level === null ? "Not listening" : "Listening");
  drawNotices(view.notices);
}

function arrange() {
  foldAnswers();
  fitText();
  closeTightFans();
}

const isLost = () => document.body.classList.contains("lost");

function markLost(lost) {
  document.body.classList.toggle("lost", lost);
  for (const part of document.querySelectorAll("#stage, #players, #setup, footer")) part.inert = lost;
}

function draw() {
  $("level").hidden = view.level === null;
  $("level").value = view.level ?? 0;
  if (drawn === (drawn = JSON.stringify({ ...view, level: view.level === null }))) return;
  const phase = view.loading ? "loading" : view.offered ? "offered" : view.phase;
  if (scene !== (scene = JSON.stringify([view.game, view.phase === "setup" || view.players.map((player) => player.name)]))) close();
  document.body.dataset.phase = phase;
  if (isLost()) clearSetup(); // A name that was typed as the connection dropped may never have arrived.
  markLost(false);
  drawHeader();
  drawStage();
  drawTiles(view.offered ?? view);
  drawPad();
  drawSheet();
  if (view.form) drawSetup();
  else clearSetup();
  $("players").inert = phase === "offered";
  write($("pause"), phase === "paused" ? "Carry on" : "Pause");
  $("pause").className = phase === "paused" ? "fit main" : "fit";
  redraw($("confetti"), phase, () => scatter(phase === "over" ? 70 : 0));
  arrange();
}

function drawLost(notice) {
  if (drawn) close();
  drawn = undefined;
  markLost(true);
  $("level").hidden = true;
  drawNotices([notice]);
  write($("subtitles"), notice);
  arrange();
}

function drawAgain() {
  drawn = undefined;
  if (!isLost()) draw();
}

// A browser lets the lock go whenever the page is hidden. It allows none over plain HTTP, so a shared page gets none.
async function keepAwake() {
  if (document.hidden || wakeLock?.released === false) return;
  wakeLock = await navigator.wakeLock?.request("screen").catch(() => null);
  dispatchEvent(new CustomEvent("awake", { detail: Boolean(wakeLock) })); // A referee in this browser says if it cannot.
}

$("undo").onclick = () => send("undo");
$("redo").onclick = () => send("redo");
$("moves").onclick = fixMoves;
$("pause").onclick = () => send(view.phase === "paused" ? "resume" : "pause");
$("more").onclick = more;
$("night").onclick = gameNight;
$("bubbles").append(...scatter(14));
addEventListener("resize", arrange);
for (const kind of ["click", "visibilitychange"]) document.addEventListener(kind, keepAwake);
afterWaiting(drawAgain);
connect(draw, drawLost);
