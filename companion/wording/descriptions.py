"""Puts a move, or the state of play, into words."""

from collections.abc import Sequence

from companion.game.game import Game
from companion.game.moves import Player
from companion.game.rules import Rules
from companion.game.table import Asked, Caught, Event, Flipped, Hit, Laid, Missed, Ruling
from companion.vocabulary import counted, listed, number, plural, singular, with_article
from companion.wording.lines import Lines, fragment


def set_word(rules: Rules) -> str:
    return "" if rules.game == "fish-pond" else fragment("pair" if rules.set_size == 2 else "book")


def sip_word(rules: Rules) -> str:
    return "" if rules.drinks != "counted" else fragment("drink" if rules.game == "fish-pond" else "sip")


def title(rules: Rules) -> str:
    pictures = [fragment("pictures", ranks=listed(map(plural, rules.deck.pictures)))] if rules.deck.pictures else []
    house = listed([*(name.replace("-", " ") for name in rules.house), *pictures])
    return fragment("with-rules", game=rules.title, rules=house) if house else rules.title


def the_deal(game: Game, say: Lines) -> str:
    cards = number(game.rules.hand_size(len(game.begin.names)))
    return say("deal-pairs" if game.rules.plays_pairs else "deal", cards=cards)


def the_deck(rules: Rules, say: Lines) -> str:
    return say(
        "deck-and-sets", decks=counted(rules.decks, fragment("deck")), set=set_word(rules), size=number(rules.set_size)
    )


def describe(event: Event, names: Sequence[str], say: Lines) -> str:
    """ "Maya asked Leo for sevens". Empty for an event that is no move."""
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
    return say("did-lay", name=game.names[laid.player], set=set_word(game.rules), of=of)


def _ask(key: str, ask: Asked, names: Sequence[str], say: Lines) -> str:
    whom = "" if ask.target is None else f" {names[ask.target]}"
    return say(
        key, name=names[ask.asker], whom=whom, ranks=plural(ask.rank) if ask.rank else with_article(fragment("card"))
    )


def ruling(event: Ruling, names: Sequence[str], say: Lines) -> str:
    name = "" if event.player is None else names[event.player]
    return say(event.kind.replace("_", "-"), name=name, ranks=plural(event.rank or ""))


def score(game: Game, say: Lines) -> str:
    table, word = game.table, set_word(game.rules)
    if not table.sets:
        return say("no-score", set=word)
    first, *rest = sorted(range(len(game.names)), key=table.count, reverse=True)

    def so_many(player: Player, words: str) -> str:
        if any(laid.guessed for laid in table.sets_of(player)):
            return fragment("probably", count=words)
        return (
            fragment("at-least", count=words) if player in table.belief.may_have_more and table.count(player) else words
        )

    scores = [fragment("has-count", name=game.names[first], count=so_many(first, counted(table.count(first), word)))]
    scores += [f"{game.names[player]} {so_many(player, number(table.count(player)))}" for player in rest]
    return fragment("score", scores=", ".join(scores))


def whose_turn(game: Game, say: Lines) -> str:
    table, names = game.table, game.names
    if table.ended:
        return say("game-over")
    if game.rules.game == "fish-pond":
        return say("flip", name=names[table.turn]) if table.wanted == "card" else say("everyone-plays")
    if (ask := table.ask) is None:
        return say("turn", name=names[table.turn])
    if ask.target is None:
        return say("waiting-anyone", name=names[ask.asker])
    return say("waiting", name=names[ask.asker], who=names[ask.target])
