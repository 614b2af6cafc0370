"""Measures with a real voice from a corpus that nothing was trained or fitted on: Asterisk's telephone prompts.

They are spoken by Allison Smith (CC BY-SA 3.0), and come from Debian's package asterisk-core-sounds-en-g722.
"""

import json
import re
import subprocess
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import soundfile

from benchmarks.clips import bare_room
from benchmarks.options import Options
from benchmarks.releases import releases
from companion.sampling import RATE, Samples
from companion.vocabulary import NUMBERS
from simulation.room import Room, rumble

PROMPTS = Path("/usr/share/asterisk/sounds/en_US_f_Allison")
COUNTS, SEATS = range(1, 14), 4
SHORTEST_TALK = 1.2  # A prompt of fewer seconds than this may well be a move, as "no" is.


def recording(path: Path) -> Samples:
    import av

    with av.open(str(path), format="g722") as file:
        return np.asarray(np.concatenate([frame.to_ndarray()[0] for frame in file.decode(audio=0)]) / 2**15, np.float32)


def measure(options: Options) -> None:
    if not PROMPTS.is_dir():
        print("skipped: it needs Debian's package asterisk-core-sounds-en-g722")
        return
    chance = np.random.default_rng(0)
    rooms = {"furnished": Room(rumble(chance), level=24), "bare": bare_room(chance)}

    def heard_in(room: str, sound: Samples, name: str) -> Path:
        soundfile.write(path := options.scratch / f"{room}-{name}.wav", rooms[room].hear(sound, chance), RATE)
        return path

    counts = [
        (room, count, heard_in(room, recording(PROMPTS / f"digits/{count}.g722"), f"{count}-{seat}"))
        for room, count, seat in product(rooms, COUNTS, range(SEATS))
    ]
    talk = {path.stem: recording(path) for path in sorted(PROMPTS.glob("*.g722"))}
    talk = {name: sound for name, sound in talk.items() if len(sound) > SHORTEST_TALK * RATE}
    prompts = [
        heard_in(room, sound, name) for room, (name, sound) in zip([*rooms] * len(talk), talk.items(), strict=False)
    ]
    minutes = sum(map(len, talk.values())) / RATE / 60
    for name, program in releases(options).items():
        lines = hear(program, options, "Ref, count up.", [path for _, _, path in counts])
        right = [room for (room, count, _), line in zip(counts, lines, strict=True) if is_number(line["text"], count)]
        for room in rooms:
            print(f"{name}, {room} room: {right.count(room)} of {len(COUNTS) * SEATS} counts written down right")
        lines = hear(program, options, f"{options.players.split(',')[1]}, any sevens?", prompts)
        taken = sum(bool(line["moves"]) for line in lines)
        print(f"{name}: {taken} of {len(prompts)} prompts taken for a move, in {minutes:.0f} minutes with an ask open")


def hear(program: list[str], options: Options, after: str, files: Sequence[Path]) -> list[dict[str, Any]]:
    flags = ["--json", "--model", options.model, "--players", options.players, "--after", after]
    printed = subprocess.run([*program, "hear", *flags, *files], capture_output=True, check=True).stdout
    return list(map(json.loads, printed.splitlines()))


def is_number(text: str, count: int) -> bool:
    return re.findall(r"\w+", text.lower()) in ([NUMBERS[count]], [str(count)])
