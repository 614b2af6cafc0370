"""What each answer to an ask does to a position."""

from collections.abc import Callable

from msgspec.structs import replace

from companion.game.habits import CLUMPED, REPEATED, SLIP, Habit
from companion.game.moves import Challenge, Give, GoFish, Lucky, Player
from companion.game.odds import Odds
from companion.game.position import Claim, Draw, Outcomes, Position
from companion.game.table import Asked, Caught, Hit, Missed, Ruling, Span, left_of

Suspects = dict[Player, float]  # who may have answered, and the chance of each
GIVEN_AWAY = 0.75  # the chance at which one of them gets a reading of their own
CLEARED = 0.03
UPHELD = 0.6  # of challenges
EXTRA_CARDS = 0.5  # to learn that a hand has a card of a rank says this much less of a second than seeing one would


def _answered(position: Position, asked: Asked) -> Position:
    """The ask is answered, so it really was made: only now does it leave its mark."""
    now, asker, rank = position.copy(), asked.asker, asked.rank
    now.turn = asker
    now.settle()
    now.turn, now.ask, now.answered, now.draw, now.fresh_sets, now.disputed = asker, None, asked, None, 0, False
    now.unanswered, now.tie_stands, now.tab = None, False, now.tab.after_play()
    now.did_not(Habit.REPEATED_ASK, Habit.STRAY_ANSWER, Habit.STRAY_ASK)
    hand = now.hands[asker]
    if rank is not None:
        now.tab = now.tab.after_ask(asker, rank)
        if rank not in hand.holds:
            hand = hand.revealing(1).holding(rank, 1)
            hand = hand.with_room(rank, hand.room[rank] * EXTRA_CARDS * (now.rules.set_size > 2))
    now.set_hand(asker, hand.sized(hand.size.at_least(1)))
    return now


def _by_answerer(
    position: Position, asked: Asked, would: Callable[[Player], float]
) -> list[tuple[Position, Asked, Suspects]]:
    """Weighs the answer by the chance that each player `would` give it. Its answerer is not guessed."""
    if asked.target is not None:
        now = position.copy()
        now.weigh(would(asked.target))
        now.said_by(asked.target)
        return [(now, asked, {asked.target: 1.0})]
    hands, others = position.hands, position.others(asked.asker)
    others = [player for player in others if hands[player].size.most] or others
    remembering = position.habits.rates[Habit.REMEMBERING]
    shown = [player for player in others if asked.rank in hands[player].holds]
    # A player who remembers asks the one who has shown the rank, and of all their ranks, asks for that one.
    pull = 3 * len(others) * remembering / (1 - remembering)
    chances = {
        player: (1 + pull * (player in shown)) / (len(others) + pull * len(shown))
        * would(player) * position.voice_of(player)
        for player in others
    }  # fmt: skip
    total, likeliest = sum(chances.values()), max(others, key=chances.__getitem__)
    groups = [{likeliest: chances.pop(likeliest)}, chances] if chances[likeliest] >= GIVEN_AWAY * total else [chances]
    found = []
    for group in groups:
        if (chance := sum(group.values())) > SLIP * total:
            now = position.copy()
            now.weigh(chance)
            suspects = {player: each / chance for player, each in group.items() if each > CLEARED * chance}
            found.append((now, replace(asked, target=min(suspects)) if len(suspects) == 1 else asked, suspects))
    return found


def _stake_claim(now: Position, asked: Asked, givers: frozenset[Player]) -> None:
    if asked.rank is not None:
        others = (claim for claim in now.claims if claim.rank != asked.rank)
        now.claims = frozenset([*others, Claim(asked.rank, asked.asker, givers)])


def _receive(now: Position, asked: Asked, count: int, givers: frozenset[Player]) -> None:
    """The asker gains cards of the rank asked for, and lays the set if that must complete it."""
    hand, rank = now.hands[asked.asker], asked.rank
    held = 1 if rank is None else hand.holds.count(rank)
    now.set_hand(asked.asker, hand.drawing(count, hand.size) if rank is None else hand.holding(rank, held + count))
    if held + count >= now.rules.set_size:
        now.lay(asked.asker, rank, givers)
    if now.rules.hand_over_payer == "others":
        now.tab = now.tab.charge(now.others(asked.asker), now.rules.card_price(rank))


