// The dialogs for correcting a player, one of their sets, or one of the latest moves.

import { smallCard } from "./cards.js";
import * as pad from "./pad.js";
import { button, capitalised, counted, element } from "./parts.js";
import { isForGrownUps, play, send, view } from "./referee.js";
import { action, askFirst, group, open, pick, pickPlayer, pickRank } from "./sheet.js";

const anyRank = () => true;

function setName(rank, shown = view) {
  const card = shown.cards.find((each) => each.rank === rank);
  return card ? `${shown.set_noun[0]} of ${card.name}` : `unnamed ${shown.set_noun[0]}`;
}

export function setButtons(seat, shown = view) {
  const { name, sets, guesses } = shown.players[seat];
  return sets.map((rank, place) => {
    const guessed = guesses.includes(place);
    const label = `${name}’s ${setName(rank, shown)}${guessed ? ", a guess" : ""}`;
    return button(smallCard(rank, shown.cards), () => fixSet(seat, rank, guessed), { className: guessed ? "set guessed" : "set", "aria-label": label });
  });
}

function fixSet(player, rank, guessed) {
  const change = (changes) => play({ type: "set_change", player, rank, new_player: player, new_rank: rank, ...changes });
  const rename = async () => change({ new_rank: await pickRank(`It is a ${view.set_noun[0]} of…`) });
  const others = view.players.flatMap((other, seat) => (seat === player ? [] : [action(`It’s ${other.name}’s`, () => change({ new_player: seat }))]));
  open(`${view.players[player].name}’s ${setName(rank)}`, () => [
    group("options", [guessed && action("That’s right", () => change({})), ...others]),
    group("options", [
      action(rank ? "Wrong card" : "Name it", rename, { disabled: !view.cards.some((card) => card.in_play) }),
      action("Take it away", () => change({ new_player: null })),
    ]),
  ]);
}

function tally(player) {
  const count = view.players[player].sets.length;
  const step = (label, name, by) =>
    button(label, () => send("tally", { player, count: count + by }), { className: "repeats", "aria-label": name, disabled: count + by < 0 });
  return group("tally", [step("−", "One fewer", -1), element("output", {}, counted(count, view.set_noun)), step("+", "One more", +1)]);
}

function playerActions(player) {
  const { name, status, drinking } = view.players[player];
  if (status === "left") return [action("Back in the game", () => send("newcomer", { player }))];
  const leave = async () => {
    await askFirst(`${name}’s cards will go back in the pond.`, `${name} is leaving`);
    play({ type: "leave", player });
  };
  const inPlay = { disabled: view.over };
  return [
    action(`It’s ${name}’s turn`, () => play({ type: "turn", player }), inPlay),
    view.set_size > 0 && action("Out of cards", () => play({ type: "out", player }), inPlay),
    isForGrownUps(view) && action(drinking ? "Not drinking" : "Drinking again", () => play({ type: "dry", player, dry: drinking })),
    action("Leaving", leave, inPlay),
  ];
}

export function fixPlayer(seat) {
  const sets = () => [tally(seat), group("sets", setButtons(seat))];
  open(view.players[seat].name,
    () => [group("options", playerActions(seat)), ...(view.set_size ? sets() : [])],
    () => [view.players[seat], view.over]);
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
