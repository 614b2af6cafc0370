"""Scores the parser on labelled lines that it was not trained on: python -m training.judge FILE..."""

import sys
from collections import Counter, defaultdict
from pathlib import Path

from companion.game.moves import Book, Give
from companion.parsing.commands import Act, Remark
from companion.parsing.kinds import KINDS, acts_of
from companion.parsing.parser import parse
from companion.parsing.words import texts_of
from training.corpus import CONTEXTS, Line, corpus, read, values

MOVES = {"ask", "give", "go_fish", "lucky", "book"}


def expected(line: Line) -> list[Act]:
    kind, *labels = line.label.split()
    slots = {slot: values(slot, label) for slot, label in zip(KINDS[kind].slots, labels, strict=False)}
    firsts = {slot: found[0] for slot, found in slots.items()}
    return acts_of(kind, firsts, slots.get("player", []), CONTEXTS[line.context])


def heard(line: Line) -> list[Act]:
    acts = list(parse(line.text, CONTEXTS[line.context]).meanings[0].acts)
    # "Go fish... got it!" holds a miss and a catch, but is labelled only with the catch.
    return acts[1:] if line.label == "lucky" and len(acts) == 2 else acts


def essence(acts: list[Act]) -> set[Act]:
    """Return the acts without the details that the labels do not record."""
    return {
        Give(act.count) if isinstance(act, Give) else Book(act.player, act.rank) if isinstance(act, Book) else act
        for act in acts
    }


def main() -> None:
    marks: dict[str, Counter[str]] = defaultdict(Counter)
    # A short line may also be in the corpus by chance, and is then not scored.
    seen = {texts_of(line.text) for line in corpus()}
    for line in (line for line in read(*map(Path, sys.argv[1:])) if texts_of(line.text) not in seen):
        right, got = expected(line), heard(line)
        kind = line.label.split()[0]
        group = "chatter" if kind == "none" else "moves" if kind in MOVES else "requests, repairs and remarks"
        acted = [act for act in got if not isinstance(act, Remark)]
        same = essence(got) == essence(right) or not (right or acted)
        mark = "right" if same else "taken for another" if acted else "missed"
        marks[group][mark] += 1
        if mark != "right":
            print(f"{line.context}\t{line.label}\t{line.text}\t-> {got}")
    for group, counts in marks.items():
        print(f"{group}, of {counts.total()}: {', '.join(f'{count} {mark}' for mark, count in counts.most_common())}")


if __name__ == "__main__":
    main()
