"""Measures how well games with a table's own deck are followed, beside playing cards at the same tables."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from benchmarks.options import Options
from simulation.decks import DECKS
from simulation.evening import Evening, deck_deal, deck_of

GAMES = 6 * len(DECKS)  # Each deck is played twice by two players, by three and by four.
GROUPS = list(dict.fromkeys(deck.group for deck in DECKS.values()))
CHOICES = [*GROUPS, *DECKS]


class Games(NamedTuple):
    """`python -m benchmarks --help` explains each field."""

    games: int = GAMES
    seed: int = 0
    deck: str | None = None
    no_comparison: bool = False
    show: int | None = None
    voices: bool = False


USUAL = Games()


def measure(options: Options, chosen: Games = USUAL) -> None:
    if chosen.show is not None:
        return _show(chosen.show, chosen.voices)
    all_seeds = range(chosen.seed, chosen.seed + chosen.games)
    for group in GROUPS:
        seeds = [seed for seed in all_seeds if DECKS[deck_of(seed)].group == group]
        seeds = [seed for seed in seeds if chosen.deck in (None, group, deck_of(seed))]
        for voices in (False, True) if seeds else ():
            print(f"{group}, {'with' if voices else 'no'} voices", flush=True)
            _report(seeds, voices, playing_cards=False)
            if not chosen.no_comparison:
                _report(seeds, voices, playing_cards=True)
    return None


def _report(seeds: Sequence[int], voices: bool, playing_cards: bool) -> None:
    games = {seed: Evening(deck_deal(seed, playing_cards), voices).play() for seed in seeds}
    marks = sum(games.values(), Counter[str]())
    asks, questions = max(1, marks["asks"]), marks["questions"]
    topics = [f"{key.removeprefix('about ')} {count}" for key, count in marks.most_common() if key.startswith("about ")]
    print(
        f"  {'playing cards' if playing_cards else 'own decks':>13}: "
        f"{marks['ended_right']} of {len(games)} end right ({marks['ended_right'] / len(games):.1%}), "
        f"turn {marks['turns_right'] / asks:.1%}, {marks['early_winners']} asks after a winner, "
        f"{100 * questions / asks:.1f} questions in 100 asks, {questions / len(games):.1f} a game "
        f"({', '.join(topics)})",
        flush=True,
    )
    if wrong := [seed for seed in seeds if not games[seed]["ended_right"]]:
        print(f"{'wrong':>15}:", ", ".join(f"{seed}" if playing_cards else f"{seed} {deck_of(seed)}" for seed in wrong))


def _show(seed: int, voices: bool) -> None:
    evening = Evening(deck_deal(seed), voices)
    evening.play()
    print(f"Seed {seed} is played with {deck_of(seed)}. The referee's opinion is in brackets, and the truth follows #.")
    print(*evening.transcript, sep="\n")
