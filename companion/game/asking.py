"""What an ask, and each answer to it, does to a position."""

from msgspec.structs import replace

from companion.game import costs
from companion.game.costs import Outcomes
from companion.game.moves import Ask, Give, GoFish, Lucky, Player
from companion.game.position import Claim, Draw, Position
from companion.game.table import NONE, Asked, Caught, Hit, Missed, Ruling, Span, left_of


def ask(position: Position, move: Ask) -> Outcomes:
    if position.over:
        return
    for cost, now, ready in _askers(position):
        asker, target, rank = ready.turn, move.player, move.rank
        if target == asker:
            cost, target = cost + 2 * costs.SLIP, None  # nobody asks themselves
        elif target is not None and ready.is_out(target):
            cost += costs.ASKED_THE_EMPTY
        if rank is not None and ready.in_play(rank) <= 0:
            # Most likely misheard, so the ask stands for a rank unknown.
            now.happen(Ruling("rank_down" if rank in now.rules.ranks else "not_in_deck", rank=rank))
            cost, rank = cost + costs.SLIP, None
        elif not ready.may_hold(asker, rank):
            cost += costs.SLIP
        elif rank not in ready.hands[asker].holds:
            cost += costs.NEW_RANK
        if earlier := position.ask:
            repeated = earlier.rank in (rank, None) and (None in (target, earlier.target) or target == earlier.target)
            cost += costs.ECHO if repeated else costs.CHANGED_ASK
            target = earlier.target if repeated and target is None and earlier.target != asker else target
        if target is None and len(others := now.others(asker)) == 1:
            target = others[0]
        now.ask, now.wanted = Asked(asker, target, rank), None
        now.happen(now.ask)
        yield cost, now


def _askers(position: Position) -> list[tuple[float, Position, Position]]:
    """Whose ask it may be: the cost, the position, and that position settled for the ask."""
    now, cost, choices = position.copy(), 0.0, []
    for _ in position.hands:
        ready = now.copy()
        ready.settle()
        choices.append((cost, now, ready))
        if ready.hands[ready.turn].size.fewest or len(choices) == 3:
            break
        now, cost = ready.copy(), cost + costs.MAYBE_OUT
        now.empty_hand(now.turn)
        now.pond = NONE
    if position.is_out(position.turn) and not position.hands[position.turn].left:
        now = position.copy()
        now.update(now.turn, size=Span(1, now.rules.set_size))
        choices.append((costs.SLIP, now, now))
    return choices


def _answer(position: Position, asked: Asked) -> Position:
    """The ask is answered, so it really was made: only now does it leave its mark."""
    now = position.copy()
    now.turn = asked.asker
    now.settle()
    now.turn, now.ask, now.answered, now.draw, now.fresh_sets = asked.asker, None, asked, None, 0
    asker = now.hands[asked.asker]
    now.update(asked.asker, size=asker.size.at_least(1))
    if asked.rank is not None:
        now.know(asked.asker, asked.rank, max(1, asker.holds.count(asked.rank)))
        now.tab = now.tab.after_ask(asked.asker, asked.rank)
    return now


def _stake_claim(now: Position, asked: Asked, givers: frozenset[Player]) -> None:
    if asked.rank is not None:
        others = (claim for claim in now.claims if claim.rank != asked.rank)
        now.claims = frozenset([*others, Claim(asked.rank, asked.asker, givers)])


def _receive(now: Position, asked: Asked, count: int, givers: frozenset[Player]) -> None:
    """The asker gains cards of the rank asked for, and lays the set if that must complete it."""
    held = 1 if asked.rank is None else now.hands[asked.asker].holds.count(asked.rank)
    now.know(asked.asker, asked.rank, held + count)
    if held + count >= now.rules.set_size:
        now.lay(asked.asker, asked.rank, givers)
    if now.rules.hand_over_payer == "others":
        now.tab = now.tab.charge(now.others(asked.asker), now.rules.card_price(asked.rank))


