"""Reads labelled lines of table talk. corpus/README.md has the format."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from companion.game.table import Asked
from companion.options.rulebook import Rulebook
from companion.parsing.commands import SPEAKER
from companion.parsing.context import Expected
from companion.parsing.intents import INTENTS, Value
from companion.referee.view_builder import blank_context

CORPUS = Path(__file__).with_name("corpus")
NAMES = ("Maya", "Leo", "Sam", "Grandma")
_TURN, _SEVENS = replace(blank_context(Rulebook()), names=NAMES, drinking=True, turn=0), Asked(0, 1, "7")
CONTEXTS = {
    "turn": _TURN,
    "asked": replace(_TURN, ask=_SEVENS),
    "missed": replace(_TURN, turn=1, fishing=_SEVENS, missed=True),
    "gave": _TURN,
    "pond": replace(_TURN, mode="fish-pond", prize=True),
    "setup": replace(_TURN, mode="setup", turn=None, expects="yes"),
}
QUESTIONS: dict[str, Expected] = {"how_many": "count", "who": "player", "which": "rank", "whether": "yes"}
for _name, _expects in QUESTIONS.items():
    CONTEXTS[_name] = replace(_TURN, expects=_expects)
    CONTEXTS[f"{_name} after a miss"] = replace(CONTEXTS["missed"], expects=_expects)
    CONTEXTS[f"{_name} in the pond"] = replace(CONTEXTS["pond"], expects=_expects)


class Line(NamedTuple):
    context: str
    label: str
    text: str

    @property
    def intent(self) -> str:
        return self.label.split()[0]

    @property
    def slots(self) -> dict[str, list[Value]]:
        """The values that the label gives for each slot. There are two players in "Leo+Sam"."""
        labels = zip(INTENTS[self.intent].slots.items(), self.label.split()[1:], strict=False)
        return {name: [_value(slot.mention, each) for each in label.split("+")] for (name, slot), label in labels}


def read(*files: Path) -> list[Line]:
    return [Line(*row.split("\t")) for file in files for row in file.read_text(encoding="utf-8").splitlines()]


def corpus() -> list[Line]:
    return read(*sorted(CORPUS.glob("*.tsv")))


def _value(mention: str, label: str) -> Value:
    if label in ("-", "nobody"):
        return None
    if mention == "player":
        return NAMES.index(label) if label in NAMES else SPEAKER if label == "me" else label
    return int(label) if mention == "count" else label.replace("_", " ")
