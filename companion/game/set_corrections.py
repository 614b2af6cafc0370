"""Works out which sets are down once the table has corrected them: "Leo has three", "the nines are Maya's"."""

from collections.abc import Sequence

from companion.game.deck import Rank
from companion.game.moves import Deny, Owner, Player, SetChange, SetCorrection, Tally
from companion.game.rules import Rules
from companion.game.table import Laid

Places = dict[int, Laid]  # Each set is filed under its place in the order that the sets went down.


def corrected(before: Places, corrections: Sequence[SetCorrection], rules: Rules) -> Places:
    """A set that no correction touches keeps its place, and is the very same object."""
    corrections = [move for move in corrections if rank_claimed(move) in (None, *rules.ranks)]
    sets, first_new, total = dict(before), len(before), rules.total_sets
    if corrections and isinstance(corrections[0], SetChange):
        _change(sets, corrections[0])
    named = _give_named_ranks(sets, corrections, first_new, total)
    return _tallied(sets, _counts(corrections, total), named, first_new, total)


def rank_claimed(move: SetCorrection) -> Rank | None:
    return move.new_rank if isinstance(move, SetChange) else move.rank if isinstance(move, Owner | Deny) else None


def _change(sets: Places, move: SetChange) -> None:
    """If the very set that was pointed at is not here, it may be here with another owner, or with no rank."""
    places = (
        [place for place, laid in sets.items() if laid[:2] == (move.player, move.rank)]
        or [place for place, laid in sets.items() if move.rank and laid.rank == move.rank]
        or [place for place, laid in sets.items() if laid[:2] == (move.player, None)]
    )
    if not places:
        return
    meant = max(places, key=lambda place: (sets[place].guessed, place))
    if move.new_player is None:
        del sets[meant]
    else:
        sets[meant] = Laid(move.new_player, move.new_rank, dated=sets[meant].dated)


def _give_named_ranks(sets: Places, corrections: Sequence[SetCorrection], first_new: int, total: int) -> set[Rank]:
    """Carries out the corrections that name a rank, and returns the ranks that were given an owner."""
    latest = {laid.rank: place for place, laid in sets.items()}
    # Where two corrections are about the same rank, the later one replaces the earlier.
    by_rank = {move.rank: move for move in corrections if isinstance(move, Owner | Deny) and move.rank}
    for rank, move in by_rank.items():
        if isinstance(move, Deny) and rank in latest:
            del sets[latest[rank]]
    owners = {rank: move.player for rank, move in sorted(by_rank.items()) if isinstance(move, Owner)}
    for rank, player in owners.items():
        place = latest[rank] if rank in latest else _place_for(player, sets, first_new, total)
        sets[place] = Laid(player, rank, dated=place in sets and sets[place].dated)
    return set(owners)


def _place_for(player: Player, sets: Places, first_new: int, total: int) -> int:
    """A rank that was not known to be down belongs to a set whose rank was never heard, or else to a new set."""
    unnamed = [place for place, laid in sets.items() if laid.rank is None]
    own = [place for place in unnamed if sets[place].player == player]
    return max(own or (unnamed if len(sets) == total else []), default=_next_place(sets, first_new))


def _next_place(sets: Places, first_new: int) -> int:
    return max(first_new, max(sets, default=-1) + 1)


def _counts(corrections: Sequence[SetCorrection], total: int) -> dict[Player, int]:
    """If the counts add up to more sets than the deck holds, the earlier counts give way."""
    counts: dict[Player, int] = {}
    for move in reversed(corrections):
        if isinstance(move, Tally):
            counts.setdefault(move.player, min(move.count, total - sum(counts.values())))
    return counts


def _tallied(sets: Places, counts: dict[Player, int], named: set[Rank], first_new: int, total: int) -> Places:
    """A set that one player loses and another gains is taken to be the same set, and keeps its rank and its place."""

    def held_by(*players: Player) -> list[int]:
        """Returns the places of their sets, with those that are most surely theirs first."""
        places = (place for place, laid in sets.items() if laid.player in players)
        return sorted(places, key=lambda place: (sets[place].rank not in named, sets[place].guessed, place))

    spare = sorted(place for player, count in counts.items() for place in held_by(player)[count:])
    for player, count in sorted(counts.items()):
        for _ in range(count - len(held_by(player))):
            if not spare and len(sets) < total:
                sets[_next_place(sets, first_new)] = Laid(player, None, dated=False)
                continue
            place = (spare or held_by(*{laid.player for laid in sets.values()} - counts.keys())).pop()
            sets[place] = Laid(player, sets[place].rank, dated=False)
    return {place: laid for place, laid in sets.items() if place not in spare}
