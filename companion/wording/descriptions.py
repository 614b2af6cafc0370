"""Puts a move, a ruling or a choice of rules into words."""

from collections.abc import Sequence

from companion.game.game import Game
from companion.game.rules import Rules
from companion.game.table import Asked, Caught, Event, Flipped, Hit, Laid, Missed, Ruling
from companion.vocabulary import counted, listed, number, plural, set_word, singular, with_article
from companion.wording.lines import Lines, fragment


def title(rules: Rules) -> str:
    pictures = [fragment("pictures", ranks=listed(map(plural, rules.deck.pictures)))] if rules.deck.pictures else []
    house = listed([*(name.replace("-", " ") for name in rules.house), *pictures])
    return fragment("with-rules", game=rules.title, rules=house) if house else rules.title


def the_deal(game: Game, say: Lines) -> str:
    cards = number(game.rules.hand_size(len(game.begin.names)))
    return say("deal-pairs" if game.rules.plays_pairs else "deal", cards=cards)


def the_deck(rules: Rules, say: Lines) -> str:
    decks = counted(rules.decks, fragment("deck"))
    return say("deck-and-sets", decks=decks, set=set_word(rules.set_size), size=number(rules.set_size))


def describe(event: Event, names: Sequence[str], say: Lines) -> str:
    """Returns words such as "Maya asked Leo for sevens", or none for an event that is not a move."""
    match event:
        case Asked():
            return _ask("did-ask", event, names, say)
        case Missed(ask, drew):
            return _ask("did-miss" if drew else "did-miss-dry", ask, names, say)
        case Hit(ask, count):
            card = ask.rank or fragment("card")
            several = f"{number(count) if count else fragment('some')} {plural(card)}"
            giver = fragment("someone") if ask.target is None else names[ask.target]
            cards = with_article(singular(card)) if count == 1 else several
            return fragment("did-hit", giver=giver, name=names[ask.asker], cards=cards)
        case Caught(ask):
            return say("did-catch", name=names[ask.asker])
        case Flipped(rank):
            return say("did-flip", rank=with_article(singular(rank)))
    return ""


def describe_set(laid: Laid, game: Game, say: Lines) -> str:
    of = fragment("of", ranks=plural(laid.rank)) if laid.rank else ""
    return say("did-lay", name=game.names[laid.player], set=set_word(game.rules.set_size), of=of)


def _ask(key: str, ask: Asked, names: Sequence[str], say: Lines) -> str:
    whom = "" if ask.target is None else f" {names[ask.target]}"
    ranks = plural(ask.rank) if ask.rank else with_article(fragment("card"))
    return say(key, name=names[ask.asker], whom=whom, ranks=ranks)


def ruling(event: Ruling, names: Sequence[str], say: Lines) -> str:
    name = "" if event.player is None else names[event.player]
    return say(event.kind.replace("_", "-"), name=name, ranks=plural(event.rank or ""))
