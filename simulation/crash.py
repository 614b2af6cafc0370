"""Kills gofish in the middle of a game, to see what its saved game keeps."""

import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path

from companion.store.games import load
from simulation.dealer import Deal
from simulation.table import Table

NEW_GAME = ["play", "--input", "-", "--mute", "--json", "--players", "Maya,Leo", "--rules", "family"]


def kill_at_a_random_moment(seed: int, home: Path) -> tuple[list[str], list[str]]:
    """Returns the moves that were announced before the kill, and the moves that the saved game holds."""
    chance, deal = random.Random(seed), Deal(seed, 2)
    command = [sys.executable, "-m", "companion", *NEW_GAME]
    env = os.environ | {"GOFISH_HOME": str(home)}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env, text=True) as referee:
        assert referee.stdin and referee.stdout
        referee.stdin.write("\n".join(deal.words) + "\n")
        referee.stdin.flush()
        shown = [referee.stdout.readline() for _ in range(chance.randrange(2, 60))]
        time.sleep(chance.random() / 50)
        referee.kill()
        shown += referee.stdout.readlines()
    announced = [
        note["text"] for note in (json.loads(line) for line in shown if line.endswith("\n")) if note["type"] == "move"
    ]
    saved = load(next((home / "games").glob("*.jsonl")))
    assert saved is not None, "the saved game is empty"
    again = Table(deal.names)
    again.say(*deal.words[: sum(type(entry).__name__ == "Heard" for entry in saved.entries)])
    assert saved.replay().table == again.game.table
    return announced, [note.text for note in again.notes if note.type == "move"]