def give(position: Position, move: Give) -> Outcomes:
    if (asked := position.ask) is None:
        if position.answered and not position.draw and not position.story.moves:
            yield _given_again(position, move)
        return
    if move.player not in (None, asked.asker):
        asked = replace(asked, target=move.player)
    answered, rank, count = _answered(position, asked), asked.rank, move.count
    possible = min(answered.rules.set_size, answered.in_play(rank) if rank else answered.rules.set_size) - 1
    if count is not None and count > max(1, possible):
        answered.happen(Ruling("too_many", rank=rank))
        answered.weigh(CLUMPED)
        count = None
    odds = Odds(answered)

    def would_give(player: Player) -> float:
        if count is None or rank is None:
            return odds.holds(player, rank) + SLIP
        return sum(odds.counts(player, rank)[count : count + 1]) + SLIP + CLUMPED * odds.holds(player, rank)

    for now, settled, suspects in _by_answerer(answered, asked, would_give):
        cards = Span.exactly(count) if count else _uncounted(now, settled, suspects)
        _hand_over(now, settled, suspects, cards)
        if cards.most > cards.fewest:
            now.unanswered = replace(position, unanswered=None)  # or every position would keep all its forerunners
        yield now


def _given_again(position: Position, move: Give) -> Position:
    """ "Yes. Here's two." is one hand-over, and the second line supplies the count that the first left out."""
    if move.count and (reopened := _reopened(position)) and position.answered:
        reopened.ask = position.answered
        now = min(give(reopened, move), key=lambda now: now.cost, default=position.copy())
        now.cost, now.events, now.signs, now.story = position.cost, position.events, position.signs, position.story
        now.weigh(REPEATED / 2 * now.any_voice)
        return now
    now = position.copy()
    now.weigh(REPEATED / (5 if move.count else 2) * now.any_voice)
    return now


def _reopened(position: Position) -> Position | None:
    """The position with its latest answer taken back, unless a set has gone down since."""
    earlier = position.unanswered
    if earlier is None or position.sets != earlier.sets:
        return None
    now = replace(earlier, cost=position.cost, story=position.story, habits=position.habits, gaps=position.gaps)
    now.voices, now.events, now.signs = position.voices, (), position.signs
    return now


def _uncounted(now: Position, asked: Asked, suspects: Suspects) -> Span:
    hands = [now.hands[player] for player in suspects]
    shown = [hand.holds.count(asked.rank) for hand in hands]
    most = min(now.rules.set_size - 1, max(hand.size.most for hand in hands))
    if asked.rank is not None:
        most = min(most, now.unseen(asked.rank) + max(shown))
    return Span(min(*shown, most), most).at_least(1)


def _hand_over(now: Position, asked: Asked, suspects: Suspects, cards: Span) -> None:
    rank, givers, certain = asked.rank, frozenset(suspects), len(suspects) == 1
    room = 0.0  # for more cards than the fewest that were given
    for player, chance in suspects.items():
        hand = now.hands[player]
        size = hand.size.minus(cards if certain else Span(0, cards.most))
        if rank is None:
            hand = hand.blurred(*hand.holds).revealing(chance)
        else:
            shown = hand.holds.count(rank)
            room += chance * hand.room[rank] * (1 if shown else EXTRA_CARDS)
            hand = hand.revealing(chance * (cards.fewest - shown + 0.2 * (cards.most > cards.fewest))).blurred(rank)
            hand = hand.revealing(chance * shown).with_room(rank, hand.room[rank] * (1 - chance))
        now.set_hand(player, hand.sized(size.at_least(len(hand.holds)) if size.most >= len(hand.holds) else size))
        now.rule_out(player, rank if certain else None)
    hand = now.hands[asked.asker]
    if rank is not None and cards.most > cards.fewest:
        hand = hand.with_room(rank, hand.room[rank] + room)
    now.set_hand(asked.asker, replace(hand, size=hand.size.plus(cards)))
    now.happen(Hit(asked, cards.most if cards.fewest == cards.most else None))
    if now.rules.hand_over_payer == "giver":
        now.tab = now.tab.charge_one_of(givers, cards.fewest * now.rules.card_price(rank), rank)
    _stake_claim(now, asked, givers)
    _receive(now, asked, cards.fewest, givers)
    if not certain and now.rules.drinks == "counted":
        now.wanted = "giver"


