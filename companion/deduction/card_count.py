"""Keeps count of the cards in the hands and the pond. Each function changes the hypothesis that it is given."""

from math import exp

from companion.deduction import likelihood
from companion.deduction.hypothesis import Hypothesis
from companion.game.moves import Player
from companion.game.table import NONE, Refill, Span, left_of


def take_from_pond(now: Hypothesis, player: Player, count: int) -> None:
    if now.pond.most:
        hand, cards = now.hands[player], now.pond.capped(count)
        now.set_hand(player, hand.drawing(cards.middle, hand.size.plus(cards)))
        now.pond = now.pond.minus(Span.exactly(count))
        now.tab = now.tab.after_draw(player)


def prepare_for_ask(now: Hypothesis) -> tuple[Refill, ...]:
    """Refills empty hands and skips the players who are out. Returns the refills that are certain.

    This waits until the next ask is answered, because a set that is called meanwhile changes who draws first.
    """
    refills = refill_hands(now)
    pass_the_turn_on(now)
    return refills + _refill(now, now.turn)


def refill_hands(now: Hypothesis, but: Player | None = None) -> tuple[Refill, ...]:
    """Refills every empty hand, the last asker's first, if the rules say to do that at once."""
    if now.rules.refill_when != "at-once" or not now.pond.most or all(hand.size.fewest for hand in now.hands):
        return ()
    first = now.answered.asker if now.answered else 0
    players = [player for player in (first, *now.others(first)) if player != but]
    return tuple(refill for player in players for refill in _refill(now, player))


def _refill(now: Hypothesis, player: Player) -> tuple[Refill, ...]:
    hand, cards = now.hands[player], now.pond.capped(now.rules.refill)
    if hand.size.fewest or not cards.most or player in now.left:
        return ()
    if hand.size.most:  # The hand may or may not be empty, so its size and the pond's both become less certain.
        size = Span(min(1, cards.fewest), max(hand.size.most, cards.most))
        now.set_hand(player, hand.drawing(cards.middle * exp(-hand.hidden), size))
        now.pond = now.pond.minus(Span(0, cards.most))
        return ()
    take_from_pond(now, player, now.rules.refill)
    return (Refill(player, cards.most),) if cards.fewest else ()


def pass_the_turn_on(now: Hypothesis) -> None:
    """Moves the turn past anyone who is out of cards, or who is to miss it."""
    if now.is_out(now.turn):
        now.turn = left_of(now.turn, now.seating, list(filter(now.is_out, now.seating)))
    if now.turn in now.skipping and not now.ask:
        now.skipping, now.turn = now.skipping - {now.turn}, left_of(now.turn, now.seating)
        pass_the_turn_on(now)


def balance(now: Hypothesis) -> None:
    """The hands, the pond and the sets make up the deck. This narrows each range to fit, or widens all if none can."""
    if not now.rules.size_is_known:
        _estimate_the_pond(now)
        return
    spans = [*(hand.size for hand in now.hands), now.pond]
    cards = max(0, now.rules.deck_size - len(now.sets) * now.rules.set_size)
    unplaced = cards - sum(span.fewest for span in spans)
    spare_room = sum(span.most for span in spans) - cards
    if unplaced == spare_room == 0:
        return
    if unplaced < 0:
        spans = [Span(max(0, fewest + unplaced), min(most, cards)) for fewest, most in spans]
    elif spare_room < 0 and any(span.most for span in spans):
        spans = [Span(fewest, most and most - spare_room) for fewest, most in spans]
    elif spare_room < 0:
        spans = [*(NONE if player in now.left else Span(0, cards) for player in range(len(now.hands))), NONE]
    else:
        spans = [Span(max(fewest, most - spare_room), min(most, fewest + unplaced)) for fewest, most in spans]
    now.pond = spans.pop()
    for player, size in enumerate(spans):
        if size != now.hands[player].size:
            now.resize_hand(player, size)


def _estimate_the_pond(now: Hypothesis) -> None:
    """In a deck of unknown size, the pond holds any named cards that fit nowhere else, and no count can empty it."""
    if now.pond.most:
        down = len(now.sets) * now.rules.set_size
        named = now.cards_shown_by_play - down - sum(hand.size.most for hand in now.hands)
        guessed = now.rules.deck_size - down - sum(hand.size.fewest for hand in now.hands)
        now.pond = Span(now.pond.fewest, max(guessed, likelihood.UNCOUNTED_POND)).at_least(named)


def balance_hands(now: Hypothesis) -> None:
    """Balances after a correction that did not name the pond, which therefore stays as it is if the hands allow."""
    pond = now.pond
    balance(now)
    held = sum(hand.size.fewest for hand in now.hands) + len(now.sets) * now.rules.set_size
    if held + pond.fewest <= now.rules.deck_size:
        now.pond = pond
