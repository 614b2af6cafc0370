"""Fits a recogniser's thresholds, on voices, names and nouns that no adapter was trained on."""

import argparse
import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import islice
from math import exp, log
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from companion import paths
from companion.audio.utterances import cut
from companion.engines.choosing import open_engine
from companion.engines.models import ModelStore
from companion.engines.protocol import Engine
from companion.engines.whisper import Whisper
from companion.game.moves import Give, GoFish
from companion.game.table import Asked
from companion.parsing.commands import Act
from companion.parsing.context import Context
from companion.parsing.parser import parse
from companion.understanding.interpreter import hints
from companion.understanding.weighing import Evidence, Thresholds, thresholds, understand
from training import speakers
from training.adapter import script, tables, voices
from training.adapter.examples import Rooms
from training.adapter.real_speech import recorded
from training.adapter.splicing import splices
from training.adapter.voices import Spoken

# Each source of speech is heard at these signal-to-noise ratios, in dB.
LEVELS = {"held-out-kokoro": (14,), "held-out-festival": (18,), "sentence": (18,)}
LEVELS |= dict.fromkeys(["spliced", "word", "cut"], (25,))
# These kinds of line make up most of a game, so each is heard at several signal-to-noise ratios.
USUAL, USUAL_LEVELS = ("ask", "set", "answer", "usual"), (22, 14, 9, 6)
SPLICES, WORDS, SENTENCES = 120, 60, 400
REPLIES = ("Yes.", "No.", "Here.", "One.", "Two.", "Three.")
# Each outcome's harm is relative to a missed move. A question costs nearly as much, because the referee may ask only
# rarely. A wrong move is worse, though later play often corrects it.
HARM = {"right": 0, "missed": 1, "asked": 0.9, "wrong": 2.5, "chatter taken": 3, "chatter asked about": 0.3}
SCORING = 0.015  # Scoring alternative wordings delays the reply, which counts as this much harm.
SUREST = -0.3  # A transcript with a log-likelihood above this is always accepted without scoring alternatives.
NATS = np.arange(0, 20.1, 0.5).tolist()
COSTS = {
    "trust": np.arange(0.3, 2.01, 0.05).tolist(),
    **dict.fromkeys(["sound", "chatter", "card_talk", "stray_word", "unheard"], NATS),
    "per_word": [0, 0.25, 0.5, 0.75, 1, 1.5],
}
DECISIONS = {
    # A transcript that is any less likely than these is always checked, though that seldom helps these voices.
    **dict.fromkeys(["sure", "sure_of_talk"], (SUREST, -0.45, -0.6, -0.9, -1.2, -1.6, -2)),
    **dict.fromkeys(["move_margin", "doubt"], (0.1, 0.3, 0.5, 0.75, 1, 1.5, 2, 3)),
    "margin": (0.1, 0.3, 0.5, 0.75, 1, 1.5),  # With more, a short call that has no rival would still be asked about.
}
HEADER = "# Written by python -m training.thresholds. companion/understanding/weighing.py explains each.\n"


class Trial(NamedTuple):
    evidence: Evidence
    meant: tuple[Act, ...]  # These are the acts that the line gives when it is typed.
    source: str


def held_out(recordings: Path, kokoro: Path, work: Path) -> list[Spoken]:
    chance = random.Random(0)
    real = recorded([speaker for speaker in speakers.read(recordings) if speaker.held_out], work)
    replies = [each for each in real if each.source == "cut" and each.line.text in REPLIES]
    return [
        *voices.for_fitting(kokoro, work),
        *islice(splices([*voices.pieces(work), *real], chance, ["real picture", "real rank"]), SPLICES),
        *(each for each in real if each.source == "word"),
        *replies,
        *chance.sample([each for each in real if each.source == "cut" and each.line.text not in REPLIES], WORDS),
        *chance.sample([each for each in real if each.source == "sentence"], SENTENCES),
    ]


def trials(engine: Engine, speech: Sequence[Spoken]) -> list[Trial]:
    limits = msgspec.structs.replace(thresholds()[engine.name], sure=SUREST, sure_of_talk=SUREST)

    def trial(spoken: Spoken, context: Context) -> Trial:
        evidence = Evidence(engine.hear(spoken.samples, hints(context)), context)
        understand(evidence, limits)  # This call makes the engine score the alternatives now, on the worker thread.
        evidence.forget_the_sound()
        return Trial(evidence, parse(spoken.line.text, context).acts, spoken.source)

    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(lambda heard: trial(*heard), _in_rooms(speech)))


