// The dialogs for correcting a player, one of their sets, or one of the latest moves.

import { cardOf, smallCard, smallWidth } from "./cards.js";
import * as pad from "./pad.js";
import { button, capitalised, counted, element } from "./parts.js";
import { pickRank } from "./ranks.js";
import { isForGrownUps, play, send, view } from "./referee.js";
import { action, askFirst, group, open, pick, pickPlayer } from "./sheet.js";
import { changeName, setLimit } from "./terms.js";

const anyRank = () => true;

const setName = (rank, shown = view) => (rank ? `${shown.set_noun[0]} of ${cardOf(rank, shown).name}` : `unnamed ${shown.set_noun[0]}`);

export function setButtons(seat, shown = view) {
  const { name, sets, guesses } = shown.players[seat];
  const width = smallWidth(sets, shown);
  return sets.map((rank, place) => {
    const guessed = guesses.includes(place);
    const label = `${name}’s ${setName(rank, shown)}${guessed ? ", a guess" : ""}`;
    const set = button(smallCard(rank, shown, width), () => fixSet(seat, rank, guessed), { className: guessed ? "set guessed" : "set", "aria-label": label });
    set.style.setProperty("--wide", width);
    return set;
  });
}

function fixSet(player, rank, guessed) {
  const change = (changes) => play({ type: "set_change", player, rank, new_player: player, new_rank: rank, ...changes });
  const rename = async () => change({ new_rank: await pickRank(`It is a ${view.set_noun[0]} of…`) });
  const others = view.players.flatMap((other, seat) => (seat === player ? [] : [action(`It’s ${other.name}’s`, () => change({ new_player: seat }))]));
  open(`${view.players[player].name}’s ${setName(rank)}`, () => [
    group("options", [guessed && action("That’s right", () => change({})), ...others]),
    group("options", [
      action(rank ? "Wrong card" : "Name it", rename, { disabled: !view.open_deck && !view.cards.some((card) => card.in_play) }),
      action("Take it away", () => change({ new_player: null })),
    ]),
  ]);
}

// A tap sends a step and not a total, since the next tap may come before the new total is shown.
function tally(player, what, count, noun, { labels: [fewer, more], canRise = true }) {
  const step = (sign, label, how, enabled) =>
    button(sign, () => send("adjust", { what, how, player, count: 1 }), { className: "repeats", "aria-label": label, disabled: !enabled });
  return group("tally", [step("−", fewer, "remove", count > 0), element("output", {}, counted(count, noun)), step("+", more, "add", canRise)]);
}

const setTally = (player) => tally(player, "sets", view.players[player].sets.length, view.set_noun, { labels: ["One fewer", "One more"] });

function sipTally(player) {
  const { sips, drinking, limit } = view.players[player];
  const labels = ["fewer", "more"].map((word) => `One ${view.sip_noun[0]} ${word}`);
  return tally(player, "sips", sips ?? 0, view.sip_noun, { labels, canRise: drinking && sips < (limit ?? Infinity) });
}

function playerActions(player) {
  const { name, status, drinking, limit } = view.players[player];
  if (status === "left") return [action("Back in the game", () => send("newcomer", { player }))];
  const leave = async () => {
    await askFirst(`${name}’s cards will go back in the pond.`, `${name} is leaving`);
    play({ type: "leave", player });
  };
  const swap = async () => send("seats", { how: "swap", player, other: await pickPlayer(`${name} swaps seats with…`, { except: player }) });
  const inPlay = { disabled: view.over };
  const skippable = !view.over && (view.set_size > 0 || player === view.turn); // In Fish Pond, only the flip can be skipped.
  return [
    action(`It’s ${name}’s turn`, () => play({ type: "turn", player }), inPlay),
    action("Skip their turn", () => send("skipturn", { player }), { disabled: !skippable }),
    action("Swap seats", swap),
    action("Name, and how it’s said", () => changeName(player)),
    isForGrownUps(view) && action(drinking ? "Not drinking" : "Drinking again", () => play({ type: "dry", player, dry: drinking })),
    view.terms?.has_drinks && action(limit === null ? "Set a limit" : `Limit: ${limit}`, () => setLimit(player)),
    view.set_size > 0 && action("Out of cards", () => play({ type: "out", player }), inPlay),
    action("Leaving", leave, inPlay),
  ];
}

export function fixPlayer(seat) {
  // Someone on water loses their tally at 0. Its row stays, or the next quick tap would land on their sets.
  const hasSips = view.players[seat].sips !== null;
  const sips = () => (hasSips || view.players[seat].sips !== null) && sipTally(seat);
  const sets = () => [setTally(seat), group("sets", setButtons(seat))];
  open(view.players[seat].name,
    () => [sips(), ...(view.set_size ? sets() : []), group("options", playerActions(seat))],
    () => [view.players[seat], view.over, view.turn]);
}

const askAgain = async () => pad.ask(await pickPlayer("Who asked?"), anyRank);
const answerAgain = () => pick("The answer was…", [["Go fish", { type: "go_fish" }], ...pad.handOvers()]);
const AGAIN = {
  ask: askAgain,
  give: answerAgain,
  go_fish: answerAgain,
  book: () => pad.book(anyRank),
  card: pad.flip,
  failed: pad.failed,
  out: pad.out,
  slowest: pad.naming("slowest", "Who was last?", { nobody: true }),
  highest: pad.naming("highest", "Who was highest?", { nobody: true }),
  treat: pad.naming("treat", "Who was picked?", { drinkers: true }),
  king: () => pick("Any king?", [["Yes", { type: "king", shown: true }], ["No", { type: "king", shown: false }]]),
};

function moveRow({ entry, place, kind, text }) {
  const change = (moves) => send("change", { entry, place, moves });
  return element("li", {},
    element("span", {}, capitalised(text)),
    action("Change", async () => change([await AGAIN[kind]()]), { disabled: !AGAIN[kind], "aria-label": `Change: ${text}` }),
    action("Remove", () => change([]), { "aria-label": `Remove: ${text}` }));
}

// The list is not updated while it is open, so that a new move cannot shift the rows under a finger.
export function fixMoves() {
  const rows = view.moves.map(moveRow);
  open("The latest moves", () => (rows.length ? element("ol", { className: "moves" }, ...rows) : element("p", {}, "Nothing has happened yet.")));
}
