"""Words what has changed in a game of Go Fish since the table was last told."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from companion.cards.english import card_name
from companion.game.game import Game
from companion.game.moves import Player
from companion.game.table import Caught, Event, Hit, Missed, Table
from companion.vocabulary import counted, listed, number, set_word
from companion.wording.descriptions import describe
from companion.wording.drinks import Drinks
from companion.wording.lines import Lines, fragment
from companion.wording.praise import praise

NOBODY = -1  # This stands for the turn until the table has been told one.
LIKELY = 0.65  # A turn must be this likely to be announced. If the end is this likely, nobody is said to be out.
COACHED_HITS = 3  # Only this many of a family's hits are followed by "ask again".


class Wordiness(IntEnum):
    SCORE = 0
    LESS = 1
    NORMAL = 2
    MORE = 3


class Changes(NamedTuple):
    """What has happened since the table was last told anything."""

    told: Table  # This is how things stood then.
    events: Sequence[Event]
    repaired: bool  # The table itself asked for the change.
    named: Player | None  # The table has just said that it is this player's turn.
    wordiness: Wordiness


class Announcement:
    def __init__(self, game: Game, changes: Changes, say: Lines, drinks: Drinks) -> None:
        self.game, self.say, self.drinks = game, say, drinks
        self.told, self.events, self.repaired, self.named, self.wordiness = changes
        self.now, self.names, self.rules = game.table, game.names, game.rules
        self.brisk = self.rules.drinks != "none"  # Grown-ups get shorter lines than a family does.

    def text(self) -> str:
        if self.now.over:
            return " ".join(self._ending())
        if self.now.ended:  # The referee is about to ask who made the last set.
            return " ".join([*self._sets(), *self._sips()])
        return " ".join([*self._sets(), *self._sips(), *self._table_changes(), *self._next_up()])

    def _sips(self) -> Iterator[str]:
        return self.drinks.changes(self.told, self.now, self.repaired)

    def _sets(self) -> Iterator[str]:
        word = set_word(self.rules.set_size)
        gives_totals = self.wordiness >= Wordiness.NORMAL and self.now.belief.calls_its_sets and not self.brisk
        for player, name in enumerate(self.names):
            sets = self.now.sets_of(player)
            count, gained = len(sets), len(sets) - self.told.count(player)
            if gained < 0 or (gained and self.repaired):
                yield self.say("has-sets", name=name, sets=counted(count, word))
                continue
            if gained and any(laid.guessed for laid in sets[-gained:]):
                yield self.say("set-guessed", name=name, sets=counted(gained, word))
            elif gained == 1 and self.brisk:
                yield self.say("set-brisk", name=name, set=word)
            elif gained == 1 and (rank := sets[-1].rank):
                card = card_name(rank, self.game.deck)
                yield self.say("set", name=name, asked=card.many, ranks=card.cards)
            elif gained:
                yield self.say("set-unnamed", name=name, sets=counted(gained, word))
            if count > gained > 0 and gives_totals and not any(laid.guessed for laid in sets):
                at_least = player in self.now.belief.may_have_more
                yield self.say("set-floor" if at_least else "set-total", sets=counted(count, word))

    def _table_changes(self) -> Iterator[str]:
        now, told = self.now, self.told
        if told.over:
            yield self.say("play-on")
        for player in sorted(now.left - told.left):
            yield self.say("left", name=self.names[player])
        if self.wordiness is Wordiness.SCORE or now.ask or now.belief.ending >= LIKELY:
            return
        if self.wordiness >= Wordiness.NORMAL and now.pond and told.pond and told.pond.most and not now.pond.most:
            yield self.say("pond-dry")
        # If a move was assumed, the player may not really be out, and the table can see for itself.
        for player in sorted(now.out - told.out - now.left) if not now.belief.guessed or self.repaired else ():
            yield self.say("out", name=self.names[player])

    def _next_up(self) -> Iterator[str]:
        """Whoever is told to draw and ask needs no telling that it is their turn."""
        due = self.now.refills if self.wordiness is not Wordiness.SCORE and not self.now.ask else ()
        refills = [refill for refill in due if refill not in self.told.refills]
        turn = list(self._turn())
        up = self.now.turn if turn else None
        if all(refill.player != up for refill in refills):
            yield from turn
        elif isinstance(self._last_answer, Caught):
            yield self.say("lucky-alone")
        for player, cards in refills:
            yield self.say("refill-and-ask" if player == up else "refill", name=self.names[player], cards=number(cards))

    @property
    def _last_answer(self) -> Event | None:
        return next((event for event in reversed(self.events) if isinstance(event, Hit | Missed | Caught)), None)

    def _turn(self) -> Iterator[str]:
        last, name = self._last_answer, self.names[self.now.turn]
        if self.now.ask or self.now.wanted == "asked" or (self.wordiness is Wordiness.SCORE and not self.repaired):
            return
        likely = self.now.belief.turn * (1 - self.now.belief.ending) >= LIKELY
        if self.named == self.now.turn or not (likely or self.repaired):
            return
        if self.wordiness is Wordiness.MORE and isinstance(last, Hit):
            yield describe(last, self.game, self.say) + "."
        if isinstance(last, Caught) and last.ask.asker == self.now.turn:
            yield self.say("lucky", name=name)
        elif isinstance(last, Hit) and last.ask.asker == self.now.turn and not self.repaired:
            coaching = self.wordiness is Wordiness.NORMAL and not self.brisk and self.say.used["again"] < COACHED_HITS
            unnamed = self.told.turn not in (self.now.turn, NOBODY) and self.now.sets == self.told.sets
            if coaching or unnamed or self.wordiness is Wordiness.MORE:
                yield self.say("again", name=name)
        elif self.told.turn == NOBODY and not last:
            yield self.say("first", name=name)
        elif isinstance(last, Missed) and self._just_told_to_drink(last):
            yield self.say("turn-same-player")
        elif (
            last
            or self.now.turn != self.told.turn
            or (self.repaired and (self.told.ask or self.told.belief.turn < LIKELY))
        ):
            yield self.say("turn-brisk" if self.brisk else "turn", name=name)

    def _just_told_to_drink(self, miss: Missed) -> bool:
        """Tells whether the next player has just been named for a drink, and so need not be named again."""
        drinking = [player for player, sips in enumerate(self.now.sips) if sips > self.told.sips[player]]
        return self.brisk and drinking == [self.now.turn] == [miss.ask.target] and self.now.turn not in self.game.dry

    def _ending(self) -> Iterator[str]:
        now, word = self.now, set_word(self.rules.set_size)
        if self.told.over and (now.winners, _counts(now)) == (self.told.winners, _counts(self.told)):
            yield from self._sips()
            return
        yield from () if self.repaired and not self.told.over else self._sets()  # They were just counted.
        if not now.winners:
            yield self.say("no-winner")
            return
        winners, best = [self.names[player] for player in now.winners], now.count(now.winners[0])
        if len(winners) > 1:
            yield self.say("share-win", names=listed(winners), sets=counted(best, word))
        else:
            key = "wins-brisk" if self.brisk else "wins"
            yield self.say(key, name=winners[0], sets=counted(best, word), count=number(best))
        if now.tie_broken:
            yield self.say("tie-broken", name=winners[0], set=word)
        yield from self._sips()
        if self.brisk:
            return
        if rest := [
            fragment("has-count", name=name, count=number(now.count(player)))
            for player, name in enumerate(self.names)
            if name not in winners
        ]:
            yield fragment("score", scores=listed(rest))
        if self.wordiness >= Wordiness.NORMAL and not self.told.over:
            yield from praise(self.game)


def _counts(table: Table) -> list[int]:
    return [table.count(player) for player in range(len(table.sips))]
