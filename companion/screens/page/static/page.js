// Draws the referee's view, and sends its buttons back.

import { $, counted, creature, element, scatter } from "./parts.js";
import { fillSetup, watchSetup } from "./setup.js";

const RETRY_MS = 1000;
let socket;
let view;
let choosing = false; // the set-up form is open over a game
let fixing = null; // the seat whose dialog is open
const drawn = new Map();

// Redraws a part only when what it shows has changed, which keeps focus, typing and screen readers calm.
function whenChanged(part, shown, draw) {
  const key = JSON.stringify(shown);
  if (drawn.get(part) !== key) draw();
  drawn.set(part, key);
}

function send(command, details = {}) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ command, ...details }));
}

function stage() {
  const names = (seats) => seats.map((seat) => view.players[seat].name).join(" & ");
  const winners = view.players.flatMap((player, seat) => (player.winner ? [seat] : []));
  if (choosing || view.phase === "setup") return { seats: [0, 3, 2], headline: "Go Fish", caption: "" };
  if (view.phase === "paused") return { seats: [], headline: "Paused", caption: "Say “ref, carry on”" };
  if (view.phase === "over" && !winners.length) return { seats: [], headline: "Game over", caption: "" };
  if (view.phase === "over") return { seats: winners, headline: names(winners), caption: winners.length > 1 ? "share the win!" : "wins!" };
  const caption = view.asked === null ? "It’s your turn" : `is asking ${names([view.asked])}`;
  return { seats: [view.turn], headline: names([view.turn]), caption };
}

function drawStage({ seats, headline, caption }) {
  whenChanged("stars", seats, () => $("stars").replaceChildren(...seats.map(creature)));
  $("stage").className = seats.length === 1 ? `seat-${seats[0]}` : "";
  $("headline").textContent = headline;
  $("headline").style.setProperty("--letters", Math.max(5, [...headline].length));
  $("caption").textContent = caption;
}

function playerTile(player, seat) {
  const facts = [
    view.set_word && counted(player.sets.length, view.set_word),
    player.sips !== null && counted(player.sips, view.sip_word),
    player.finished_drinks > 0 && `${player.finished_drinks} finished`,
    { out: "out of cards", left: "has left" }[player.status],
  ];
  const cards = player.sets.map((rank) => element("span", { className: rank?.length > 2 ? "card picture" : "card" }, rank ?? "?"));
  const tile = element("button", { className: "tile", onclick: () => fix(seat) },
    creature(seat),
    element("span", { className: "name" }, player.name),
    element("span", { className: "facts" }, ...facts.filter(Boolean).map((fact) => element("span", {}, `${fact} `))),
    view.set_word && element("span", { className: "cards" }, ...cards),
    player.praise && element("span", { className: "praise" }, player.praise));
  tile.setAttribute("aria-haspopup", "dialog");
  const item = element("li", { className: `seat-${seat} ${player.status}` }, tile);
  item.classList.toggle("asked", seat === view.asked);
  if (seat === view.turn || player.winner) item.setAttribute("aria-current", "true");
  return item;
}

function drawPlayers() {
  const focused = [...$("players").children].findIndex((item) => item.contains(document.activeElement));
  $("players").replaceChildren(...view.players.map(playerTile));
  $("players").dataset.count = view.players.length;
  $("players").children[focused]?.firstChild.focus();
}

function pond() {
  const [fewest, most] = view.pond ?? [];
  const size = !most ? "The pond is empty" : `${fewest === most ? most : `${fewest} to ${most}`} in the pond`;
  return [view.pond && size, view.unassigned_sips && `${counted(view.unassigned_sips, view.sip_word)} unclaimed`].filter(Boolean).join(" · ");
}

function fix(seat) {
  fixing = seat;
  drawFix();
  $("fix").showModal();
}

function drawFix() {
  const player = view.players[fixing];
  if (!player) return $("fix").close();
  $("fix").className = `seat-${fixing}`;
  $("fix-name").textContent = player.name;
  $("fix-turn").textContent = `It’s ${player.name}’s turn`;
  $("fix-turn").hidden = view.phase === "over";
  $("fix-sets").hidden = !view.set_word;
  $("fix-count").textContent = counted(player.sets.length, view.set_word);
  $("fix-fewer").disabled = !player.sets.length;
}

function drawNotices(notices) {
  whenChanged("notices", notices, () => $("notices").replaceChildren(...notices.map((text) => element("p", {}, text))));
}

function draw() {
  whenChanged("game", view.game, () => { choosing = false; });
  const settingUp = choosing || view.phase === "setup";
  document.body.dataset.phase = settingUp ? "setup" : view.phase;
  $("title").textContent = [view.title, ...view.house.map((name) => name.replaceAll("-", " "))].join(" · ");
  $("pond").textContent = pond();
  $("pond").hidden = !pond() || settingUp || view.phase === "over";
  $("mic").hidden = view.level === null;
  [...$("mic").children].forEach((bar, index) => bar.classList.toggle("lit", view.level > (index + 0.5) / 5));
  $("cancel-setup").hidden = view.phase === "setup";
  drawNotices(view.notices);
  const shown = stage();
  whenChanged("stage", shown, () => drawStage(shown));
  whenChanged("last", view.last_move, () => { $("last-move").textContent = view.last_move; });
  whenChanged("said", view.said, () => { $("setup-said").textContent = settingUp ? view.said : ""; });
  whenChanged("players", [view.players, view.turn, view.asked, view.set_word], drawPlayers);
  whenChanged("setup", settingUp && [view.players.map((player) => player.name), view.preset, view.house], () => fillSetup(view));
  whenChanged("confetti", view.phase, () => scatter($("confetti"), view.phase === "over" ? 70 : 0));
  if ($("fix").open) drawFix();
}

function connect() {
  socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
  socket.onmessage = (event) => {
    const message = JSON.parse(event.data);
    if (message.error) return drawNotices([message.error]);
    view = message;
    draw();
  };
  socket.onclose = () => {
    drawNotices(["Looking for the referee…"]);
    setTimeout(connect, RETRY_MS);
  };
}

const tally = (change) => send("tally", { player: fixing, count: view.players[fixing].sets.length + change });
const choose = (open) => { choosing = open; draw(); };

for (const button of document.querySelectorAll("[data-command]")) button.onclick = () => send(button.dataset.command);
$("new-game").onclick = () => choose(true);
$("cancel-setup").onclick = () => choose(false);
$("fix-turn").onclick = () => { send("turn", { player: fixing }); $("fix").close(); };
$("fix-more").onclick = () => tally(+1);
$("fix-fewer").onclick = () => tally(-1);
watchSetup((details) => send("deal", details));
scatter($("bubbles"), 14);
// A tablet in the middle of the table should not go to sleep; browsers allow this only on this computer.
document.addEventListener("click", () => navigator.wakeLock?.request().catch(() => {}));
connect();
