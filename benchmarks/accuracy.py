"""Compares the accuracy and the speed of `gofish hear` with those of peer.py, on the same clips."""

import csv
import importlib.util
import json
import subprocess
import sys
import time

from benchmarks import clips
from benchmarks.options import Options
from benchmarks.releases import releases
from simulation.labels import labels

TIMED_CLIPS = 80
Row = dict[str, str]  # One clip's row of index.tsv, by column name.


def contestants(options: Options) -> dict[str, list[str]]:
    found = {
        name: [*program, "hear", "--json", "--model", options.model] for name, program in releases(options).items()
    }
    if importlib.util.find_spec("faster_whisper"):
        found["peer"] = [sys.executable, "-m", "benchmarks.peer", "--model", options.peer]
    else:
        print("The peer is left out. To include it: pip install faster-whisper")
    return found


def index(options: Options) -> list[Row]:
    folder = options.clips or clips.make(options.scratch / "clips")
    with (folder / "index.tsv").open(encoding="utf-8-sig") as file:
        return [
            {"group": "all", **row, "path": str(folder / row["file"])} for row in csv.DictReader(file, delimiter="\t")
        ]


def table_of(row: Row) -> tuple[str, str, str]:
    """Returns the context, the players and the picture cards that a clip is to be heard with."""
    return row["context"], row.get("players") or "", row.get("cards") or ""


def hear(program: list[str], rows: list[Row], usual_players: str) -> list[str]:
    """Returns the label that the program gives each clip. The clips must all have the same `table_of`."""
    context, players, cards = table_of(rows[0])
    flags = ["--players", players := players or usual_players, *(["--cards", cards] if cards else [])]
    flags += ["--after", f"{players.split(',')[1]}, any sevens?"] if context == "asked" else []
    command = [*program, *flags, *(row["path"] for row in rows)]
    return labels(map(json.loads, subprocess.run(command, capture_output=True, check=True).stdout.splitlines()))


def measure(options: Options) -> None:
    rows = index(options)
    for name, program in contestants(options).items():
        results: list[tuple[Row, str]] = []
        for table in dict.fromkeys(map(table_of, rows)):
            if not (name == "peer" and table[2]):  # The peer does not support picture decks.
                batch = [row for row in rows if table_of(row) == table]
                results += zip(batch, hear(program, batch, options.players), strict=True)
        moves = [(row["group"], row["expected"], got) for row, got in results if row["expected"] != "none"]
        for group in dict.fromkeys(group for group, _, _ in moves):
            right = [expected == got for within, expected, got in moves if within == group]
            print(f"{name}, {group}: {sum(right)} of {len(right)} right")
        chatter = [got for row, got in results if row["expected"] == "none"]
        wrong = sum(got not in (expected, "none") for _, expected, got in moves)
        taken = len(chatter) - chatter.count("none")
        print(f"{name}: {wrong} of {len(moves)} taken for another move; {taken} of {len(chatter)} chatter clips taken")


def race(options: Options) -> None:
    rows, seconds = [row for row in index(options) if table_of(row) == ("turn", "", "")][:TIMED_CLIPS], {}
    for name, program in contestants(options).items():
        hear(program, rows[:1], options.players)  # This run is untimed, because it may fetch and build the model.
        started = time.monotonic()
        hear(program, rows, options.players)
        seconds[name] = time.monotonic() - started
        print(f"{name}: {seconds[name]:.1f} s for {len(rows)} clips, start-up included")
    if "peer" in seconds:
        print(f"ratio: {seconds['gofish'] / seconds['peer']:.3f}")