def give(position: Position, move: Give) -> Outcomes:
    if (asked := position.ask) is None:
        return
    if move.player not in (None, asked.asker):
        asked = replace(asked, target=move.player)
    now, rank = _answer(position, asked), asked.rank
    named = now.others(asked.asker) if asked.target is None else [asked.target]
    able = [player for player in named if now.may_hold(player, rank)]
    shown = min((now.hands[player].holds.count(rank) for player in able), default=0)
    cost = costs.SLIP if not able else 0.0 if shown else costs.UNSHOWN_HIT
    givers = frozenset(able or named)

    most = min(now.rules.set_size - 1, max(now.hands[player].size.most for player in givers) or 1)
    possible = now.rules.set_size - 1
    if rank is not None:
        spare = now.unseen(rank) + max(now.hands[player].holds.count(rank) for player in givers)
        most = max(1, min(most, spare))
        possible = min(possible, max(1, now.in_play(rank) - 1))
    cards = Span(min(max(1, shown), most), most)
    if move.count is not None and move.count > possible:
        now.happen(Ruling("too_many", rank=rank))
        cost += costs.SLIP
    elif move.count is not None:
        cost += 0 if cards.fewest <= move.count <= cards.most else costs.MISCOUNT
        cards = Span.exactly(move.count)

    for player in givers:
        lost = cards if len(givers) == 1 else Span(0, cards.most)
        now.update(player, size=now.hands[player].size.minus(lost))
        if len(givers) == 1:
            now.rule_out(player, rank)
        if rank is None:
            now.update(player, holds=())
        now.know(player, rank, 0)
    now.update(asked.asker, size=now.hands[asked.asker].size.plus(cards))
    if len(givers) == 1:
        asked = replace(asked, target=min(givers))
    now.happen(Hit(asked, cards.most if cards.fewest == cards.most else None))
    if now.rules.hand_over_payer == "giver":
        now.tab = now.tab.charge_one_of(givers, cards.fewest * now.rules.card_price(rank), rank)
    _stake_claim(now, asked, givers)
    _receive(now, asked, cards.fewest, givers)
    if len(givers) > 1 and now.rules.drinks == "counted":
        now.wanted = "giver"
    yield cost, now


def go_fish(position: Position, _: GoFish) -> Outcomes:
    if (asked := position.ask) is None:
        return
    now, cost, rules = _answer(position, asked), 0.0, position.rules
    if asked.target is not None:
        if asked.rank in now.hands[asked.target].holds:
            cost = costs.OVERLOOKED
            if not now.gaps:
                now.happen(Ruling("look_again", asked.target))
        now.rule_out(asked.target, asked.rank)
    answerers = frozenset(now.others(asked.asker) if asked.target is None else [asked.target])
    payers = answerers if rules.miss_payer == "asked" else frozenset([asked.asker])
    now.tab = now.tab.charge_one_of(payers, rules.miss_sips, None)

    now.draw = Draw(asked, now.hands[asked.asker], possible=now.pond.most > 0)
    if now.draw.possible:
        now.take_from_pond(asked.asker, 1)
        now.update(asked.asker, streak=0)
    _stake_claim(now, asked, frozenset())
    now.happen(Missed(asked, now.draw.possible))

    now.turn = left_of(asked.asker, now.seating)
    if rules.after_miss == "left":
        yield cost, now
        return
    now.wanted = "asked" if len(answerers) > 1 else None
    seat = now.seating.index
    for player in sorted(answerers, key=lambda player: (seat(player) - seat(asked.asker)) % len(now.seating)):
        yield cost, replace(now, turn=player)


def lucky(position: Position, move: Lucky) -> Outcomes:
    draw = position.draw
    if draw is None or (None not in (move.rank, draw.ask.rank) and move.rank != draw.ask.rank):
        return
    if draw.caught:
        yield costs.ECHO + (costs.SLIP if position.ask else 0), position.copy()
        return
    now, asked = position.copy(), draw.ask
    now.draw, now.turn, now.wanted = draw._replace(caught=True), asked.asker, None
    cost = 0.0
    if not draw.possible:
        cost = costs.SLIP
        now.update(asked.asker, size=now.hands[asked.asker].size.plus(Span.exactly(1)))
    streak = draw.before.streak + 1
    if streak == now.rules.shark_streak:
        streak, now.wanted = 0, "shark"
    now.update(asked.asker, streak=streak if now.rules.shark_streak else 0)
    now.happen(Caught(asked))
    _receive(now, asked, 1, frozenset())
    if (early := now.ask) is not None:
        # Called over the next ask. If that was the catcher's own, it stands; if not, it will be replaced.
        cost += costs.LATE_CATCH
        now.ask = None if early.target == asked.asker else replace(early, asker=asked.asker)
        if now.ask is not None:
            yield cost - costs.ECHO, replace(now, ask=None)
    yield cost, now
