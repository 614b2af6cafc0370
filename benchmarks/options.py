"""What the command line passes to each benchmark."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Options:
    """`python -m benchmarks --help` explains each field but the first."""

    scratch: Path  # This folder is deleted when the run ends.
    model: str
    against: Path | None
    peer: str
    clips: Path | None
    players: str
    speech: Path | None
    hours: float
