"""Reads labelled lines of table talk. corpus/README.md has the format."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from companion.game.table import Asked
from companion.parsing.context import Context
from companion.parsing.features import Value

CORPUS = Path(__file__).with_name("corpus")
NAMES = ("Maya", "Leo", "Sam", "Grandma")
_TURN, _SEVENS = Context(NAMES, turn=0), Asked(0, 1, "7")
CONTEXTS = {
    "turn": _TURN,
    "asked": replace(_TURN, ask=_SEVENS),
    "missed": replace(_TURN, turn=1, fishing=_SEVENS, missed=True),
    "gave": _TURN,
    "pond": replace(_TURN, mode="fish-pond"),
}


class Line(NamedTuple):
    context: str
    label: str
    text: str


def read(*files: Path) -> list[Line]:
    return [Line(*row.split("\t")) for file in files for row in file.read_text(encoding="utf-8").splitlines()]


def corpus() -> list[Line]:
    return read(*sorted(CORPUS.glob("*.tsv")))


def values(slot: str, label: str) -> list[Value]:
    """Return the slot values that one word of a label stands for, such as two players for "Leo+Sam"."""
    if label == "-":
        return [None]
    return [int(label)] if slot == "count" else [NAMES.index(it) if it in NAMES else it for it in label.split("+")]
