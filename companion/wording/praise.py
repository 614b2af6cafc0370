"""A true, kind word for each player, from what happened in the game."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from companion.game.game import Game
from companion.game.moves import Player
from companion.game.table import Caught, Event, Hit, Missed
from companion.vocabulary import counted, number, set_word
from companion.wording.lines import Lines, fragment


def praise(game: Game) -> list[str]:
    """Returns a line for each player. No two are of the same kind, if the game allows."""
    events, say, lines = game.events(), Lines(), list[str]()
    for player, name in enumerate(game.names):
        key, count = min(_merits(game, events, player), key=lambda merit: say.used[merit[0]])
        lines.append(say(key, name=name, count=count, set=set_word(game.rules.set_size)))
    return lines


def _merits(game: Game, events: Sequence[Event], player: Player) -> Iterator[tuple[str, str]]:
    """Returns the true things that can be said of this player, with the most exciting first."""
    answers = [event for event in events if isinstance(event, Hit | Missed) and event.ask.asker == player]
    hits = [event for event in answers if isinstance(event, Hit)]
    run = max((len(list(same)) for kind, same in groupby(answers, type) if kind is Hit), default=0)
    catches = sum(isinstance(event, Caught) and event.ask.asker == player for event in events)
    # A set that was only counted may have gone down at any time, so it cannot be called the first or the last.
    makers = [laid.player if laid.dated else None for laid in game.table.sets]
    merits = {
        ("praise-lucky", counted(catches, fragment("lucky-catch"))): catches > 0,
        ("praise-run", number(run)): run >= 3,
        ("praise-haul", ""): any(hit.count == 3 for hit in hits),
        ("praise-first", ""): makers[:1] == [player] and None not in makers,
        ("praise-last", ""): makers[-1:] == [player],
        ("praise-hits", counted(len(hits), fragment("good-ask"))): bool(hits),
        ("praise-giver", ""): any(isinstance(event, Hit) and event.ask.target == player for event in events),
        ("praise-patient", ""): len(answers) - len(hits) > 1,
    }
    return iter([merit for merit, true in merits.items() if true] or [("praise-played", "")])
