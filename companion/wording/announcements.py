"""Says what has changed since the table was last told. Lines that play has overtaken never arise."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

from companion.game.game import Game
from companion.game.moves import Player
from companion.game.table import Caught, Event, Flipped, HandsPassed, Hit, Laid, Missed, RoundOver, Table
from companion.vocabulary import counted, listed, number, plural, singular
from companion.wording.descriptions import describe, set_word, sip_word, the_deal
from companion.wording.drinks import Drinks
from companion.wording.lines import Lines, fragment
from companion.wording.praise import praise

NOBODY = -1  # as the turn that the table was told: it has not been told one
LIKELY = 0.65  # a turn that is less likely than this is not called
COACHED_HITS = 3  # how often a family is told to ask again


class Talk(IntEnum):
    SCORE = 0
    LESS = 1
    NORMAL = 2
    MORE = 3


@dataclass
class Announcement:
    game: Game
    told: Table
    events: Sequence[Event]  # since then
    say: Lines
    talk: Talk
    repaired: bool = False  # the change is one that the table asked for
    named: Player | None = None  # whose turn the table has just said it is

    def __post_init__(self) -> None:
        self.now, self.names, self.rules = self.game.table, self.game.names, self.game.rules
        self.brisk = self.rules.drinks != "none"
        self.drinks = Drinks(self.game, self.say)

    def text(self) -> str:
        if self.rules.game == "fish-pond":
            return " ".join(self._fish_pond())
        if self.now.over:
            return " ".join(self._ending())
        if self.now.ended:  # the tie-break is about to be asked for
            return " ".join([*self._sets(), *self._sips()])
        return " ".join([*self._sets(), *self._sips(), *self._table_changes(), *self._next_up()])

    def _sips(self) -> Iterator[str]:
        return self.drinks.changes(self.told, self.now, self.repaired)

    def _sets(self) -> Iterator[str]:
        word = set_word(self.rules)
        for player, name in enumerate(self.names):
            count = self.now.count(player)
            gained = count - self.told.count(player)
            latest = self.now.sets_of(player)[-1] if count else Laid(player, None)
            rank, guessed = latest.rank, any(laid.guessed for laid in self.now.sets_of(player))
            if gained < 0 or (gained and self.repaired):
                yield self.say("has-sets", name=name, sets=counted(count, word))
                continue
            if gained and any(laid.guessed for laid in self.now.sets_of(player)[-gained:]):
                yield self.say("set-guessed", name=name, sets=counted(gained, word))
            elif gained == 1 and self.brisk:
                yield self.say("set-brisk", name=name, set=word)
            elif gained == 1 and rank:
                yield self.say("set", name=name, ranks=plural(rank))
            elif gained:
                yield self.say("set-unnamed", name=name, sets=counted(gained, word))
            if count > gained > 0 and not (self.brisk or guessed) and self.talk >= Talk.NORMAL:
                floor = player in self.now.belief.may_have_more
                if self.now.belief.calls_its_sets:
                    yield self.say("set-floor" if floor else "set-total", sets=counted(count, word))

    def _table_changes(self) -> Iterator[str]:
        now, told = self.now, self.told
        if told.over:
            yield self.say("play-on")
        for player in sorted(now.left - told.left):
            yield self.say("left", name=self.names[player])
        if self.talk is Talk.SCORE or now.ask or now.belief.ending >= LIKELY:
            return
        if self.talk >= Talk.NORMAL and now.pond and told.pond and told.pond.most and not now.pond.most:
            yield self.say("pond-dry")
        # After a guess, that is only likely, and the table can see for itself.
        for player in sorted(now.out - told.out - now.left) if not now.belief.guessed or self.repaired else ():
            yield self.say("out", name=self.names[player])

    def _next_up(self) -> Iterator[str]:
        """Whoever is told to draw and ask needs no telling that it is their turn."""
        due = self.now.refills if self.talk is not Talk.SCORE and not self.now.ask else ()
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
        if self.now.ask or self.now.wanted == "asked" or (self.talk is Talk.SCORE and not self.repaired):
            return
        likely = self.now.belief.turn * (1 - self.now.belief.ending) >= LIKELY
        if self.named == self.now.turn or not (likely or self.repaired):
            return
        if self.talk is Talk.MORE and isinstance(last, Hit):
            yield describe(last, self.names, self.say) + "."
        if isinstance(last, Caught) and last.ask.asker == self.now.turn:
            yield self.say("lucky", name=name)
        elif isinstance(last, Hit) and last.ask.asker == self.now.turn and not self.repaired:
            coaching = self.talk is Talk.NORMAL and not self.brisk and self.say.used["again"] < COACHED_HITS
            unnamed = self.told.turn not in (self.now.turn, NOBODY) and self.now.sets == self.told.sets
            if coaching or unnamed or self.talk is Talk.MORE:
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
        """Whether the next player is the only one who has been named."""
        drinking = [player for player, sips in enumerate(self.now.sips) if sips > self.told.sips[player]]
        return self.brisk and drinking == [self.now.turn] == [miss.ask.target] and self.now.turn not in self.game.dry

    def _ending(self) -> Iterator[str]:
        now, word = self.now, set_word(self.rules)
        if self.told.over and (now.winners, _counts(now)) == (self.told.winners, _counts(self.told)):
            yield from self._sips()
            return
        yield from () if self.repaired and not self.told.over else self._sets()  # they have just been counted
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
        if self.talk >= Talk.NORMAL and not self.told.over:
            yield from praise(self.game)

    def _fish_pond(self) -> Iterator[str]:
        now, winners = self.now, [self.names[player] for player in self.now.winners]
        yield from self._sips()
        if now.over and not (self.told.over and now.winners == self.told.winners):
            if now.prize:
                yield self.say("pond-winner", name=winners[0])
                yield self.say("give-out", name=winners[0], sips=counted(now.prize, sip_word(self.rules)))
            else:
                yield self.say("pond-least", names=listed(winners)) if winners else self.say("pond-no-winner")
        if now.over:
            return
        if HandsPassed() in self.events:
            yield self.say("pass-hands")
        last = self.events[-1] if self.events else None
        if isinstance(last, Flipped):
            yield self.say("to-beat", rank=singular(last.rank))
        elif now.wanted == "card" and (RoundOver() in self.events or now.turn != self.told.turn or self.repaired):
            yield self.say("flip", name=self.names[now.turn])


def _counts(table: Table) -> list[int]:
    return [table.count(player) for player in range(len(table.sips))]


def opening(game: Game, say: Lines) -> str:
    """A game of pairs is told who starts once they have been counted."""
    first = say("start-pond" if game.rules.game == "fish-pond" else "first", name=game.names[0])
    return the_deal(game, say) if game.rules.plays_pairs else f"{the_deal(game, say)} {first}"
