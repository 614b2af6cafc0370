// The buttons for making moves by touch. Each move's function asks for the details that it needs, and returns the move.

import { $, button, capitalised, counted, redraw, sign } from "./parts.js";
import { pickRank } from "./ranks.js";
import { play, view } from "./referee.js";
import { askFirst, close, pick, pickPlayer } from "./sheet.js";

const HAND_OVERS = [1, 2, 3];
let askingAfter; // While the user is entering an ask, this holds the move that was latest when they began.

// Sets are skipped. Laying one does not make an ask out of date, and it may be a late echo of this page's last tap.
const latestMove = () => JSON.stringify([view.turn, view.moves.find((move) => move.kind !== "book")]);

export async function ask(asker, allowed) {
  const player = await pickPlayer(`${view.players[asker].name} asks…`, { except: asker });
  const { name } = view.players[player];
  const title = view.playing_cards ? `${name}, do you have any…` : `${name} is asked for…`; // A table's own deck may have its own question.
  return { type: "ask", asker, player, rank: await pickRank(title, allowed) };
}

export const handOvers = () => (view.set_size === 2 ? [1] : HAND_OVERS).map((count) => [counted(count, ["card", "cards"]), { type: "give", count }]);
const give = () => (handOvers().length > 1 ? pick("How many?", handOvers()) : handOvers()[0][1]);

export async function book(allowed) {
  const player = await pickPlayer(`Whose ${view.set_noun[0]}?`);
  return { type: "book", player, rank: await pickRank(`A ${view.set_noun[0]} of…`, allowed) };
}

function nextAsk() {
  askingAfter = latestMove();
  return ask(view.turn);
}

// Ask before adding a set that the player already has, because it may have been heard or made by a hand-over.
async function nextBook() {
  const move = await book();
  const { name, sets, guesses } = view.players[move.player];
  const another = sets.some((rank, place) => rank === move.rank && !guesses.includes(place));
  if (another) await askFirst(`${name} already has that ${view.set_noun[0]}. Is this a second one?`, "It’s another");
  return { ...move, another };
}

export const flip = async () => ({ type: "card", rank: await pickRank("The card to beat is…") });
export const naming = (type, title, how) => async () => ({ type, player: await pickPlayer(title, how) });
export const failed = naming("failed", "Who fell short?");
export const out = naming("out", "Who has no cards left?");

// Each key is a label, a sign, the states of play in which the key is enabled, and a function that returns the move.
function keys() {
  if (!view.set_size) return [["Flip", "flip", ["flip"], flip], ["Fell short", "fell-short", ["flip"], failed], ["Out", "out", ["flip"], out]];
  return [
    ["Ask", "ask", ["ask", "ask_or_catch"], nextAsk],
    ["Go fish", "go-fish", ["answer"], () => ({ type: "go_fish" })],
    ["Hand over", "hand-over", ["answer"], give],
    ["Lucky", "lucky", ["ask_or_catch"], () => ({ type: "lucky" })],
    [capitalised(view.set_noun[0]), "set", ["ask", "ask_or_catch", "answer"], nextBook],
  ];
}

export function drawPad() {
  if (askingAfter && askingAfter !== latestMove()) close(); // Play has moved on since the user began this ask.
  redraw($("pad"), view.set_size, () => keys().map(([label, picture, , move]) => button([sign(picture), label], async () => play(await move()))));
  keys().forEach(([, , when], index) => { $("pad").children[index].disabled = !when.includes(view.awaiting); });
}

$("sheet").addEventListener("close", () => { if (!$("sheet").open) askingAfter = undefined; });
