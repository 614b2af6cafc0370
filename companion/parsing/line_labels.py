"""The parts of a typed line that are not speech: a time, and who is speaking."""

import re

from companion.game.moves import Player
from companion.parsing.context import Context
from companion.parsing.grammar import grammar
from companion.parsing.lexicon import lexicon

_TIME = r"(?:[\[(]\d+(?::\d\d){1,2}(?:[.,]\d+)?[\])]\s*)?"
_LABELLED = re.compile(
    rf"\s*{_TIME}(?:(?P<label>[^\s:,?!][^:,?!]{{0,40}}?)\s*{_TIME}:(?!\d)\s*)?{_TIME}(?P<text>.*)", re.S
)
LONGEST_LABEL = 3  # A label of more than this many words is treated as speech, unless it is a player's name.


def strip_labels(line: str, context: Context) -> tuple[Player | None, str]:
    """Return the player that a line is labelled with, if any, and the speech.

    A comment, or a line that is labelled as the referee's, gives no speech.
    """
    parts = _LABELLED.fullmatch(line)
    assert parts
    label = tuple(word.text for word in lexicon(context).read(parts["label"] or ""))
    if line.lstrip().startswith("#") or " ".join(label) in grammar().lists.referee:
        return None, ""
    speaker = lexicon(context).slots["name"].get(label)
    if speaker is None and len(label) > LONGEST_LABEL:
        return None, f"{parts['label']}: {parts['text']}"
    return speaker, parts["text"]