def go_fish(position: Position, _: GoFish) -> Outcomes:
    if (asked := position.ask) is None:
        if position.draw and not position.story.moves:
            now, target = position.copy(), position.draw.ask.target
            now.did(Habit.REPEATED_MISS)
            now.weigh(REPEATED if position.draw.caught or position.fresh_sets else 1)  # the table has moved on
            now.weigh_habit(Habit.CHORUS, now.any_voice, now.any_voice if target is None else now.voice_of(target))
            yield now
        return
    answered, rank = _answered(position, asked), asked.rank
    odds, fib = Odds(answered), position.habits.rates[Habit.FIB]

    def would_miss(player: Player) -> float:
        laid_since = answered.uncalled(player) / (1 + answered.hands[player].size.most)
        return 1 - odds.holds(player, rank) * (1 - min(0.5, fib + SLIP + laid_since))

    for now, settled, suspects in _by_answerer(answered, asked, would_miss):
        _turn_down(now, settled, suspects)
        _draw(now, settled)
        now.unanswered = replace(position, unanswered=None)
        yield from _pass_the_turn(now, settled, suspects)


def _turn_down(now: Position, asked: Asked, suspects: Suspects) -> None:
    rules, rank = now.rules, asked.rank
    for player, chance in suspects.items():
        hand = now.hands[player]
        if rank is None:
            break
        if player == asked.target and rank in hand.holds:
            if not now.gaps:
                now.happen(Ruling("look_again", player))
            hand, now.gaps = hand.blurred(rank), now.gaps + 1
        now.set_hand(player, hand.with_room(rank, hand.room[rank] * (1 - chance)))
    payers = frozenset(suspects if rules.miss_payer == "asked" else [asked.asker])
    now.tab = now.tab.charge_one_of(payers, rules.miss_sips, None)


def _draw(now: Position, asked: Asked) -> None:
    streak = now.hands[asked.asker].streak
    if now.pond.most:
        odds = Odds(now)
        now.draw = Draw(asked, streak, odds.drawn_sets(asked.asker), odds.catches(asked.rank), possible=True)
        now.take_from_pond(asked.asker, 1)
        now.update(asked.asker, streak=0)
    else:
        now.draw = Draw(asked, streak, {}, 0.0, possible=False)
    _stake_claim(now, asked, frozenset())
    now.happen(Missed(asked, now.draw.possible))


def _pass_the_turn(now: Position, asked: Asked, suspects: Suspects) -> Outcomes:
    now.turn = left_of(asked.asker, now.seating)
    if now.rules.after_miss == "left":
        yield now
        return
    now.wanted = "asked" if len(suspects) > 1 else None
    seat = now.seating.index
    for player in sorted(suspects, key=lambda player: (seat(player) - seat(asked.asker)) % len(now.seating)):
        passed = replace(now, turn=player)
        passed.weigh(suspects[player])
        yield passed


def challenge(position: Position, _: Challenge) -> Outcomes:
    """If it is upheld, the ask is open again."""
    if position.draw is None or (now := _reopened(position)) is None:
        return
    now.draw, now.gaps = None, now.gaps + 1
    now.weigh_habit(Habit.FIB, UPHELD * now.any_voice / now.habits.rates[Habit.FIB], 0)
    yield now
    stands = position.copy()
    stands.weigh((1 - UPHELD) * now.any_voice)
    yield stands


def lucky(position: Position, move: Lucky) -> Outcomes:
    draw = position.draw
    if draw is None or (None not in (move.rank, draw.ask.rank) and move.rank != draw.ask.rank):
        return
    now, asked = position.copy(), draw.ask
    if draw.caught:
        now.weigh((SLIP if position.ask else REPEATED) * now.any_voice)
        yield now
        return
    now.said_by(asked.asker)
    now.weigh(draw.catch + SLIP * (1 + now.gaps / 4))
    now.draw, now.turn, now.wanted = draw._replace(caught=True), asked.asker, None
    hand, streak = now.hands[asked.asker], draw.streak + 1
    if streak == now.rules.shark_streak:
        streak, now.wanted = 0, "shark"
    hand = hand.revealing(1) if draw.possible else replace(hand, size=hand.size.plus(Span.exactly(1)))
    now.set_hand(asked.asker, replace(hand, streak=streak if now.rules.shark_streak else 0))
    now.happen(Caught(asked))
    _receive(now, asked, 1, frozenset())
    if now.ask is not None:  # called over the next player's ask, which will have to wait
        now.did(Habit.LATE_CALL)
        now.ask = None
    yield now
