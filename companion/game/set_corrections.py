"""What corrections of the sets do to a position. They are facts about one table, so they are obeyed all together."""

from collections.abc import Sequence

from msgspec.structs import replace

from companion.game.deck import Rank
from companion.game.habits import REPEATED, Habit
from companion.game.moves import Deny, LastSet, Owner, Player, SetChange, SetCorrection, Tally
from companion.game.position import Certainty, Position
from companion.game.table import Laid

Places = dict[int, Laid]  # each set by its place in the order that they went down


def recounted(position: Position, corrections: Sequence[SetCorrection]) -> Position:
    before = dict(enumerate(laid.shown for laid in position.sets))
    possible = [move for move in corrections if _rank_claimed(move) in (None, *position.rules.ranks)]
    wanted = _corrected(before, possible, position.rules.total_sets)
    now = replace(position, disputed=True)
    now.rearrange_sets(wanted)
    now.weigh(REPEATED ** sum(place not in wanted or wanted[place][:2] != laid[:2] for place, laid in before.items()))
    if len(now.sets) == len(position.sets) and _may_empty_a_hand(position, now):
        now.hands = position.hands  # a set that is only moved must not put anyone out, or send them to the pond
    for index, place in enumerate(sorted(wanted)[: len(now.sets)]):
        if wanted[place] is not before.get(place):
            now.revise_set(index, certainty=Certainty.FACT)
    for move in corrections:
        if isinstance(move, Tally):
            _confirm(now, move.player, gained=now.scores[move.player] - position.scores[move.player])
    for last in [move for move in corrections if isinstance(move, LastSet)][-1:]:
        _put_last(now, last.player)
    now.balance_hands()
    return now


def _may_empty_a_hand(before: Position, after: Position) -> bool:
    gains = (new - old for old, new in zip(before.scores, after.scores, strict=True))
    return any(
        gain > 0 and hand.size.fewest <= gain * before.rules.set_size
        for gain, hand in zip(gains, before.hands, strict=True)
    )


def _put_last(now: Position, player: Player | None) -> None:
    now.tie_stands = player is None
    for place in [place for place, laid in enumerate(now.sets) if laid.player == player][-1:]:
        now.sets = (*now.sets[:place], *now.sets[place + 1 :], now.sets[place]._replace(dated=True))


def _rank_claimed(move: SetCorrection) -> Rank | None:
    return move.new_rank if isinstance(move, SetChange) else move.rank if isinstance(move, Owner | Deny) else None


def _confirm(now: Position, player: Player, gained: int) -> None:
    for _ in range(min(gained, 2)):  # by then it is plain that this reading was missing something
        if now.answered:
            now.weigh_habit(Habit.UNCALLED_SET, min(1.0, REPEATED + now.hands[player].unchecked), REPEATED / 2)
        else:  # those of the deal are counted, and not called
            now.weigh(REPEATED / 2)
    now.update(player, unchecked=0.0)
    now.sets = tuple(laid._replace(certainty=Certainty.FACT) if laid.player == player else laid for laid in now.sets)


def _corrected(before: Places, corrections: Sequence[SetCorrection], total: int) -> Places:
    sets = _changed(before, corrections[0]) if corrections and isinstance(corrections[0], SetChange) else before
    return _as_stated(sets, corrections, len(before), total)


def _changed(sets: Places, move: SetChange) -> Places:
    """A reading that does not have the very set may have given it to another player, or not know its rank."""
    places = (
        [place for place, laid in sets.items() if laid[:2] == (move.player, move.rank)]
        or [place for place, laid in sets.items() if move.rank and laid.rank == move.rank]
        or [place for place, laid in sets.items() if laid[:2] == (move.player, None)]
    )
    if not places:
        return sets
    meant = max(places, key=lambda place: (sets[place].guessed, place))
    if move.new_player is None:
        return {place: laid for place, laid in sets.items() if place != meant}
    return sets | {meant: Laid(move.new_player, move.new_rank, dated=sets[meant].dated)}


def _as_stated(before: Places, corrections: Sequence[SetCorrection], first_new: int, total: int) -> Places:
    sets, latest = dict(before), {laid.rank: place for place, laid in before.items()}
    # Where two corrections are about the same thing, the later replaces the earlier.
    by_rank = {move.rank: move for move in corrections if isinstance(move, Owner | Deny) and move.rank}
    for rank, move in by_rank.items():
        if isinstance(move, Deny) and rank in latest:
            del sets[latest[rank]]
    owners = {rank: move.player for rank, move in sorted(by_rank.items()) if isinstance(move, Owner)}
    for rank, player in owners.items():
        place = latest[rank] if rank in latest else _place_for(player, sets, first_new, total)
        sets[place] = Laid(player, rank, dated=place in sets and sets[place].dated)
    return _tallied(sets, _counts(corrections, total), set(owners), first_new, total)


def _place_for(player: Player, sets: Places, first_new: int, total: int) -> int:
    """Of a rank that was not known to be down: a set whose rank was never heard, or else a new one."""
    unnamed = [place for place, laid in sets.items() if laid.rank is None]
    own = [place for place in unnamed if sets[place].player == player]
    return max(own or (unnamed if len(sets) == total else []), default=_next_place(sets, first_new))


def _next_place(sets: Places, first_new: int) -> int:
    return max(first_new, max(sets, default=0) + bool(sets))


def _counts(corrections: Sequence[SetCorrection], total: int) -> dict[Player, int]:
    """If they add up to more than the deck holds, the earlier ones give way."""
    counts: dict[Player, int] = {}
    for move in reversed(corrections):
        if isinstance(move, Tally):
            counts.setdefault(move.player, min(move.count, total - sum(counts.values())))
    return counts


def _tallied(sets: Places, counts: dict[Player, int], named: set[Rank], first_new: int, total: int) -> Places:
    """A set that one player loses and another gains is taken to be the same set, and keeps its rank and its place."""

    def held_by(*players: Player) -> list[int]:
        """The surest first."""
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
