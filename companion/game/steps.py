"""What the deduction is fed: the standing entries of a log, with its repairs carried out."""

from typing import NamedTuple

from msgspec.structs import replace

from companion.game.log import Alternative, Amend, Begin, Heard, Join, Log, Recast, certain
from companion.game.moves import Sit, Tally, names_its_sets


class Step(NamedTuple):
    entry: int
    heard: Heard
    amended: bool = False

    @property
    def corrects_sets(self) -> bool:
        moves = self.heard.alternatives[0].moves
        return bool(moves) and all(map(names_its_sets, moves))


def steps(begin: Begin, log: Log) -> list[Step]:
    heard: dict[int, Heard] = {}
    amended = {entry.entry for entry in log.standing.values() if isinstance(entry, Amend)}
    names, set_size = list(begin.names), begin.rules.set_size
    for number, entry in log.standing.items():
        match entry:
            case Heard():
                heard[number] = entry
            case Amend(target, moves, drops):
                heard[target] = replace(heard[target], alternatives=(Alternative(moves),))
                heard = {number: each for number, each in heard.items() if number not in drops}
            case Join(name, after, waiting=False):
                names += [name] * (name not in names)
                heard[number] = certain(Sit(names.index(name), after))
            case Recast(rules) if rules.set_size != set_size:  # so many pairs are not so many books
                set_size = rules.set_size
                heard = {number: each for number, each in heard.items() if not _has_tally(each)}
    return _with_corrections_together([Step(number, each, number in amended) for number, each in heard.items()])


def _has_tally(heard: Heard) -> bool:
    return any(isinstance(move, Tally) for move in heard.alternatives[0].moves)


def _with_corrections_together(singly: list[Step]) -> list[Step]:
    """Corrections of the sets with no play between them are one step, so that their order cannot matter."""
    together: list[Step] = []
    run: int | None = None
    for step in singly:
        moves = step.heard.alternatives[0].moves
        if step.corrects_sets and run is not None:
            first = together[run]
            together[run] = Step(first.entry, certain(*first.heard.alternatives[0].moves, *moves))
            continue
        if moves:
            run = len(together) if step.corrects_sets else None
        together.append(step)
    return together
