"""Scores the parser on labelled lines that it was not trained on: python -m training.judge FILE..."""

import sys
from collections import Counter, defaultdict
from pathlib import Path

from companion.game.moves import Book, Failed, Give, Out
from companion.parsing.commands import SPEAKER, Act, Remark, Request, unchecked
from companion.parsing.intents import INTENTS
from companion.parsing.parser import parse
from companion.parsing.words import texts_of
from training.corpus import CONTEXTS, NAMES, Line, corpus, read

MOVES = {"ask", "point", "give", "go_fish", "lucky", "book"}
NOT_POSSIBLE = {Request.UNCLEAR, Request.FOREIGN, Request.COMPLAINT, Request.PEEK, Request.HELLO, Request.THANKS}


def expected(line: Line) -> list[Act]:
    if line.intent == "failed":
        return [Failed(each) for each in (range(len(NAMES)) if "all" in line.label else line.slots["player"])]  # type: ignore[arg-type]
    act = INTENTS[line.intent].make(**{slot: values[0] for slot, values in line.slots.items()})
    return [] if act is None else [Out() if act == Out(SPEAKER) and line.context != "pond" else act]


def heard(line: Line) -> list[Act]:
    acts = list(parse(line.text, CONTEXTS[line.context]).meanings[0].acts)
    # "Go fish... got it!" holds a miss and a catch, but is labelled only with the catch.
    return acts[1:] if line.label == "lucky" and len(acts) == 2 else acts


def essence(acts: list[Act]) -> set[str]:
    """Return the acts without the details that the labels do not record, and without any that do nothing."""
    sure = (unchecked(act) for act in acts if act not in NOT_POSSIBLE)
    bare = (
        Give(act.count) if isinstance(act, Give) else Book(act.player, act.rank) if isinstance(act, Book) else act
        for act in sure
    )
    return {repr(act).casefold() for act in bare}


def main() -> None:
    marks: dict[str, Counter[str]] = defaultdict(Counter)
    # A short line may also be in the corpus by chance, and is then not scored.
    seen = {texts_of(line.text) for line in corpus()}
    for line in (line for line in read(*map(Path, sys.argv[1:])) if texts_of(line.text) not in seen):
        right, got = essence(expected(line)), heard(line)
        group = "chatter" if not right else "moves" if line.intent in MOVES else "requests, repairs and remarks"
        acted = essence([act for act in got if not isinstance(act, Remark)])
        mark = "right" if essence(got) == right or not (right or acted) else "taken for another" if acted else "missed"
        marks[group][mark] += 1
        if mark != "right":
            print(f"{line.context}\t{line.label}\t{line.text}\t-> {got}")
    for group, counts in marks.items():
        print(f"{group}, of {counts.total()}: {', '.join(f'{count} {mark}' for mark, count in counts.most_common())}")


if __name__ == "__main__":
    main()
