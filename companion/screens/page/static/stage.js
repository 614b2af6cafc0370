// The top of the page: whose turn it is, the card that is wanted, and any question with its answers.

import { largeCard } from "./cards.js";
import { newGame } from "./menu.js";
import { gameNight } from "./night.js";
import { $, button, creature, element, redraw, sign, write } from "./parts.js";
import { send, view } from "./referee.js";
import { askFirst, pick } from "./sheet.js";

const MASCOTS = [0, 3, 2];
const SHORT = 2; // Answers of at most this many characters get narrow buttons.
const [ONE_ROW, QUESTION] = [80, 48]; // One row of answers is less than this many pixels high, and a question needs this many.

function words() {
  const { prompt, headline, caption, loading, offered, form } = view;
  if (loading) return [headline, `${loading.title}…`];
  if (!prompt) return [headline, caption];
  const stillMatters = view.card || view.over; // A wanted card or the final result stays on show under a question.
  return [prompt.text, stillMatters && !offered && !form ? `${headline} ${caption}` : ""];
}

async function answer({ key, choices }, choice) {
  const { warning, label } = choices[choice];
  if (warning) await askFirst(warning, label);
  send("answer", { question: key, choice });
}

const afterTheGame = () => [button("Same again", () => send("rematch")), button("New game", newGame), button("Game night", gameNight)];

const face = ({ label, player, yes }) => [player !== null && creature(player), yes !== null && sign(yes ? "yes" : "no"), label];

// A child who cannot read can see who is asking whom for which card, or who is being asked a question.
function picture() {
  const { card, featured, asked, prompt, phase } = view;
  if (prompt && prompt.player !== null) return creature(prompt.player);
  const players = prompt || view.awaiting !== "answer" ? [] : [creature(featured[0]), sign("ask"), asked !== null && creature(asked)];
  if (card) return [largeCard(card, view), players.length > 0 && element("div", { id: "who" }, ...players)];
  return prompt ? [] : (phase === "setup" ? MASCOTS : featured).slice(0, MASCOTS.length).map(creature);
}

const note = ({ text, draws }) => element("span", {}, ...(draws === null ? [] : [creature(draws), sign("draw")]), `${text} `);

export function answers(prompt) {
  if (!prompt) return view.phase === "over" ? afterTheGame() : [];
  const inDialog = (layout) => async () => answer(prompt, await pick(prompt.text, prompt.choices.map((each, choice) => [face(each), choice]), layout));
  return [
    ...prompt.choices.map((each, choice) => !each.rare && button(face(each), () => answer(prompt, choice), { className: prompt.repeats ? "fit repeats" : "fit" })),
    prompt.choices.some(({ rare }) => rare) && button("Other", inDialog("numbers"), { id: "other" }),
    button("Choose", inDialog("options"), { id: "choose" }),
  ];
}

// On a small screen, many answers would leave no room for their question. One button then opens them in the dialog.
export function foldAnswers() {
  $("answers").classList.remove("folded");
  const crowded = $("answers").offsetHeight > Math.max(ONE_ROW, $("stage").offsetHeight - QUESTION);
  $("answers").classList.toggle("folded", crowded && Boolean(view?.prompt));
}

export function drawStage() {
  const { card, featured, prompt, loading } = view;
  const [headline, caption] = words();
  const notes = prompt && view.moves.length ? [] : view.notes;
  $("stage").className = featured.length === 1 && !prompt ? `seat-${featured[0]}` : "";
  $("stage").classList.toggle("asking", Boolean(prompt));
  redraw($("picture"), [card, card && [view.cards, view.playing_cards], featured, view.asked, view.phase === "setup", prompt && [prompt.player]], picture);
  write($("headline"), headline);
  write($("caption"), caption);
  redraw($("notes"), notes, () => notes.map(note));
  redraw($("answers"), [prompt?.key, prompt?.choices, view.phase], () => answers(prompt));
  $("answers").classList.toggle("short", Boolean(prompt?.choices.every(({ label }) => label.length <= SHORT)));
  write($("subtitles"), view.form?.problem || view.subtitle || (view.set_size && view.awaiting ? view.last_move : ""));
  if (Number.isInteger(loading?.percent)) $("progress").value = loading.percent;
  else $("progress").removeAttribute("value");
}
