"""Live play on a virtual sound card. Linux only."""

import os
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path

import numpy as np

from benchmarks.clips import player
from benchmarks.options import Options
from benchmarks.releases import releases
from companion.sampling import RATE, Samples
from simulation.dealer import PLURAL, Deal
from simulation.sound_card import LiveGofish, SoundCard, eventually


def megabytes(pid: int | str, field: str = "VmRSS") -> float:
    return int(Path(f"/proc/{pid}/status").read_text().split(f"{field}:")[1].split()[0]) / 1000


def processor_seconds(pid: int) -> float:
    return sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")


def table(options: Options, names: list[str]) -> list[str]:
    return ["--players", ",".join(names), "--rules", "family", "--model", options.model]


def wait_for_quiet(card: SoundCard) -> None:
    time.sleep(0.9)
    eventually(lambda: not card.sounding())


def recorded_game(first_seed: int = 0) -> tuple[Deal, list[Samples]]:
    deals = (Deal(seed, 3, house=["mini"], loose=True) for seed in count(first_seed))
    deal = next(deal for deal in deals if 50 <= len(deal.lines) <= 60)
    return deal, [player(words, deal.names.index(speaker)) for speaker, words in deal.lines]


def measure(options: Options) -> None:
    """Plays a whole game with the echo at -12 dB, and times the first sound after each move, be it a cue or speech."""
    deal, sounds = recorded_game()
    figures = []
    for name, program in releases(options).items():
        print(f"{name}:")
        figures.append(play(options, program, deal, sounds))
    if options.against:
        ours, theirs = figures
        print("ratios: median {:.2f}, 95th percentile {:.2f}, quiet room {:.2f}".format(*np.divide(ours, theirs)))


def delays_of(sounds: list[Samples], card: SoundCard, moves_made: Callable[[], int]) -> list[float]:
    """Says each line, and returns the seconds from its end to the first sound back, for those that were moves."""
    delays = []
    for sound in sounds:
        moves, ended = moves_made(), time.monotonic() + len(sound) / RATE
        card.say(sound)
        time.sleep(0.8)
        wait_for_quiet(card)
        if moves_made() > moves and (answered := card.first_sound_after(ended)):
            delays.append(answered - ended)
    return delays


def play(options: Options, program: list[str], deal: Deal, sounds: list[Samples]) -> tuple[float, float, float]:
    """Returns the median and 95th-percentile delays in seconds, and the share of a core used in a quiet room."""
    with SoundCard() as card:
        card.echo(-12)
        card.hiss()
        started = time.monotonic()
        with LiveGofish(card, *table(options, deal.names), "--with", "mini", program=program) as gofish:
            print(f"start to listening: {time.monotonic() - started:.1f} s")
            wait_for_quiet(card)
            pid, before = gofish.process.pid, processor_seconds(gofish.process.pid)
            time.sleep(12)
            quiet = (processor_seconds(pid) - before) / 12
            print(f"processor in a quiet room: {quiet:.1%} of a core")
            delays = delays_of(sounds, card, lambda: len(gofish.texts("move")))
            peak = megabytes(pid, "VmHWM")
    median, slow = np.percentile(delays, [50, 95])
    print(f"end of speech to first sound, {len(delays)} moves: median {median:.2f} s, 95th percentile {slow:.2f} s")
    print(f"peak memory: {peak:.0f} MB")
    sets = {player["name"]: player["sets"] for player in gofish.notes[-1]["players"]}
    asks = sum(text.count(" asked ") - text.count(", and ") for text in gofish.texts("move"))
    print(f"scored exactly: {sets == deal.sets}; asks taken: {asks}, of {len(deal.checkpoints)} made")
    return median, slow, quiet


def talk_over(options: Options) -> None:
    """Counts the asks that are heard while the referee is explaining the rules, with the echo at -12 dB."""
    asks = [(name, ranks) for name in ("Leo", "Sam") for ranks in list(PLURAL.values())[:10]]
    sounds = [player(f"{name}, do you have any {ranks}?", voice) for voice, (name, ranks) in enumerate(asks)]
    heard = others = 0
    with SoundCard() as card:
        card.echo(-12)
        card.hiss()
        with LiveGofish(card, *table(options, ["Maya", "Leo", "Sam"])) as gofish:
            for (name, ranks), sound in zip(asks, sounds, strict=True):
                wait_for_quiet(card)
                gofish.type("How do we play?")
                eventually(card.sounding)
                time.sleep(1)
                before = len(gofish.texts("move"))
                card.say(sound)
                time.sleep(2)
                moves = gofish.texts("move")[before:]
                heard += f"Maya asked {name} for {ranks}" in moves
                others += len([move for move in moves if move != f"Maya asked {name} for {ranks}"])
                for _ in moves:
                    gofish.type("Undo")
    print(f"asks heard over the voice: {heard} of {len(asks)}; other moves: {others}")
