"""Measures accuracy, speed and memory. docs/measurements.md explains each part."""

import argparse
import os
import tempfile
from pathlib import Path

from benchmarks import accuracy, endurance, live, real, requests, tables, typed, voices
from benchmarks.options import Options

PARTS = {
    "accuracy": accuracy.measure,
    "real": real.measure,
    "peer": accuracy.race,
    "live": live.measure,
    "talk-over": live.talk_over,
    "voices": voices.measure,
    "typed": typed.measure,
    "requests": requests.measure,
    "tables": tables.measure,
    "touch": tables.by_touch,
    "kills": typed.kills,
    "endurance": endurance.measure,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--model", default="whisper-base", help="a name, folder or zip, for either engine")
    parser.add_argument("--against", type=Path, help="a checkout of another release, to run beside this one")
    parser.add_argument("--clips", type=Path, help="a folder of your own audio, with an index.tsv")
    parser.add_argument("--players", default="Maya,Leo,Sam,Grandma", help="the names in those clips")
    parser.add_argument("--speech", type=Path, help="a folder of recorded speakers, for real and voices")
    parser.add_argument("--hours", type=float, default=3, help="of talk, for endurance")
    arguments = vars(parser.parse_args())
    parts: list[str] = arguments.pop("parts")
    if unknown := set(parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GOFISH_HOME"] = f"{scratch}/home"
        options = Options(Path(scratch), **arguments)
        for name in parts or PARTS:
            print(f"\n{name}", flush=True)
            PARTS[name](options)


main()
