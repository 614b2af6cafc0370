// The More menu, for actions that are seldom needed: joining, counting up, the table's own rules, stopping, and the night's results.

import { shared } from "./link.js";
import { gameNight } from "./night.js";
import { element } from "./parts.js";
import { play, send, view } from "./referee.js";
import { action, askFirst, close, group, open } from "./sheet.js";
import { MAX_NAME, ownRules } from "./terms.js";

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
