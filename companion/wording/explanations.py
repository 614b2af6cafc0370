"""The rules of Go Fish in plain words, made from the same values that the referee plays by."""

from collections.abc import Iterable, Iterator, Sequence

from companion.game.deck import RANKS
from companion.game.moves import Deal, Limit, Price, Term
from companion.game.rules import Rules
from companion.vocabulary import capitalised, counted, listed, number, plural, set_word
from companion.wording.descriptions import about_the_deck
from companion.wording.lines import fragment


def explain(rules: Rules) -> list[str]:
    refills = fragment(f"rule-refill-{rules.refill_when}", cards=number(rules.refill))
    return [*setting_up(rules), *_turns(rules), refills, *prices(rules).values(), *_ending(rules)]


def in_brief(rules: Rules) -> str:
    most_wins = fragment("rule-most-wins", set=set_word(rules.set_size))
    return " ".join([*_turns(rules), *prices(rules).values(), most_wins])


def own_terms(rules: Rules, names: Sequence[str], terms: Iterable[Term]) -> list[str]:
    """Words what the table has agreed for itself, as it now stands. A term that is no use in this game is left out."""
    said: dict[object, str] = {}
    for term in terms:
        match term:
            case Deal(cards):
                said[Deal] = fragment("deal", cards=number(cards))
            case Price(of) if of in rules.prices:
                sips = counted(rules.prices[of], fragment("sip" if rules.has_sets else "drink"))
                said[of] = fragment("price-is", what=price_name(of, rules), sips=sips)
            case Limit(player, most) if rules.drinks == "counted":
                whom = "" if player is None else fragment("for-whom", name=names[player])
                said[player] = fragment("no-limit" if most is None else "limit-is", count=number(most or 0), whom=whom)
    return list(map(capitalised, said.values()))


def price_name(of: str, rules: Rules) -> str:
    return fragment(f"priced-{of}".replace("_", "-"), set=set_word(rules.set_size))


def setting_up(rules: Rules) -> Iterator[str]:
    yield fragment("rule-players", fewest=rules.min_players, most=rules.max_players)
    if rules.own_deck:
        yield fragment("rule-own-deck", deck=about_the_deck(rules))
    else:
        only = "" if set(rules.ranks) == set(RANKS) else fragment("rule-only", ranks=listed(map(plural, rules.ranks)))
        yield fragment("rule-deck", decks=counted(rules.decks, fragment("deck")), only=only, cards=rules.deck_size)
    bigger = fragment("rule-big-hand", cards=number(rules.big_hand), players=number(rules.big_hand_up_to))
    yield fragment(
        "rule-deal",
        cards=number(rules.hand),
        bigger=bigger * (rules.big_hand_up_to >= rules.min_players),
        starter=fragment(f"starts-{rules.starts}"),
    )


def _turns(rules: Rules) -> Iterator[str]:
    yield fragment("rule-ask", rank=fragment("card" if rules.own_deck else "rank"))
    yield fragment("rule-hit")
    yield fragment("rule-miss", next=fragment(f"after-miss-{rules.after_miss}"))
    yield fragment("rule-set", size=capitalised(number(rules.set_size)), set=set_word(rules.set_size))


def prices(rules: Rules) -> dict[str, str]:
    """Words the price of a "hit", a "miss", a "set" and the "shark", leaving out any that is free."""
    found = {}
    if rules.card_sips or rules.court_card_sips:
        cost = _cost(rules, rules.card_sips, rules.court_card_sips, fragment("a-card"))
        found["hit"] = fragment(f"price-hit-{rules.hand_over_payer}", cost=cost)
    if rules.miss_sips:
        found["miss"] = fragment(f"price-miss-{rules.miss_payer}", cost=_cost(rules, rules.miss_sips, rules.miss_sips))
    if rules.set_sips or rules.court_set_sips:
        cost = _cost(rules, rules.set_sips, rules.court_set_sips)
        found["set"] = fragment(f"price-set-{rules.set_payer}", set=set_word(rules.set_size), cost=cost)
    if rules.shark_streak:
        found["shark"] = fragment("price-shark", count=number(rules.shark_streak))
    return found


def _cost(rules: Rules, plain: int, court: int, each: str = "") -> str:
    if rules.drinks == "called":
        return fragment("cost-called")
    dearer = plain != court and rules.deck.court
    sips = counted(plain, fragment("sip")) + each
    return fragment("cost-court" if dearer else "cost", sips=sips, court=number(court))


def _ending(rules: Rules) -> Iterator[str]:
    ends = "all-of-them" if rules.ends == "all-sets" and not rules.size_is_known else rules.ends
    keys = [f"rule-ends-{ends}", "rule-most-wins", f"rule-tie-{rules.tie}"]
    yield " ".join(fragment(key, set=set_word(rules.set_size), total=rules.total_sets) for key in keys)
    if rules.closing_sips:
        yield fragment("rule-closing-sips", set=set_word(rules.set_size))
