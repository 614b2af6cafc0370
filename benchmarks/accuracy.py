"""`gofish hear` and the peer, on the same clips."""

import csv
import importlib.util
import json
import subprocess
import sys
import time
from argparse import Namespace

from benchmarks import clips
from companion.engines.models import ModelStore
from simulation.labels import labels

RACE = 80  # clips


def contestants(options: Namespace) -> dict[str, list[str]]:
    found = {"gofish": ["companion", "hear", "--json", "--model", options.model]}
    if importlib.util.find_spec("faster_whisper"):
        found["peer"] = ["benchmarks.peer", "--model", str(ModelStore().get("whisper-base").folder)]
    else:
        print("The peer is left out. To include it: pip install faster-whisper")
    return found


def index(options: Namespace) -> list[dict]:
    folder = options.clips or clips.make(options.scratch / "clips")
    with (folder / "index.tsv").open(encoding="utf-8-sig") as file:
        return [
            {"group": "all", **row, "path": str(folder / row["file"])} for row in csv.DictReader(file, delimiter="\t")
        ]


def hear(program: list[str], rows: list[dict], players: str) -> list[str]:
    after = ["--after", f"{players.split(',')[1]}, any sevens?"] if rows[0]["context"] == "asked" else []
    command = [sys.executable, "-m", *program, "--players", players, *after, *(row["path"] for row in rows)]
    return labels(map(json.loads, subprocess.run(command, capture_output=True, check=True).stdout.splitlines()))


def measure(options: Namespace) -> None:
    rows = index(options)
    for name, program in contestants(options).items():
        results = []
        for context in ("turn", "asked"):
            if batch := [row for row in rows if row["context"] == context]:
                results += zip(batch, hear(program, batch, options.players), strict=True)
        moves = [(row["group"], row["expected"], got) for row, got in results if row["expected"] != "none"]
        for group in dict.fromkeys(group for group, _, _ in moves):
            right = [expected == got for within, expected, got in moves if within == group]
            print(f"{name}, {group}: {sum(right)} of {len(right)} right")
        chatter = [got for row, got in results if row["expected"] == "none"]
        wrong = sum(got not in (expected, "none") for _, expected, got in moves)
        taken = len(chatter) - chatter.count("none")
        print(f"{name}: {wrong} of {len(moves)} taken for another move; {taken} of {len(chatter)} chatter clips taken")


def race(options: Namespace) -> None:
    rows, seconds = [row for row in index(options) if row["context"] == "turn"][:RACE], {}
    for name, program in contestants(options).items():
        started = time.monotonic()
        hear(program, rows, options.players)
        seconds[name] = time.monotonic() - started
        print(f"{name}: {seconds[name]:.1f} s for {len(rows)} clips, start-up included")
    if "peer" in seconds:
        print(f"ratio: {seconds['gofish'] / seconds['peer']:.2f}")
