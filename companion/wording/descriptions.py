"""Puts a move, a ruling or a choice of rules into words."""

from companion.cards.english import asking_for, asking_for_anything, card_name
from companion.game.deck import RANKS, playing_cards
from companion.game.game import Game
from companion.game.rules import Rules
from companion.game.table import Asked, Caught, Event, Flipped, Hit, Laid, Missed, Ruling
from companion.vocabulary import counted, listed, number, plural, set_word, singular, with_article
from companion.wording.lines import Lines, fragment

READ_BACK, FIRST_FEW = 16, 4  # Only the first few cards of a longer list than this are read back.


def title(rules: Rules) -> str:
    house = listed(name.replace("-", " ") for name in rules.house)
    return fragment("with-rules", game=rules.title, rules=house) if house else rules.title


def about_the_deck(rules: Rules) -> str:
    """Reads back a deck, with all that is known of it."""
    deck = rules.deck
    if deck.of_playing_cards:
        only = fragment("deck-only", ranks=listed(map(plural, deck.ranks)))
        return fragment("deck-playing-cards") if set(deck.ranks) == set(RANKS) else only
    names = [kind.name for kind in deck.cards]
    if len(names) > READ_BACK:
        names[FIRST_FEW:] = [fragment("deck-and-more", count=number(len(names) - FIRST_FEW))]
    if deck.name and deck.cards:
        parts = [fragment("deck-named", title=deck.name.replace("-", " "))]
    elif deck.open:
        parts = [fragment("deck-so-far", cards=listed(names)) if names else fragment("deck-open")]
        parts += [fragment("deck-size", count=number(deck.size))] if deck.size else []
        parts += (
            [fragment("deck-kinds", count=number(deck.kinds))] if deck.kinds and deck.kinds > len(deck.cards) else []
        )
    else:
        parts = [fragment("deck-listed", cards=listed(names))]
    cards = ", ".join([*parts, fragment("deck-each", count=number(deck.each))])
    question = asking_for(deck.ranks[0], deck) if deck.cards else asking_for_anything(deck)
    asking = [fragment("deck-question", question=question)] if deck.question else []
    answering = [fragment("deck-answers", yes=deck.yes, no=deck.no)] if deck.yes and deck.no else []
    return " ".join([f"{cards}.", *asking, *answering])


def the_deal(game: Game, say: Lines) -> str:
    cards = number(game.rules.hand_size(len(game.begin.names)))
    return say("deal-pairs" if game.rules.plays_pairs else "deal", cards=cards)


def the_deck(rules: Rules, say: Lines) -> str:
    decks = counted(rules.decks, fragment("deck"))
    return say("deck-and-sets", decks=decks, set=set_word(rules.set_size), size=number(rules.set_size))


def describe(event: Event, game: Game, say: Lines) -> str:
    """Returns words such as "Maya asked Leo for sevens", or none for an event that is not a move."""
    names, deck = game.names, game.deck
    match event:
        case Asked(asker, target, str(rank)) if deck.question:
            whom = "" if target is None else f" {names[target]}"
            return say("did-ask-own", name=names[asker], whom=whom, question=asking_for(rank, deck).removesuffix("?"))
        case Asked():
            return _ask("did-ask", event, game, say)
        case Missed(ask, drew):
            return _ask("did-miss" if drew else "did-miss-dry", ask, game, say)
        case Hit(ask, count):
            card = card_name(ask.rank, deck) if ask.rank else card_name(fragment("card"), playing_cards())
            several = f"{number(count) if count else fragment('some')} {card.cards}"
            giver = fragment("someone") if ask.target is None else names[ask.target]
            cards = card.one if count == 1 else several
            return fragment("did-hit", giver=giver, name=names[ask.asker], cards=cards)
        case Caught(ask):
            return say("did-catch", name=names[ask.asker])
        case Flipped(rank):
            return say("did-flip", rank=with_article(singular(rank)))
    return ""


def describe_set(laid: Laid, game: Game, say: Lines) -> str:
    of = fragment("of", ranks=card_name(laid.rank, game.deck).cards) if laid.rank else ""
    return say("did-lay", name=game.names[laid.player], set=set_word(game.rules.set_size), of=of)


def _ask(key: str, ask: Asked, game: Game, say: Lines) -> str:
    names = game.names
    whom = "" if ask.target is None else f" {names[ask.target]}"
    ranks = card_name(ask.rank, game.deck).many if ask.rank else with_article(fragment("card"))
    return say(key, name=names[ask.asker], whom=whom, ranks=ranks)


def ruling(event: Ruling, game: Game, say: Lines) -> str:
    name = "" if event.player is None else game.names[event.player]
    return say(
        event.kind.replace("_", "-"), name=name, ranks=card_name(event.rank, game.deck).cards if event.rank else ""
    )
