"""Decides when the sets are counted, and what comes of a count. No winner is named until the scores are sure."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from math import log

from companion.cards.changes import FEWEST_KINDS
from companion.deduction import likelihood
from companion.game.game import Game
from companion.game.log import Alternative, Fact, Heard
from companion.game.moves import Book, Player, Stop, Tally
from companion.game.table import Hit, Table
from companion.parsing.commands import SPEAKER, Reply
from companion.presenters.question import Choice, Question, yes_or_no
from companion.referee.clarifier import Clarifier
from companion.referee.conversation import Conversation
from companion.referee.scorekeeper import Scorekeeper
from companion.vocabulary import number, set_word

MAYBE_OVER = 0.4  # If the cards are this likely to be gone, the referee asks whether they are.
OVER = 0.9  # If they are this likely to be gone, it counts up without asking.
NEARLY_OVER = 3.5  # A game is nearly over when it has this many sets left to make.
LAST_STRETCH = 0.3  # In a small deck, it must also have no more than this share of them left.
ASKS_FOR_EACH_CARD = 0.6  # By the time that its pond is low, a game has had about this many asks for each card.
WORTH_A_CHECK = 0.35  # Scores are checked in mid-game when this many of them are expected to be wrong.
FIRST_CHECK = 6  # No score is checked before this many asks.
WORTH_HEEDING = 0.1  # A smaller chance than this, of a wrong score or of the end, is no reason to ask.
ASKS_AFTER_A_DENIAL = 10  # If no set goes down, "not yet" holds for this many asks.
LAST_CALL = 2.5  # The table gets this many seconds to call the last set.
HUSH = 12.0  # Near the end, this many seconds without a move suggest that the cards are gone.


class Occasion(Enum):
    DEAL = auto()  # The opening pairs are counted.
    CHECK = auto()  # A doubtful score or two is checked in mid-game.
    REQUEST = auto()  # The table has said "count up".
    END = auto()  # The cards seem to be gone.
    STOP = auto()  # The table is stopping, though there may be cards left.


# On these occasions a player is asked only if their score is at least this likely to be wrong.
WORTH_ASKING = {Occasion.CHECK: 0.15, Occasion.END: 0.005, Occasion.STOP: 0.005}
NEXT_NUMBER = 2.0  # A child who is counting aloud gets this many seconds to say the next number.
COUNTS_SHOWN = 6  # A screen shows this many counts at once, around the likeliest.


class RollCall:
    """Goes round the table for counts, and calls `done` at the end. A player who does not answer keeps their score."""

    def __init__(self, talk: Conversation, game: Game, occasion: Occasion, done: Callable[[], None]) -> None:
        self._talk, self._game, self.occasion, self._done = talk, game, occasion, done
        self.counts: dict[Player, int] = {}
        self._called: list[Player] = []
        self._question: Question | None = None
        self._abandoned = False
        # These were given out of turn since the last call, and placed by their voices.
        self._by_voice: list[Tally] = []

    @property
    def called(self) -> Player:
        return self._called[-1]

    @property
    def asking(self) -> bool:
        return self._question is not None and self._question is self._talk.question

    @property
    def scores(self) -> dict[Player, int]:
        return {player: self.counts.get(player, self._game.table.count(player)) for player in self._game.table.seating}

    @property
    def tallies(self) -> tuple[Tally, ...]:
        return tuple(Tally(player, count) for player, count in self.counts.items())

    def go_on(self, delay: float = 0.0) -> None:
        if self._abandoned or not (waiting := self._still_to_call()):
            return self._done()
        self._called.append(waiting[0])
        return self.ask(delay)

    def ask(self, delay: float = 0.0) -> None:
        self._question = self._how_many(self.called, delay)
        self._talk.ask(self._question)

    @property
    def most(self) -> int:
        """Nobody can have more sets than this."""
        rules = self._game.rules_now
        return rules.hand_size(len(self._game.begin.names)) // 2 if self.occasion is Occasion.DEAL else rules.total_sets

    def _still_to_call(self) -> list[Player]:
        table = self._game.table
        waiting = [player for player in table.present if player not in (*self._called, *self.counts)]
        if self.occasion not in WORTH_ASKING:
            return waiting
        surprised = any(count != table.count(player) for player, count in self.counts.items())
        if surprised and self.occasion is not Occasion.CHECK:  # One wrong score casts doubt on all the rest.
            return waiting
        if self.occasion is Occasion.END:
            if sum(self.scores.values()) != self._game.rules_now.total_sets:
                return waiting
            if self.counts and len(waiting) == 1:  # The last player must have whatever sets are left.
                return []
        return [player for player in waiting if table.belief.doubts[player] >= WORTH_ASKING[self.occasion]]

    def _how_many(self, player: Player, delay: float) -> Question:
        game, say = self._game, self._talk.lines
        name, word = game.names[player], set_word(game.rules.set_size)
        key = "count-next" if self._question else "count-end" if self.occasion is Occasion.END else "count-first"
        first = max(0, game.table.count(player) - COUNTS_SHOWN // 2)
        shown = range(first, first + COUNTS_SHOWN)
        return Question(
            "sets",
            say(key, name=name, set=word),
            "count",
            tuple(Choice(str(count), Reply(count=count), rare=count not in shown) for count in range(self.most + 1)),
            on_reply=self._take_count,
            default=self._go_unanswered,
            delay=delay,
            written=say("count-first", name=name, set=word),
            player=name,
        )

    def _take_count(self, reply: Reply) -> None:
        count, asked = reply.count, self._question
        assert count is not None and asked
        if reply.tapped:
            self.counts[self.called] = count
            return self.go_on()
        if count > self.most and self.occasion is Occasion.DEAL:  # These would be called as sips, all at once.
            self._talk.say("too-many")
            return self.ask()
        speaker = None if reply.for_another else reply.speaker
        if speaker is not None and speaker not in (*self._called, *self.counts) and self.occasion is not Occasion.CHECK:
            return self.take_tally(Tally(speaker, count), by_voice=True)
        self._take_back_echoes(count)
        more_to_come = reply.counting or count == self.counts.get(self.called, 0) + 1
        if reply.speaker in self._called[-2:-1] and self.counts.get(self._called[-2]) == count - 1:
            self._called.pop()  # The player before is still counting aloud.
        # In mid-game the question may be ignored, and then the "no" of the next miss must not pass for a count.
        expected = self._game.table.count(self.called)
        plausible = count >= expected - 1 if count else not expected
        if plausible or self.occasion is not Occasion.CHECK:
            self.counts[self.called] = count
        else:
            self._abandoned = True
        if more_to_come or self._game.names[self.called] != asked.player:
            return self._talk.linger(asked, NEXT_NUMBER)
        return self.go_on()

    def take_tally(self, tally: Tally, by_voice: bool = False) -> None:
        """A player need not wait to be asked, and anyone may give another's count by name."""
        if tally.player == self.called:
            self._take_back_echoes(tally.count)
        elif by_voice:
            self._by_voice.append(tally)
        self.counts[tally.player] = tally.count
        if tally.player == self.called:
            self.go_on()
        else:
            self.ask()

    def _take_back_echoes(self, count: int) -> None:
        """Another voice that has just given this same count may have been mistaken, or helping this player."""
        for player in {tally.player for tally in self._by_voice if tally.count == count}:
            self.counts.pop(player, None)
        self._by_voice.clear()

    def _go_unanswered(self) -> None:
        """If nobody at all is answering, the rest are not asked."""
        self._abandoned = not self.counts
        self.go_on()

    def take_tapped_sets(self, player: Player) -> None:
        """A player who has tapped in their pairs need not count them too."""
        self.counts[player] = max(self.counts.get(player, 0), self._game.table.count(player))
        if player == self.called:
            self.go_on()


