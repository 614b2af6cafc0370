"""Tells real speakers apart by their voiceprints. None of them was heard in training."""

import time
from collections.abc import Iterator

import numpy as np

from benchmarks.options import Options
from companion.audio.voiceprint import Voiceprint, costs, voiceprint
from companion.sampling import Samples
from simulation.room import Room, babble, rumble
from training.speakers import Speaker, Trial, excerpt, on_one_microphone, read, trials

TABLES = {"two children, two adults": 2, "four children": 4, "four adults": 0}  # The values are counts of children.
BARS = {"two children, two adults": 0.93, "four children": 0.85}  # The accuracy to reach after 8 samples of 1.2 s.
ROOMS, TABLES_PER_ROOM = 6, 200
Heard = list[tuple[Speaker, list[Voiceprint]]]


def measure(options: Options) -> None:
    if not options.speech:
        print("skipped: it needs a folder of recorded speakers, given with --speech")
        return
    held_out = [speaker for speaker in read(options.speech) if speaker.held_out]
    speakers = [speaker for speaker in held_out if speaker.can_play and (speaker.child or speaker.adult)]
    talk = [sentence for speaker in held_out if not speaker.can_play for sentence in speaker.sentences]
    children = sum(speaker.child for speaker in speakers)
    print(f"{children} children and {len(speakers) - children} adults; a random seat each time, noise 18 dB down")
    chance = np.random.default_rng(0)
    rooms = [Room(babble(talk, chance) if number % 2 else rumble(chance)) for number in range(ROOMS)]
    for title, group, seconds, bars in (
        ("1.2 s", speakers, 1.2, BARS),
        ("0.6 s", speakers, 0.6, {}),
        ("0.4 s", speakers, 0.4, {}),
        ("1.2 s, every long-term spectrum made the same", on_one_microphone(speakers), 1.2, {}),
    ):
        print(f"{title}, after 1 / 2 / 8 samples of each")
        report([hear(group, seconds, room, chance) for room in rooms], bars, chance)
    speed([rooms[0].hear(excerpt(speaker.sentences[0], 1.5, chance), chance) for speaker in speakers] * 10)


def hear(speakers: list[Speaker], seconds: float, room: Room, chance: np.random.Generator) -> Heard:
    """Takes only one voiceprint from each sentence, so that no trial is matched against its own recording."""
    return [
        (speaker, [voiceprint(room.hear(excerpt(each, seconds, chance), chance)) for each in speaker.sentences])
        for speaker in speakers
    ]


def tables(rooms: list[Heard], children: int, samples: int, chance: np.random.Generator) -> Iterator[Trial]:
    """Yields trials at random tables. Each has four known players and one visitor, whose voice has no samples."""
    for heard in rooms * TABLES_PER_ROOM:
        order = [heard[index] for index in chance.permutation(len(heard))]
        young, old = ([prints for speaker, prints in order if speaker.child == child] for child in (True, False))
        others = young[children:] + old[4 - children :]
        table = [*young[:children], *old[: 4 - children], others[chance.integers(len(others))]]
        yield from trials(table, [samples] * 4 + [0], chance)


def report(rooms: list[Heard], bars: dict[str, float], chance: np.random.Generator) -> None:
    for name, children in TABLES.items():
        scores = [score(list(tables(rooms, children, samples, chance))) for samples in (1, 2, 8)]
        columns = [f"{what} {' / '.join(f'{each[what]:.1%}' for each in scores)}" for what in scores[0]]
        verdict = "" if name not in bars else f"; bar of {bars[name]:.0%} "
        if verdict:
            verdict += "met" if scores[-1]["right"] >= bars[name] else "MISSED"
        print(f"  {name}: {'; '.join(columns)}{verdict}")


def score(tried: list[Trial]) -> dict[str, float]:
    found = np.array([costs(each.heard, each.known, each.shares)[:4] for each in tried])
    speakers = np.array([each.speaker for each in tried])
    players, visitors = found[speakers < 4], found[speakers == 4]
    odds = np.exp(-players)
    return {
        "right": np.mean(players.argmin(axis=1) == speakers[speakers < 4]),
        # This is the mean confidence in the best match. It equals "right" if the costs are well calibrated.
        "sure": np.mean(odds.max(axis=1) / odds.sum(axis=1)),
        "visitors told": np.mean(visitors.min(axis=1) > 0),
        "players taken for one": np.mean(players.min(axis=1) > 0),
    }


def speed(utterances: list[Samples]) -> None:
    started = time.perf_counter()
    prints = [voiceprint(each) for each in utterances]
    print(f"a print of 1.5 s: {(time.perf_counter() - started) / len(prints) * 1000:.1f} ms")
    known, shares = (prints * 300)[:300], np.full((300, 4), 0.25, np.float32)
    started = time.perf_counter()
    for heard in prints:
        costs(heard, known, shares)
    print(f"its costs against 300 known: {(time.perf_counter() - started) / len(prints) * 1000:.2f} ms")
