"""What a hand-over, a miss, a challenge and a lucky catch each do to a hypothesis."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from companion.deduction import likelihood
from companion.deduction.card_count import prepare_for_ask, take_from_pond
from companion.deduction.hypothesis import Draw, Hypothesis, Outcomes
from companion.deduction.likelihood import Habit
from companion.deduction.odds import Odds
from companion.game.moves import Challenge, Give, GoFish, Lucky, Player
from companion.game.position import Claim
from companion.game.table import Asked, Caught, Hit, Missed, Ruling, Span, left_of

Answerers = dict[Player, float]  # Each player who may have answered has the chance that they did.
SINGLED_OUT = 0.75  # A player who is this likely to have answered gets a hypothesis of their own.
CLEARED = 0.03  # A player who is less likely than this is not counted among the answerers.
WORTH_A_HYPOTHESIS = 0.004  # The other players get one between them if they are together likelier than this.


def _answered(before: Hypothesis, asked: Asked) -> Hypothesis:
    """An answer shows that the ask was really made, so the asker has the turn and holds the rank, even a new one."""
    now, asker, rank = before.copy(), asked.asker, asked.rank
    now.turn = asker
    now.learn(rank)
    prepare_for_ask(now)
    now.turn, now.ask, now.answered, now.draw, now.before_answer = asker, None, asked, None, None
    now.new_sets, now.just_corrected, now.tie_stands, now.tab = 0, False, False, now.tab.after_play()
    now.did_not(Habit.REPEATED_ASK, Habit.STRAY_ANSWER, Habit.STRAY_ASK)
    hand = now.hands[asker]
    if rank is not None:
        now.tab = now.tab.after_ask(asker, rank)
        if rank not in hand.known:
            hand = hand.revealing(1).holding(rank, 1)
            hand = hand.reweighted(rank, 0 if now.rules.plays_pairs else hand.weights[rank] * likelihood.SECOND_CARD)
    now.set_hand(asker, hand.resized(hand.size.at_least(1)))
    return now


def _by_answerer(
    before: Hypothesis, asked: Asked, would: Callable[[Player], float]
) -> Iterator[tuple[Hypothesis, Asked, Answerers]]:
    """Weighs the answer by the chance that each player `would` give it.

    If the ask named nobody, the players who may have answered share a hypothesis. With one each, they would crowd
    out the hypotheses that differ in ways that matter more.
    """
    if asked.target is not None:
        now = before.copy()
        now.weigh(would(asked.target))
        now.said_by(asked.target)
        yield now, asked, {asked.target: 1.0}
        return
    chances = {
        player: was_asked * would(player) * before.voice_of(player)
        for player, was_asked in _who_was_asked(before, asked).items()
    }
    total, likeliest = sum(chances.values()), max(chances, key=chances.__getitem__)
    groups = [{likeliest: chances.pop(likeliest)}, chances] if chances[likeliest] >= SINGLED_OUT * total else [chances]
    for group in groups:
        if (chance := sum(group.values())) > WORTH_A_HYPOTHESIS * total:
            now = before.copy()
            now.weigh(chance)
            answerers = {player: each / chance for player, each in group.items() if each > CLEARED * chance}
            yield now, replace(asked, target=min(answerers)) if len(answerers) == 1 else asked, answerers


def _who_was_asked(now: Hypothesis, asked: Asked) -> dict[Player, float]:
    """An asker who remembers turns to whoever is known to hold the rank. Otherwise anyone with cards will do."""
    others = now.with_cards(now.others(asked.asker)) or now.others(asked.asker)
    holders = [player for player in others if asked.rank in now.hands[player].known]
    remembering = now.habits.rates[Habit.REMEMBERING]
    pull = likelihood.MEMORY_PICKS_THE_RANK * len(others) * remembering / (1 - remembering)
    return {player: (1 + pull * (player in holders)) / (len(others) + pull * len(holders)) for player in others}


def _claim_rank(now: Hypothesis, asked: Asked, givers: frozenset[Player]) -> None:
    if asked.rank is not None:
        now.claims = {**now.claims, asked.rank: Claim(asked.asker, givers)}


def _receive(now: Hypothesis, asked: Asked, count: int, givers: frozenset[Player]) -> None:
    """The asker gains cards of the rank that they asked for, and lays the set if those must complete it."""
    hand, rank = now.hands[asked.asker], asked.rank
    held = 1 if rank is None else hand.known.count(rank)
    now.set_hand(asked.asker, hand.drawing(count, hand.size) if rank is None else hand.holding(rank, held + count))
    now.charge_for_cards(asked, count, givers)
    if held + count >= now.rules.set_size:
        now.lay(asked.asker, rank, givers)


def _with_answer_taken_back(before: Hypothesis) -> Hypothesis | None:
    """Opens the last ask again, keeping all the evidence so far. It cannot be done once a set has gone down."""
    earlier = before.before_answer
    if earlier is None or before.sets != earlier.sets:
        return None
    now = replace(earlier, cost=before.cost, story=before.story, habits=before.habits, assumptions=before.assumptions)
    now.voices, now.events, now.observations = before.voices, (), before.observations
    return now


def _remember(now: Hypothesis, before: Hypothesis) -> None:
    """Keeps one step of history, and no more, so that memory does not grow with the game."""
    now.before_answer = replace(before, before_answer=None)


# A hand-over


def give(before: Hypothesis, move: Give) -> Outcomes:
    if (asked := before.ask) is None:
        if before.answered and not before.draw and not before.story.moves:
            yield _given_again(before, move)
        return
    if move.player not in (None, asked.asker):
        asked = replace(asked, target=move.player)
    answered, rank, count = _answered(before, asked), asked.rank, move.count
    most = min(answered.rules.set_size, answered.in_play(rank) if rank else answered.rules.set_size) - 1
    if count is not None and count > max(1, most):
        answered.happen(Ruling("too_many", rank=rank))
        answered.weigh(likelihood.COUNT_IS_IMPOSSIBLE)
        count = None
    odds = Odds(answered)

    def would_give(player: Player) -> float:
        if count is None or rank is None:
            return odds.holds(player, rank) + likelihood.MISCOUNTED
        has_that_many = sum(odds.counts(player, rank)[count : count + 1])
        return has_that_many + likelihood.MISCOUNTED + likelihood.CLUMPED * odds.holds(player, rank)

    for now, ask, givers in _by_answerer(answered, asked, would_give):
        cards = Span.exactly(count) if count else _possible_counts(now, ask, givers)
        _hand_over(now, ask, givers, cards)
        if cards.most > cards.fewest:
            _remember(now, before)
        yield now


def _given_again(before: Hypothesis, move: Give) -> Hypothesis:
    """A hand-over can take two lines, as in "Yes. Here's two", where the second supplies the count."""
    now = before.copy()
    if move.count and (reopened := _with_answer_taken_back(before)):
        reopened.ask = before.answered
        now = min(give(reopened, move), key=lambda now: now.cost, default=now)
        now = replace(now, cost=before.cost, events=before.events, observations=before.observations, story=before.story)
    now.weigh(likelihood.GIVE_IS_REPEATED * now.any_voice)
    return now


def _possible_counts(now: Hypothesis, asked: Asked, givers: Answerers) -> Span:
    hands = [now.hands[player] for player in givers]
    known = [hand.known.count(asked.rank) for hand in hands]
    most = min(now.rules.set_size - 1, max(hand.size.most for hand in hands))
    if asked.rank is not None:
        unseen = now.in_play(asked.rank) - sum(hand.known.count(asked.rank) for hand in now.hands)
        most = min(most, unseen + max(known))
    return Span(min(*known, most), most).at_least(1)


def _hand_over(now: Hypothesis, asked: Asked, givers: Answerers, cards: Span) -> None:
    """Each possible giver loses the cards in proportion to the chance that they were the one."""
    rank, giver_is_known, uncounted = asked.rank, len(givers) == 1, cards.most > cards.fewest
    weight_passed_on = 0.0  # After an uncounted hand-over, the giver's hidden cards of the rank are the asker's.
    for player, chance in givers.items():
        hand = now.hands[player]
        size = hand.size.minus(cards if giver_is_known else Span(0, cards.most))
        if rank is None:
            hand = hand.unsure_of(*hand.known).revealing(chance)
        else:
            known = hand.known.count(rank)
            weight_passed_on += chance * hand.weights[rank] * (1 if known else likelihood.SECOND_CARD)
            from_hidden = cards.fewest - known + likelihood.UNCOUNTED_EXTRA_CARD * uncounted
            hand = hand.revealing(chance * from_hidden).unsure_of(rank)
            hand = hand.revealing(chance * known).reweighted(rank, hand.weights[rank] * (1 - chance))
        hand = hand.shrunk_to(size)
        now.set_hand(player, hand.lacking(rank) if rank is not None and giver_is_known else hand)
    hand = now.hands[asked.asker]
    if rank is not None and uncounted:
        hand = hand.reweighted(rank, hand.weights[rank] + weight_passed_on)
    now.set_hand(asked.asker, replace(hand, size=hand.size.plus(cards)))
    now.happen(Hit(asked, None if uncounted else cards.most))
    _claim_rank(now, asked, frozenset(givers))
    _receive(now, asked, cards.fewest, frozenset(givers))
    if not giver_is_known and now.rules.drinks == "counted":
        now.wanted = "giver"


# A miss


def go_fish(before: Hypothesis, _: GoFish) -> Outcomes:
    if (asked := before.ask) is None:
        if before.draw and not before.story.moves:
            yield _missed_again(before, before.draw)
        return
    answered = _answered(before, asked)
    odds = Odds(answered)

    def would_miss(player: Player) -> float:
        # A player who seems to hold the rank may be fibbing, may be miscounted, or may have laid it in silence.
        laid_since = answered.uncalled_sets(player) / (1 + answered.hands[player].size.most)
        denies_it = before.habits.rates[Habit.FIB] + likelihood.MISCOUNTED + laid_since
        return 1 - odds.holds(player, asked.rank) * (1 - min(likelihood.HOLDER_MISSES_AT_MOST, denies_it))

    for now, ask, answerers in _by_answerer(answered, asked, would_miss):
        _rule_out_rank(now, ask, answerers)
        now.charge_for_miss(ask.asker, frozenset(answerers))
        _draw(now, ask)
        _remember(now, before)
        yield from _pass_the_turn(now, ask, answerers)


def _missed_again(before: Hypothesis, draw: Draw) -> Hypothesis:
    now, target = before.copy(), draw.ask.target
    now.did(Habit.REPEATED_MISS)
    now.weigh(likelihood.MISS_IS_REPEATED_LATE if draw.caught or now.new_sets else 1)
    now.weigh_habit(Habit.CHORUS, now.any_voice, now.any_voice if target is None else now.voice_of(target))
    return now


def _rule_out_rank(now: Hypothesis, asked: Asked, answerers: Answerers) -> None:
    if (rank := asked.rank) is None:
        return
    for player, chance in answerers.items():
        hand = now.hands[player]
        if player == asked.target and rank in hand.known:
            if not now.assumptions:
                now.happen(Ruling("look_again", player))
            now.assumptions += 1
            hand = hand.unsure_of(rank)
        now.set_hand(player, hand.reweighted(rank, hand.weights[rank] * (1 - chance)))


def _draw(now: Hypothesis, asked: Asked) -> None:
    streak = now.hands[asked.asker].streak
    if now.pond.most:
        odds = Odds(now)
        now.draw = Draw(asked, streak, odds.drawn_sets(asked.asker), odds.catches(asked.rank), possible=True)
        take_from_pond(now, asked.asker, 1)
        now.update_hand(asked.asker, streak=0)
    else:
        now.draw = Draw(asked, streak, {}, 0.0, possible=False)
    _claim_rank(now, asked, frozenset())
    now.happen(Missed(asked, now.draw.possible))


def _pass_the_turn(now: Hypothesis, asked: Asked, answerers: Answerers) -> Outcomes:
    if now.rules.after_miss == "left":
        now.turn = left_of(asked.asker, now.seating)
        yield now
        return
    now.wanted = "asked" if len(answerers) > 1 else None
    seat = now.seating.index
    for player in sorted(answerers, key=lambda player: (seat(player) - seat(asked.asker)) % len(now.seating)):
        passed = replace(now, turn=player)
        passed.weigh(answerers[player])
        yield passed


# What may follow a miss


def challenge(before: Hypothesis, _: Challenge) -> Outcomes:
    """Someone calls the last "go fish" a fib. If they are right, the ask is open again."""
    if before.draw is None or (upheld := _with_answer_taken_back(before)) is None:
        return
    upheld.draw = None
    upheld.assumptions += 1
    # A challenge teaches the table's rate of fibs. That rate is divided out, since someone has seen the card.
    chance = likelihood.CHALLENGE_IS_UPHELD * upheld.any_voice
    upheld.weigh_habit(Habit.FIB, chance / upheld.habits.rates[Habit.FIB], 0)
    yield upheld
    dismissed = before.copy()
    dismissed.weigh((1 - likelihood.CHALLENGE_IS_UPHELD) * dismissed.any_voice)
    yield dismissed


def lucky(before: Hypothesis, move: Lucky) -> Outcomes:
    draw = before.draw
    if draw is None or (None not in (move.rank, draw.ask.rank) and move.rank != draw.ask.rank):
        return
    now, asked = before.copy(), draw.ask
    if draw.caught:
        now.weigh(likelihood.CATCH_IS_REPEATED * now.any_voice)
        yield now
        return
    now.said_by(asked.asker)
    now.weigh(draw.catch + likelihood.MISCOUNTED * (1 + now.assumptions / 4))
    now.draw, now.turn, now.wanted = draw._replace(caught=True), asked.asker, None
    hand, streak = now.hands[asked.asker], draw.streak + 1
    if streak == now.rules.shark_streak:
        streak, now.wanted = 0, "shark"
    hand = hand.revealing(1) if draw.possible else replace(hand, size=hand.size.plus(Span.exactly(1)))
    now.set_hand(asked.asker, replace(hand, streak=streak if now.rules.shark_streak else 0))
    now.happen(Caught(asked))
    _receive(now, asked, 1, frozenset())
    if now.ask is not None:  # The next player had already asked, and will have to ask again later.
        now.did(Habit.LATE_CALL)
        now.ask = None
    yield now
