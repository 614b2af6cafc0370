// The top of the page: whose turn it is, the card that is wanted, and any question with its answers.

import { largeCard } from "./cards.js";
import { newGame } from "./menu.js";
import { gameNight } from "./night.js";
import { $, button, creature, redraw, write } from "./parts.js";
import { send, view } from "./referee.js";
import { askFirst, pick } from "./sheet.js";

const MASCOTS = [0, 3, 2];
const SHORT = 2; // Answers of at most this many characters get narrow buttons.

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

export function answers(prompt) {
  if (!prompt) return view.phase === "over" ? afterTheGame() : [];
  const every = prompt.choices.map(({ label }, choice) => [label, choice]);
  const other = async () => answer(prompt, await pick(prompt.text, every, "numbers"));
  return [
    ...prompt.choices.map(({ label, rare }, choice) => !rare && button(label, () => answer(prompt, choice), { className: prompt.repeats ? "fit repeats" : "fit" })),
    prompt.choices.some(({ rare }) => rare) && button("Other", other, { id: "other" }),
  ];
}

export function drawStage() {
  const { card, featured, prompt, loading } = view;
  const [headline, caption] = words();
  const seats = view.phase === "setup" ? MASCOTS : featured;
  $("stage").className = featured.length === 1 && !prompt ? `seat-${featured[0]}` : "";
  $("stage").classList.toggle("asking", Boolean(prompt));
  redraw($("picture"), [card, card && [view.cards, view.playing_cards], seats, !prompt], () => (card ? largeCard(card, view) : prompt ? [] : seats.slice(0, MASCOTS.length).map(creature)));
  write($("headline"), headline);
  write($("caption"), caption);
  write($("notes"), prompt && view.moves.length ? "" : view.notes.join(" "));
  redraw($("answers"), [prompt?.key, prompt?.choices, view.phase], () => answers(prompt));
  $("answers").classList.toggle("short", Boolean(prompt?.choices.every(({ label }) => label.length <= SHORT)));
  write($("subtitles"), view.form?.problem || view.subtitle || (view.set_size && view.awaiting ? view.last_move : ""));
  if (Number.isInteger(loading?.percent)) $("progress").value = loading.percent;
  else $("progress").removeAttribute("value");
}
