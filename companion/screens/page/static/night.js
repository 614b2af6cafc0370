// Game night: who asked for which cards, tonight's tally and past winners.

import { element } from "./parts.js";
import { send } from "./referee.js";
import { action, open } from "./sheet.js";

const PAST_GAMES = 10;
const DAY = { day: "numeric", month: "short" };
const TIME = { ...DAY, hour: "numeric", minute: "2-digit" };

const when = (game, format) => new Date(game.started).toLocaleString(undefined, format);

function table(title, columns, rows, className = "") {
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, String(cell))));
  return rows.length > 0
    && element("table", { className }, title && element("caption", {}, title), row("th", columns), ...rows.map((cells) => row("td", cells)));
}

function practice(game, title) {
  const cards = (asked) => asked.map(({ card, times }) => (times > 1 ? `${card}\u00a0×${times}` : card)).join(", ") || "–";
  return table(title, ["Player", "Turns", "Asked for"], game.practice.map(({ name, turns, asked }) => [name, turns, cards(asked)]), "practice");
}

function earlier(games) {
  const fold = (game) => element("details", {}, element("summary", {}, `${when(game, TIME)} · ${game.names.join(", ")}`), practice(game));
  return games.length > 0 && element("div", { className: "earlier" }, element("h3", {}, "Who asked for what before"), ...games.map(fold));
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
  const winners = games.filter((game) => game.winners.length).slice(0, PAST_GAMES).map((game) => [game.winners.join(" and "), when(game, DAY)]);
  return open("Game night", () => [
    element("a", { className: "button", href: "history.csv", download: "gofish-history.csv" }, "Save every game for a spreadsheet"),
    games.length > 0 && practice(games[0], "The latest game"),
    table("Tonight", ["Player", ...Object.keys(columns)], totals) || element("p", {}, "No game has finished tonight."),
    earlier(games.slice(1).filter((game) => game.practice.length)),
    table("Past winners", ["Winner", "When"], winners),
    games.length > 0 && action("Delete the last game", deleteGame),
  ]);
}