class Counting:
    def __init__(self, keeper: Scorekeeper, clarifier: Clarifier) -> None:
        self._keeper, self._talk, self._game, self._clarifier = keeper, keeper.talk, keeper.game, clarifier
        self._roll_call: RollCall | None = None
        self._is_it_over: Question | None = None
        self._quiet_since: float | None = None  # This is None once the referee has acted on the silence.
        self._denials: list[tuple[int, int]] = []  # These are the numbers of sets and of asks at each "not yet".

    @property
    def asking(self) -> bool:
        question = self._talk.question
        return question is not None and (question is self._is_it_over or bool(self._roll_call))

    @property
    def at_the_deal(self) -> bool:
        return self._roll_call is not None and self._roll_call.occasion is Occasion.DEAL

    # When to count

    def after_move(self, before: Table) -> None:
        table = self._game.table
        self._quiet_since = self._talk.now
        if table.ended or table.ask or not (table.events or table.sets != before.sets or table.belief != before.belief):
            return
        # After a miss, the draw may be about to change a score.
        at_rest = len(table.sets) > len(before.sets) or any(isinstance(event, Hit) for event in table.events)
        size_is_known = self._game.rules_now.size_is_known  # If it is not, the cards alone say little about the end.
        if table.belief.ending >= (MAYBE_OVER if size_is_known else OVER) and self._has_moved_on:
            is_over = table.belief.ending >= OVER and size_is_known
            if is_over:
                self.begin(Occasion.END, LAST_CALL)
            else:
                self._ask_if_over(LAST_CALL)
        elif at_rest and not table.suspected and self._worth_a_check and self._clarifier.spend_a_question():
            self.begin(Occasion.CHECK)

    @property
    def _has_moved_on(self) -> bool:
        """Enough has changed since the table last said "not yet" to ask again. Each time, that takes more asks."""
        if not self._denials:
            return True
        down, asks = self._denials[-1]
        needed = ASKS_AFTER_A_DENIAL if len(self._game.table.sets) == down else 3 * (len(self._denials) - 1)
        return self._clarifier.asks >= asks + needed

    @property
    def _worth_a_check(self) -> bool:
        """A check is no use near either end of the game, or at a table that calls no sets, where it soon goes stale."""
        belief = self._game.table.belief
        under_way = self._clarifier.asks >= FIRST_CHECK and belief.sets_left > NEARLY_OVER and not self._nearly_over
        # A deck of unknown size always ends with a count, and any other of a table's own ends soon after its pond.
        rules = self._game.rules_now
        under_way &= rules.size_is_known and not (rules.own_deck and self._pond_is_low)
        return under_way and belief.calls_its_sets and sum(belief.doubts) >= WORTH_A_CHECK

    @property
    def _nearly_over(self) -> bool:
        """Where sets are not called, only the pond is much of a guide."""
        table, rules, belief = self._game.table, self._game.rules_now, self._game.table.belief
        total = rules.total_sets if rules.size_is_known else len(table.sets) + belief.sets_left
        few_left = belief.sets_left <= min(NEARLY_OVER, LAST_STRETCH * total)
        return few_left or (self._pond_is_low and not belief.calls_its_sets)

    @property
    def _pond_is_low(self) -> bool:
        """A pond that is not counted is taken to be low once the asks keep coming back to cards that are known."""
        pond, rules = self._game.table.pond, self._game.rules_now
        if pond is None:
            cards = max(len(rules.deck.cards), FEWEST_KINDS) * rules.copies
            return rules.has_sets and self._clarifier.asks >= ASKS_FOR_EACH_CARD * cards
        return pond.fewest <= rules.hand

    @property
    def may_be_over(self) -> bool:
        return self._nearly_over or self._pond_is_low

    def after_talk_of_the_end(self, clear: bool) -> None:
        """A mere hint is heeded once the pond is low, since the table may have called fewer sets than it has made."""
        table = self._game.table
        if self._roll_call and clear and self._roll_call.occasion is Occasion.CHECK:
            self.end()  # Every score is about to be counted, and not only the doubtful ones.
        if self._roll_call and clear:
            self._roll_call.ask()
        if self._roll_call or table.ended or not (clear or (self.may_be_over and self._has_moved_on)):
            return
        if not clear:
            self._ask_if_over()
        elif table.belief.ending >= MAYBE_OVER:
            self.begin(Occasion.END)
        else:
            self._talk.ask(self._whether_to_count("count_up", "offer-count"))

    def tick(self) -> None:
        if self._roll_call and not self._roll_call.asking:  # Something has overtaken the roll call.
            self.end()
        if self._quiet_since is not None and self._talk.now >= self._quiet_since + HUSH and not self._talk.question:
            self._quiet_since, belief = None, self._game.table.belief
            exact = belief.calls_its_sets and not belief.guessed and self._game.rules_now.size_is_known
            if self._nearly_over and (belief.ending >= WORTH_HEEDING or not exact):
                # A table may say "not yet" with the last set in its hand, and then never ask for another card.
                denials = [asks for _, asks in self._denials].count(self._clarifier.asks)
                stalled = denials == 1 or (denials == 0 and belief.sets_left < 1 / 2)
                if (stalled or self._has_moved_on) and not (self._roll_call or self._game.table.ended):
                    self._ask_if_over()

    def stop(self) -> None:
        sure = sum(self._game.table.belief.doubts) < WORTH_HEEDING
        if sure:
            self._stop()
        else:
            self.begin(Occasion.STOP)

    def _whether_to_count(self, about: str, line: str) -> Question:
        question = yes_or_no(about, self._talk.lines(line), lambda: self.begin(Occasion.END), self._not_over)
        return replace(question, for_anyone=True)

    def _ask_if_over(self, delay: float = 0.0) -> None:
        self._is_it_over = replace(self._whether_to_count("over", "is-it-over"), delay=delay)
        self._talk.ask(self._is_it_over)

    def _not_over(self) -> None:
        self._denials.append((len(self._game.table.sets), self._clarifier.asks))

    # During a roll call

    def begin(self, occasion: Occasion, delay: float = 0.0) -> None:
        self.end()
        self._roll_call = RollCall(self._talk, self._game, occasion, done=lambda: self.end(finished=True))
        self._quiet_since = None
        self._roll_call.go_on(delay)

    def takes_calls(self, books: list[Book], speaker: Player | None) -> bool:
        """A player who is asked for a count may call their sets instead: "Maya?" "Pair of fours"."""
        roll_call = self._roll_call
        if not roll_call or roll_call.occasion not in (Occasion.DEAL, Occasion.REQUEST) or self._game.table.ask:
            return False
        maker = roll_call.called if speaker is None else speaker
        cost = round(-log(likelihood.CALLS_OUT_OF_ORDER), 1)
        speakers = tuple(cost * (player != maker) for player in range(len(self._game.names)))
        self._keeper.play(Heard((Alternative(tuple(books)),), round(self._talk.now, 2), speakers))
        if maker == roll_call.called:
            roll_call.go_on()
        return True

    def takes_tally(self, tally: Tally, speaker: Player | None) -> bool:
        """If the voice does not say who "I" is, it is the player who was asked."""
        if not (self._roll_call and self._roll_call.asking) or tally.count > self._roll_call.most:
            return False
        player = tally.player if tally.player != SPEAKER else self._roll_call.called if speaker is None else speaker
        self._roll_call.take_tally(Tally(player, tally.count), by_voice=tally.player == SPEAKER)
        return True

    def carry_on(self) -> None:
        """Asks again, if something that has nothing to do with the count has interrupted a roll call."""
        if self._roll_call and not self._talk.question:
            self._roll_call.ask()

    def after_a_tapped_set(self, player: Player) -> None:
        if self._roll_call:
            self._roll_call.take_tapped_sets(player)

    def call_off(self) -> None:
        """Ends the roll call because the table plainly means to play on, even if it had said to stop."""
        if self._roll_call and self._roll_call.occasion is Occasion.STOP:
            self._roll_call.occasion = Occasion.REQUEST
        self.end()

    # What comes of a count

    def end(self, finished: bool = False) -> None:
        """Ends any roll call, and keeps what it has counted. Unless it `finished`, play has cut it short."""
        roll_call, self._roll_call = self._roll_call, None
        if roll_call is None:
            return
        if roll_call.asking:
            self._talk.withdraw()
        table, total = self._game.table, self._game.rules_now.total_sets
        counted, occasion = sum(roll_call.scores.values()), roll_call.occasion
        if occasion is Occasion.DEAL:
            if counted and roll_call.tallies:
                self._keeper.play(Fact(roll_call.tallies))
            self._keeper.announcer.name_the_turn()
        elif counted > total or (table.ended and counted < len(table.sets) == total):
            self._talk.say("count-wrong", count=number(counted), total=number(total))
        elif occasion is Occasion.END and finished:
            self._finish(roll_call)
        elif occasion is Occasion.END:  # Play went on, so what passed for counts may have been answers to an ask.
            if roll_call.counts:
                self._not_over()
            self._quiet_since = self._talk.now  # If it was no move that interrupted, silence brings the question back.
        else:
            self._record(*roll_call.tallies)
            if occasion is Occasion.STOP:
                self._stop()
            elif occasion is Occasion.REQUEST and finished and not (self._game.rules_now.size_is_known or table.ended):
                self._offer_to_stop("count-of-unknown", counted)

    def _finish(self, roll_call: RollCall) -> None:
        scores, size_is_known = roll_call.scores, self._game.rules_now.size_is_known
        if not (roll_call.counts or (size_is_known and self._lead_is_safe())):
            self._not_over()
            self._talk.say("no-count")
            return
        self._record(*(Tally(player, count) for player, count in scores.items()))
        if not size_is_known:  # Only the table's word can have begun this count, so it is not asked for twice.
            self._stop()
        elif not self._game.table.ended:
            self._offer_to_stop("count-short", sum(scores.values()))

    def _offer_to_stop(self, line: str, counted: int) -> None:
        text = self._talk.lines(line, count=number(counted), total=number(self._game.rules_now.total_sets))
        self._is_it_over = replace(yes_or_no("over", text, self._stop, self._not_over), for_anyone=True)
        self._talk.ask(self._is_it_over)

    def _lead_is_safe(self) -> bool:
        """Each set that is really someone else's narrows a lead by two, so a long lead takes several to overturn."""
        table = self._game.table
        second, first = sorted(map(table.count, table.seating))[-2:]
        upset = min(1.0, sum(table.belief.doubts) / 2) ** max(1, (first - second + 1) // 2)
        return table.belief.ending >= OVER and upset < WORTH_HEEDING

    def _record(self, *tallies: Tally) -> None:
        if tallies:
            self._keeper.repair(Fact(tallies), self._talk.lines("counted"))

    def _stop(self) -> None:
        self._keeper.play(Fact((Stop(),)))