def _in_rooms(speech: Sequence[Spoken]) -> Iterator[tuple[Spoken, Context]]:
    chance, rooms = random.Random(0), Rooms(speech, seed=1_000_000)
    for line, samples, source in speech:
        # New names cannot be scored against phrasings, and half of an ask is understood only with its other half.
        if line.kind in ("set-up", "piece"):
            continue
        for level in USUAL_LEVELS if source == "held-out-kokoro" and line.kind in USUAL else LEVELS[source]:
            context = _moment(line, chance)
            heard = list(cut([rooms.hear(samples, level)]))
            if len(heard) == 1:
                yield Spoken(line, heard[0].samples, source), context


def _moment(line: script.Line, chance: random.Random) -> Context:
    """Choose a context for a line: an open ask for an answer, no open ask for a call, and either for chatter."""
    table = line.table if line.table and len(line.table.names) > 1 else tables.table(chance, unseen=True)
    unnamed = [player for player, name in enumerate(table.names) if name not in line.text]
    turn = replace(table, ranks=table.deck.ranks, turn=chance.choice(unnamed or [0]))
    asked = replace(turn, ask=Asked(turn.turn or 0, None, chance.choice(table.deck.ranks)))
    if line.kind in ("ask", "set"):
        return turn
    if line.kind in script.REPLIES:
        return replace(turn, expects=script.REPLIES[line.kind])
    answers = any(isinstance(act, Give | GoFish) for act in parse(line.text, asked).acts)
    return asked if answers else chance.choice([turn, asked])


def surprise(tried: Sequence[Trial], limits: Thresholds) -> float:
    """Return the total log loss of the true meanings, in nats. Minimising the loss calibrates the costs as log-odds."""
    total = 0.0
    for evidence, meant, _ in tried:
        if meant in (costs := evidence.costs(limits)):
            least = min(costs.values())
            total += costs[meant] - least + log(sum(exp(least - cost) for cost in costs.values()))
    return total


def outcome(trial: Trial, limits: Thresholds) -> str:
    understood = understand(trial.evidence, limits)
    if understood.verdict == "ask":
        return "asked" if trial.meant else "chatter asked about"
    if understood.acts == trial.meant:
        return "right"
    return "chatter taken" if not trial.meant else "wrong" if understood.acts else "missed"


def harm(tried: Sequence[Trial], limits: Thresholds) -> float:
    total = sum(HARM[outcome(trial, limits)] + SCORING * (not trial.evidence.plain(limits)) for trial in tried)
    return round(total, 1)


def descend(
    limits: Thresholds, choices: Mapping[str, Sequence[float]], loss: Callable[[Thresholds], float]
) -> Thresholds:
    """Minimise the loss by coordinate descent, changing one threshold at a time until no change helps."""
    before = None
    while limits != before:
        before = limits
        for name, values in choices.items():
            others = (msgspec.structs.replace(limits, **{name: round(value, 2)}) for value in values)
            limits = min([limits, *others], key=loss)
    return limits


def fit(tried: Sequence[Trial], limits: Thresholds) -> Thresholds:
    limits = msgspec.structs.replace(limits, sure=SUREST, sure_of_talk=SUREST)
    doubtful = [trial for trial in tried if not trial.evidence.plain(limits)]
    limits = descend(limits, COSTS, partial(surprise, doubtful))
    # The search has several starting points, because scoring alternatives helps only with the right margins.
    # The most cautious comes first, and so wins a tie.
    starts = (msgspec.structs.replace(limits, margin=each, move_margin=each, doubt=0.1) for each in (1.5, 1, 0.5))
    return min((descend(start, DECISIONS, partial(harm, doubtful)) for start in starts), key=partial(harm, doubtful))


def written(tables: Mapping[str, Thresholds]) -> str:
    return HEADER + "".join(
        f"\n[{name}]\n" + "".join(f"{key} = {value:g}\n" for key, value in msgspec.to_builtins(limits).items())
        for name, limits in sorted(tables.items())
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.thresholds", description=__doc__)
    parser.add_argument("model", help="a name, folder or zip, for either engine")
    for folder in ("--speech", "--kokoro", "--work"):
        parser.add_argument(folder, type=Path, required=True, help="as for python -m training.adapter")
    parser.add_argument("--stock", action="store_true", help="Whisper without its adapter, on a third of the speech")
    options = parser.parse_args()
    speech = held_out(options.speech, options.kokoro, options.work)
    model = (store := ModelStore()).get(options.model)
    engine = Whisper(store.built(model, adapted=False).folder) if options.stock else open_engine(model)
    tried = trials(engine, speech[:: 3 if options.stock else 1])
    limits = fit(tried, thresholds()[engine.name])
    (paths.CONFIG / "thresholds.toml").write_text(written(thresholds() | {engine.name: limits}), encoding="utf-8")
    for source in LEVELS:
        print(source, dict(Counter(outcome(trial, limits) for trial in tried if trial.source == source)))


if __name__ == "__main__":
    main()
