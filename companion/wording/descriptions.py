"""Puts a move, or the state of play, into words."""

from collections.abc import Sequence

from companion.game.game import Game
from companion.game.rules import Rules
from companion.game.table import Asked, Caught, Event, Flipped, Hit, Laid, Missed, Ruling
from companion.vocabulary import PLURAL, SINGULAR, counted, listed, number, with_article
from companion.wording.lines import Lines


def set_word(rules: Rules) -> str:
    return "" if rules.game == "fish-pond" else "pair" if rules.set_size == 2 else "book"


def sip_word(rules: Rules) -> str:
    return "" if rules.drinks != "counted" else "drink" if rules.game == "fish-pond" else "sip"


def title(rules: Rules, say: Lines) -> str:
    house = listed(name.replace("-", " ") for name in rules.house)
    return say.fragment("with-rules", game=rules.title, rules=house) if house else rules.title


def describe(event: Event, names: Sequence[str], say: Lines) -> str:
    """ "Maya asked Leo for sevens". Empty for an event that is no move."""
    match event:
        case Asked():
            return _ask("did-ask", event, names, say)
        case Missed(ask, drew):
            return _ask("did-miss" if drew else "did-miss-dry", ask, names, say)
        case Hit(ask, count):
            one = SINGULAR[ask.rank] if ask.rank else "card"
            several = f"{number(count) if count else 'some'} {PLURAL[ask.rank] if ask.rank else 'cards'}"
            giver = "Someone" if ask.target is None else names[ask.target]
            return say.fragment(
                "did-hit", giver=giver, name=names[ask.asker], cards=with_article(one) if count == 1 else several
            )
        case Caught(ask):
            return say("did-catch", name=names[ask.asker])
        case Flipped(rank):
            return say("did-flip", rank=with_article(SINGULAR[rank]))
    return ""


def describe_set(laid: Laid, game: Game, say: Lines) -> str:
    of = f" of {PLURAL[laid.rank]}" if laid.rank else ""
    return say("did-lay", name=game.names[laid.player], set=set_word(game.rules), of=of)


def _ask(key: str, ask: Asked, names: Sequence[str], say: Lines) -> str:
    whom = "" if ask.target is None else f" {names[ask.target]}"
    return say(key, name=names[ask.asker], whom=whom, ranks=PLURAL[ask.rank] if ask.rank else "a card")


def ruling(event: Ruling, names: Sequence[str], say: Lines) -> str:
    name = "" if event.player is None else names[event.player]
    return say(event.kind.replace("_", "-"), name=name, ranks=PLURAL.get(event.rank or "", ""))


def score(game: Game, say: Lines) -> str:
    table, word = game.table, set_word(game.rules)
    if not table.sets:
        return say("no-score", set=word)
    first, *rest = sorted(range(len(game.names)), key=table.count, reverse=True)
    scores = [f"{game.names[first]} has {counted(table.count(first), word)}"]
    scores += [f"{game.names[seat]} {number(table.count(seat))}" for seat in rest]
    return say.fragment("score", scores=", ".join(scores))


def whose_turn(game: Game, say: Lines) -> str:
    table, names = game.table, game.names
    if table.over:
        return say("game-over")
    if game.rules.game == "fish-pond":
        return say("flip", name=names[table.turn]) if table.wanted == "card" else say("everyone-plays")
    if (ask := table.ask) is None:
        return say("turn", name=names[table.turn])
    if ask.target is None:
        return say("waiting-anyone", name=names[ask.asker])
    return say("waiting", name=names[ask.asker], who=names[ask.target])
