"""Measures accuracy, speed and memory. docs/measurements.md explains each part."""

import argparse
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks import accuracy, decks, endurance, live, phone, real, requests, stranger, tables, typed, voices
from benchmarks.options import Options

PARTS: dict[str, Callable[[Options], None]] = {
    "accuracy": accuracy.measure,
    "real": real.measure,
    "stranger": stranger.measure,
    "peer": accuracy.race,
    "live": live.measure,
    "talk-over": live.talk_over,
    "phone": phone.measure,
    "phone-memory": phone.memory,
    "phone-accuracy": phone.accuracy,
    "voices": voices.measure,
    "typed": typed.measure,
    "requests": requests.measure,
    "tables": tables.measure,
    "decks": decks.measure,
    "touch": tables.by_touch,
    "kills": typed.kills,
    "endurance": endurance.measure,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--model", default="whisper-base", help="a name, folder or zip, for either engine")
    parser.add_argument("--against", type=Path, help="a checkout of another release, with its own .venv")
    parser.add_argument("--peer", default="base", help="the name or the folder of faster-whisper's model")
    parser.add_argument("--clips", type=Path, help="a folder of your own audio, with an index.tsv")
    parser.add_argument("--players", default="Maya,Leo,Sam,Grandma", help="the names in those clips")
    parser.add_argument("--speech", type=Path, help="a folder of recorded speakers, for real and voices")
    parser.add_argument("--hours", type=float, default=3, help="of talk, for endurance")
    parser.add_argument("--games", type=int, default=decks.GAMES, help="how many seeds to play, for decks")
    parser.add_argument("--seed", type=int, default=0, help="the first of those seeds")
    parser.add_argument("--deck", choices=decks.CHOICES, help="play only the seeds of this deck or group")
    parser.add_argument("--no-comparison", action="store_true", help="leave out the games with playing cards")
    parser.add_argument("--show", type=int, metavar="SEED", help="print that game beside the truth, and play no other")
    parser.add_argument("--voices", action="store_true", help="show it with voices")
    arguments = vars(parser.parse_args())
    games = decks.Games(**{field: arguments.pop(field) for field in decks.Games._fields})
    parts: list[str] = arguments.pop("parts")
    if unknown := set(parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GOFISH_HOME"] = f"{scratch}/home"
        options = Options(Path(scratch), **arguments)
        for name in parts or PARTS:
            print(f"\n{name}", flush=True)
            decks.measure(options, games) if name == "decks" else PARTS[name](options)


main()
