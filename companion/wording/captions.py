"""What the screens put in large letters, and the moves in their list. It holds until the table changes."""

from collections.abc import Iterator
from typing import NamedTuple

from companion.game import moves
from companion.game.game import Game
from companion.game.latest_moves import Made
from companion.game.moves import Player
from companion.game.table import Asked, Flipped, HandsPassed, Laid, Missed
from companion.vocabulary import capitalised, counted, listed, number, plural, singular
from companion.wording.descriptions import describe, describe_set, set_word, sip_word, the_deal
from companion.wording.lines import Lines, fragment


class Caption(NamedTuple):
    headline: str
    rest: str = ""  # reads on from the headline
    players: tuple[Player, ...] = ()  # whom it is about


def caption(game: Game) -> Caption:
    table, names = game.table, game.names
    if game.paused:
        return Caption(fragment("caption-paused"))
    if table.winners:
        rest = fragment("caption-wins" if len(table.winners) == 1 else "caption-share")
        return Caption(listed(names[player] for player in table.winners), rest, table.winners)
    if table.ended:
        return Caption(fragment("caption-over"))
    if table.to_beat:
        return Caption(capitalised(singular(table.to_beat)), fragment("caption-to-beat"))
    if ask := table.ask:
        whom = "" if ask.target is None else f" {names[ask.target]}"
        what = fragment("caption-for", ranks=plural(ask.rank)) if ask.rank else ""
        return Caption(names[ask.asker], fragment("caption-asking", whom=whom, what=what), (ask.asker,))
    if table.wanted not in (None, "card") and game.rules.game == "fish-pond":
        return Caption(game.rules.title, fragment("everyone-plays"))
    rest = fragment("caption-flip" if table.wanted == "card" else "caption-turn")
    return Caption(names[table.turn], rest, (table.turn,))


def notes(game: Game) -> Iterator[str]:
    """What there is to do with the cards, or to know about the result."""
    table, names, say = game.table, game.names, Lines()
    if table.tie_broken:
        yield say("tie-broken", name=names[table.winners[0]], set=set_word(game.rules))
    if table.ended or table.ask or game.paused:
        return
    if not game.under_way:
        yield the_deal(game, say)
    match table.events[-1:]:
        case [Missed(ask, drew=True)]:
            yield say("caption-fish", name=names[ask.asker])
    for player, cards in table.refills:
        yield say("refill", name=names[player], cards=number(cards))
    if HandsPassed() in table.events:
        yield say("pass-hands")


def describe_made(made: Made, game: Game) -> str:
    say, move = Lines(), made.move
    player = getattr(move, "player", None)
    name = fragment("someone") if player is None else game.names[player]
    match move:
        case moves.Ask(target, rank, asker):
            return describe(Asked(game.table.turn if asker is None else asker, target, rank), game.names, say)
        case moves.Give(count):
            return say("made-give", cards=counted(count, fragment("card")) if count else plural(fragment("card")))
        case moves.Book(_, rank):
            laid = made.happening.after.table.sets
            maker = next((each.player for each in reversed(laid) if each.rank == rank), game.table.turn)
            return describe_set(Laid(maker if player is None else player, rank), game, say)
        case moves.Card(rank):
            return describe(Flipped(rank), game.names, say)
        case moves.King(shown=False):
            return say("made-no-king")
        case moves.Treat(_, int(count)):
            return say("made-treat-of", name=name, sips=counted(count, sip_word(game.rules) or fragment("drink")))
        case moves.Failed(None) | moves.Slowest(None) | moves.Highest(None):
            name = fragment("nobody")
    return say(f"made-{move.__struct_config__.tag}".replace("_", "-"), name=name)
