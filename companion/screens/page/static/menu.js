// The More menu, for actions that are seldom needed: joining, counting up, the table's own rules, stopping, and the night's results.

import { element } from "./parts.js";
import { play, send, shared, view } from "./referee.js";
import { action, askFirst, close, group, open } from "./sheet.js";
import { MAX_NAME, ownRules } from "./terms.js";

const PAST_GAMES = 10;

export async function newGame() {
  if (!view.over) await askFirst("Start a new game? This one will stay unfinished.", "New game");
  send("set-up");
}

async function stop() {
  await askFirst("Stop here? Whoever is ahead wins.", "Stop the game");
  play({ type: "stop" });
}

function join() {
  const name = element("input", { required: true, maxLength: MAX_NAME, autocomplete: "off", placeholder: "Name", "aria-label": "Name" });
  const onsubmit = (event) => {
    event.preventDefault();
    close();
    send("newcomer", { word: name.value });
  };
  open("Who is joining?", () => element("form", { className: "options", onsubmit }, name, element("button", { className: "main" }, "Join")));
}

function table(title, columns, rows) {
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, String(cell))));
  return rows.length > 0 && element("table", {}, element("caption", {}, title), row("th", columns), ...rows.map((cells) => row("td", cells)));
}

// The referee names the game and asks first, at the top of the page, which a short screen may have scrolled past.
function deleteGame() {
  send("delete-game");
  scrollTo(0, 0);
}

export async function gameNight() {
  const reply = await fetch("history.json").catch(() => null);
  if (!reply?.ok) return open("Game night", () => element("p", {}, "The past games could not be read just now. Try again."));
  const { tonight, games } = await reply.json();
  const drunk = Object.entries({ Sips: "sips", Finished: "finished_drinks" }).filter(([, key]) => tonight.some((player) => player[key]));
  const columns = { Wins: "wins", Games: "games", Sets: "sets", ...Object.fromEntries(drunk) };
  const totals = tonight.map((player) => [player.name, ...Object.values(columns).map((key) => player[key])]);
  const day = (game) => new Date(game.started).toLocaleDateString(undefined, { day: "numeric", month: "short" });
  const winners = games.filter((game) => game.winners.length).slice(0, PAST_GAMES).map((game) => [game.winners.join(" and "), day(game)]);
  return open("Game night", () => [
    element("a", { className: "button", href: "history.csv", download: "gofish-history.csv" }, "Save every game for a spreadsheet"),
    table("Tonight", ["Player", ...Object.keys(columns)], totals) || element("p", {}, "No game has finished tonight."),
    table("Past winners", ["Winner", "When"], winners),
    games.length > 0 && action("Delete the last game", deleteGame),
  ]);
}

const showCode = () => open("Scan to join in", () => element("img", { src: "link.svg", alt: "A QR code for the shared link" }));

export function more() {
  const inPlay = { disabled: view.over };
  const [repeating, toggle] = view.repeats_asks ? ["Stop saying asks again", "stop-repeating-asks"] : ["Say every ask again", "repeat-asks"];
  open("More", () => group("options", [
    action("Someone joins", join),
    view.set_size > 0 && action("Count up", () => send("count-up")),
    view.set_size > 0 && action("The pond is empty", () => play({ type: "pond_empty" }), inPlay),
    view.players.length > 2 && action("Reverse the order", () => send("seats", { how: "reverse" })),
    action("Our own rules", ownRules),
    view.set_size > 0 && action(repeating, () => send(toggle)),
    action("Stop early", stop, inPlay),
    action("New game", newGame),
    action("Game night", gameNight),
    shared && action("Add a screen", showCode),
  ]));
}
