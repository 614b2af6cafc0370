// Game night: who asked for which cards, tonight's tally and past winners.

import { fetchDocument } from "./link.js";
import { button, element } from "./parts.js";
import { send } from "./referee.js";
import { action, group, open } from "./sheet.js";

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

// The referee asks first, at the top of the page, which a short screen may have scrolled past.
function askToDelete(command) {
  send(command);
  scrollTo(0, 0);
}

const unreadable = () => open("Game night", () => element("p", {}, "The past games could not be read just now. Try again."));

async function saveSpreadsheet() {
  const file = await fetchDocument("history.csv");
  if (file) element("a", { href: URL.createObjectURL(file), download: "gofish-history.csv" }).click();
  else unreadable();
}

export async function gameNight() {
  const file = await fetchDocument("history.json");
  if (!file) return unreadable();
  const { tonight, games } = JSON.parse(await file.text());
  const drunk = Object.entries({ Sips: "sips", Finished: "finished_drinks" }).filter(([, key]) => tonight.some((player) => player[key]));
  const columns = { Wins: "wins", Games: "games", Sets: "sets", ...Object.fromEntries(drunk) };
  const totals = tonight.map((player) => [player.name, ...Object.values(columns).map((key) => player[key])]);
  const winners = games.filter((game) => game.winners.length).slice(0, PAST_GAMES).map((game) => [game.winners.join(" and "), when(game, DAY)]);
  return open("Game night", () => [
    button("Save every game for a spreadsheet", saveSpreadsheet),
    games.length > 0 && practice(games[0], "The latest game"),
    table("Tonight", ["Player", ...Object.keys(columns)], totals) || element("p", {}, "No game has finished tonight."),
    earlier(games.slice(1).filter((game) => game.practice.length)),
    table("Past winners", ["Winner", "When"], winners),
    games.length > 0 && group("options", [
      action("Delete the last game", () => askToDelete("delete-game")),
      action("Delete every game", () => askToDelete("delete-history")),
    ]),
  ]);
}
