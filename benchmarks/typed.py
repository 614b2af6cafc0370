"""The game and its log, without sound."""

import random
import time
from argparse import Namespace

import numpy as np

from companion.game.log import Heard, Undo
from companion.store.games import Archive
from companion.variants import open_game
from simulation.crash import kill_at_a_random_moment
from simulation.dealer import Deal
from simulation.real_table import RealDeal
from simulation.table import Table

TABLES = [(preset, players) for preset in ("family", "drinking") for players in (2, 3, 4, 6)] + [("drinking", 8)]


def measure(options: Namespace) -> None:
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
    for rounds in (1, 10):  # played and taken back, over and over, with the table derived as it was in play
        started = time.perf_counter()
        game = open_game(longest.header.game)
        for _ in range(rounds):
            first = len(game.log.entries)
            for entry in [*(each for each in longest.entries if isinstance(each, Heard)), Undo(first)]:
                game.append(entry)
                assert game.table
        seconds.append(time.perf_counter() - started)
    print(f"{len(longest.entries)} entries: {seconds[0]:.2f} s; ten times as long: x{seconds[1] / seconds[0]:.1f}")


def kills(options: Namespace) -> None:
    runs = [kill_at_a_random_moment(seed, options.scratch / f"kill-{seed}") for seed in range(200)]
    losses = sum(kept[: len(announced)] != announced for announced, kept in runs)
    print(f"{len(runs)} kills, {sum(len(announced) for announced, _ in runs)} moves announced: {losses} lost any")
