"""Measures the accuracy and speed of scoring from typed lines, and whether saved games survive a kill."""

import random
import time

import numpy as np

from benchmarks.options import Options
from companion.game.log import Entry, Heard, Undo
from companion.store.games import Archive
from companion.variants import open_game
from simulation.crash import kill_at_a_random_moment
from simulation.dealer import Deal
from simulation.real_table import RealDeal
from simulation.table import Table

TABLES = [(preset, players) for preset in ("family", "drinking") for players in (2, 3, 4, 6)] + [("drinking", 8)]


def measure(options: Options) -> None:
    archive, times = Archive(options.scratch / "typed", print), []
    for lost in (0, 0.03):
        exact = total = 0
        for seed, (preset, players) in enumerate(TABLES * 2):
            deal, chance = Deal(seed, players, preset, loose=True), random.Random(seed)
            table = Table(deal.names, preset, archive=archive)
            for words in (words for words in deal.words if chance.random() >= lost):
                started = time.perf_counter()
                table.say(words)
                times.append(time.perf_counter() - started)
            exact, total = exact + sum(table.sets[name] == deal.sets[name] for name in deal.names), total + players
            table.referee.close()
        print(f"{lost:.0%} of lines lost: {exact} of {total} players scored exactly")
    print(f"a typed line, saved and answered: {np.percentile(times, 95) * 1000:.1f} ms at the 95th percentile")

    times = []
    for seed in range(2):
        deal = RealDeal(seed, 10, "drinking")
        table = Table(deal.names, "drinking", archive=Archive(options.scratch / "ten", print))
        for line in (line for line in deal.script if line.words):
            started = time.perf_counter()
            table.say(f"{line.speaker}: {line.words}" if seed else line.words)
            times.append(time.perf_counter() - started)
        table.referee.close()
    print(f"the same at a real table of ten: {np.percentile(times, 95) * 1000:.1f} ms")

    longest = max(archive.games(), key=lambda saved: len(saved.entries))
    seconds = []
    # To make a long log, the game is played and undone repeatedly. The table is read after each entry, as in play.
    heard = [entry for entry in longest.entries if isinstance(entry, Heard)]
    for rounds in (1, 10):
        started = time.perf_counter()
        game = open_game(longest.header.game)
        for _ in range(rounds):
            first = len(game.log.entries)
            entries: list[Entry] = [*heard, Undo(first)]
            for entry in entries:
                game.append(entry)
                assert game.table
        seconds.append(time.perf_counter() - started)
    print(f"{len(longest.entries)} entries: {seconds[0]:.2f} s; ten times as long: x{seconds[1] / seconds[0]:.1f}")


def kills(options: Options) -> None:
    runs = [kill_at_a_random_moment(seed, options.scratch / f"kill-{seed}") for seed in range(200)]
    losses = sum(kept[: len(announced)] != announced for announced, kept in runs)
    print(f"{len(runs)} kills, {sum(len(announced) for announced, _ in runs)} moves announced: {losses} lost any")
