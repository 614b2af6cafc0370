"""Turns a log into the steps to be played: the entries that are in force, with every repair carried out."""

from typing import NamedTuple

from msgspec.structs import replace

from companion.game.log import Agree, Amend, Begin, Dry, Fact, Heard, Join, Log, Recast, certain, names_after
from companion.game.moves import Ask, Deal, Move, Player, SetChange, Sit, Tally, Water, names_its_sets, players_in


class Step(NamedTuple):
    entry: int
    heard: Heard
    players: int  # This many players had been dealt in by then.
    fact: bool = True  # A fact is obeyed. Any other step is only evidence.

    @property
    def moves(self) -> tuple[Move, ...]:
        """The moves of its likeliest meaning."""
        return self.heard.alternatives[0].moves

    @property
    def corrects_sets(self) -> bool:
        return bool(self.moves) and all(map(names_its_sets, self.moves))

    @property
    def named(self) -> set[Player]:
        return {player for meant in self.heard.alternatives for move in meant.moves for player in players_in(move)}


def steps(begin: Begin, log: Log) -> list[Step]:
    found: dict[int, Step] = {}
    names, set_size = begin.names, begin.rules.set_size
    for number, entry in log.in_force.items():
        names = names_after(names, entry)
        match entry:
            case Heard():
                found[number] = Step(number, entry, len(names), fact=False)
            case Fact(moves):
                found[number] = Step(number, certain(*moves), len(names))
            case Dry(player, dry, sips):
                found[number] = Step(number, certain(Water(player, dry, sips)), len(names))
            case Agree(terms) if from_here_on := [term for term in terms if not isinstance(term, Deal)]:
                found[number] = Step(number, certain(*from_here_on), len(names))
            case Amend(target, moves, drops, next_ask):
                found[target] = Step(target, certain(*moves), found[target].players)
                if next_ask:
                    found[next_ask[0]] = _asked_by(next_ask[1], found[next_ask[0]])
                found = {number: step for number, step in found.items() if number not in drops}
            case Join(name, after, waiting=False):
                found[number] = Step(number, certain(Sit(names.index(name), after)), len(names))
            case Recast(rules) if rules.set_size != set_size:  # A count of pairs is no count of books.
                set_size = rules.set_size
                found = {number: step for number, step in found.items() if not _has_tally(step)}
    return _with_corrections_together(list(found.values()))


def _asked_by(asker: Player, step: Step) -> Step:
    def with_asker(moves: tuple[Move, ...]) -> tuple[Move, ...]:
        return tuple(replace(move, asker=asker) if isinstance(move, Ask) else move for move in moves)

    alternatives = tuple(replace(meant, moves=with_asker(meant.moves)) for meant in step.heard.alternatives)
    return step._replace(heard=replace(step.heard, alternatives=alternatives))


def _has_tally(step: Step) -> bool:
    return any(isinstance(move, Tally) for move in step.moves)


def _with_corrections_together(singly: list[Step]) -> list[Step]:
    """Corrections of the sets with no play between them are one step, so that their order cannot matter.

    A correction that points at a set on show begins a new step, since it needs the table as it was shown.
    """
    together: list[Step] = []
    run: int | None = None
    for step in singly:
        if step.corrects_sets and run is not None and not isinstance(step.moves[0], SetChange):
            together[run] = together[run]._replace(heard=certain(*together[run].moves, *step.moves))
            continue
        if step.moves:
            run = len(together) if step.corrects_sets else None
        together.append(step)
    return together
