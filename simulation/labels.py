"""Turns the output of `gofish hear --json` into the short labels that test data uses, such as "ask Leo 7"."""

from collections.abc import Iterable, Mapping
from typing import TypedDict

HeardMove = Mapping[str, str | int | None]


class HeardLine(TypedDict):
    moves: list[HeardMove]


def label(move: HeardMove) -> str:
    if move["move"] in ("ask", "book"):
        return f"{move['move']} {move['player'] or '-'} {move['rank']}"
    return f"give {move['count'] or '-'}" if move["move"] == "give" else str(move["move"])


def labels(lines: Iterable[HeardLine]) -> list[str]:
    return [" + ".join(map(label, line["moves"])).replace("go_fish + lucky", "lucky") or "none" for line in lines]
