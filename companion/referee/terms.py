"""Checks a deal, a price or a limit that the table proposes, at set-up or in play."""

from companion.errors import Problem
from companion.game.moves import Deal, Limit, Price, Term
from companion.game.rules import MAX_HAND, MAX_PRICE, Rules
from companion.parsing.commands import Propose
from companion.vocabulary import number
from companion.wording.lines import fragment


def term_for(proposal: Propose, rules: Rules, players: int) -> Term:
    """Raises a problem that says why, if the game cannot be played on those terms."""
    what, count = proposal.what, proposal.count
    if what == "deal":
        most = min(MAX_HAND, rules.deck_size // max(2, players))
        if not (count and 0 < count <= most):
            raise Problem(fragment("deal-range", most=number(most)))
        return Deal(count)
    if rules.drinks == "none":
        raise Problem(fragment("not-in-this-game"))
    if rules.drinks == "called":
        raise Problem(fragment("never-counted"))
    if what == "limit":
        return Limit(proposal.player, count)
    priced = "short" if what in ("miss", "price") and not rules.has_sets else what
    if priced == "price" or priced not in rules.prices:
        raise Problem(fragment("price-of-what"))
    if count is None or not 0 <= count <= MAX_PRICE:
        raise Problem(fragment("price-range", most=number(MAX_PRICE)))
    return Price(priced, count)
