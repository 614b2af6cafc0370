"""When the sets are counted, and what comes of it. No winner is named until the scores are sure."""

from companion.game.log import Alternative, Fact, Heard
from companion.game.moves import Book, Player, SetCorrection, Stop, Tally
from companion.game.table import Hit, Table
from companion.parsing.commands import Reply
from companion.referee.allowance import Allowance
from companion.referee.questions import Question
from companion.referee.roll_call import Occasion, RollCall
from companion.referee.scorekeeper import Scorekeeper
from companion.vocabulary import number

# The chance that the cards are gone at which it asks whether they are, and at which it simply counts.
MAYBE_OVER, OVER = 0.4, 0.9
NEARLY_OVER = 3.5  # sets still to be made
CHECK = 0.35  # scores that are likely to be wrong
FIRST_CHECK = 6  # asks
UPSET = 0.1  # the chance of a wrong winner that an unanswered count may leave
OUT_OF_ORDER = 3.0  # the cost of a set that is called at a roll call being someone else's
LAST_CALL = 2.5  # seconds for the last set to be called
NEXT_NUMBER = 2.0  # and between the numbers of a child's count
HUSH = 12.0  # without a move, near the end


class Counting:
    def __init__(self, keeper: Scorekeeper, allowance: Allowance) -> None:
        self._keeper, self._session, self._game, self._allowance = keeper, keeper.session, keeper.game, allowance
        self._roll_call: RollCall | None = None
        self._moved_at: float | None = None  # until it has asked about the silence since
        self._denied_at = -1  # how many sets were down when the table said that it was not over

    # When

    def after_move(self, before: Table) -> None:
        table = self._game.table
        self._moved_at = self._session.now
        if table.ended or table.ask or not (table.events or table.sets != before.sets or table.belief != before.belief):
            return
        # After a miss, the draw may be about to change a score.
        at_rest = len(table.sets) > len(before.sets) or any(isinstance(event, Hit) for event in table.events)
        if table.belief.ending >= MAYBE_OVER and len(table.sets) != self._denied_at:
            self.begin(Occasion.END, LAST_CALL) if table.belief.ending >= OVER else self._ask_if_over(LAST_CALL)
        elif at_rest and not table.suspected and self._worth_a_check and self._allowance.spend():
            self.begin(Occasion.CHECK)

    @property
    def _worth_a_check(self) -> bool:
        """Not at a table that calls no sets, where it would be out of date at once, nor near either end of the game."""
        belief = self._game.table.belief
        under_way = self._allowance.asks >= FIRST_CHECK and not self._nearly_over
        return under_way and belief.calls_its_sets and sum(belief.doubts) >= CHECK

    @property
    def _nearly_over(self) -> bool:
        """Where sets are not called, only the pond is much of a guide."""
        belief = self._game.table.belief
        return belief.sets_left <= NEARLY_OVER or (self._pond_is_low and not belief.calls_its_sets)

    @property
    def _pond_is_low(self) -> bool:
        pond = self._game.table.pond
        return pond is not None and pond.fewest <= self._game.rules.hand

    def after_talk_of_the_end(self, clear: bool) -> None:
        """A low pond is reason enough to heed it, since the table may have called fewer sets than it seems to."""
        belief = self._game.table.belief
        if self._roll_call or self._game.table.ended or not (clear or self._nearly_over or self._pond_is_low):
            return
        if not clear:
            self._ask_if_over()
        elif belief.ending >= MAYBE_OVER:
            self.begin(Occasion.END)
        else:
            self._session.confirm("count_up", self._session.lines("offer-count"))

    def tick(self) -> None:
        session, question = self._session, self._session.questions.open
        if not (question and question.about == "sets"):
            self.end()  # something has overtaken it
        if self._moved_at is not None and session.now >= self._moved_at + HUSH and not question:
            self._moved_at, belief = None, self._game.table.belief
            if self._nearly_over and (belief.guessed or belief.ending >= UPSET or not belief.calls_its_sets):
                self.after_talk_of_the_end(clear=False)

    def _ask_if_over(self, delay: float = 0.0) -> None:
        self._session.confirm("over", self._session.lines("is-it-over"), delay=delay)

    def stop(self) -> None:
        sure = sum(self._game.table.belief.doubts) < UPSET
        self._stop() if sure else self.begin(Occasion.STOP)

    # The roll call

    def begin(self, occasion: Occasion, delay: float = 0.0) -> None:
        self.end()
        self._roll_call, self._moved_at = RollCall(self._game, occasion), None
        self._go_on(self._roll_call, delay)

    def answer(self, question: Question, reply: Reply | None, speaker: Player | None) -> bool:
        """False if the question was not one of these."""
        roll_call = self._roll_call
        match question.about, reply:
            case "over" | "count_up", Reply(yes=True):
                self._stop() if question.act else self.begin(Occasion.END)
            case "over" | "count_up", _:
                self._denied_at = len(self._game.table.sets) if reply else self._denied_at
            case "sets", Reply(count=int(count), tapped=True) if roll_call:
                roll_call.take_tapped(count)
                self._go_on(roll_call)
            case "sets", Reply(count=int(count), counting=counting) if roll_call:
                going_on = counting or count == roll_call.counts.get(roll_call.called, 0) + 1
                roll_call.take(count, speaker)
                if going_on or self._game.names[roll_call.called] != question.player:
                    self._session.questions.linger(question, self._session.now, NEXT_NUMBER)
                else:
                    self._go_on(roll_call)
            case "sets", _ if roll_call:
                roll_call.go_unanswered()
                self._go_on(roll_call)
            case _:
                return False
        return True

    def takes_calls(self, books: list[Book], speaker: Player | None) -> bool:
        """ "Maya?" "Pair of fours." """
        roll_call = self._roll_call
        if not roll_call or roll_call.occasion not in (Occasion.DEAL, Occasion.REQUEST) or self._game.table.ask:
            return False
        maker = roll_call.called if speaker is None else speaker
        speakers = tuple(OUT_OF_ORDER * (player != maker) for player in range(len(self._game.names)))
        self._keeper.observe(Heard((Alternative(tuple(books)),), round(self._session.now, 2), speakers))
        if maker == roll_call.called:
            self._go_on(roll_call)
        return True

    @property
    def at_the_deal(self) -> bool:
        return self._roll_call is not None and self._roll_call.occasion is Occasion.DEAL

    def after_an_opening_set(self, player: Player) -> None:
        """Whoever has named their pairs by touch need not count them too."""
        if roll_call := self._roll_call:
            roll_call.take_named(player)
            if player == roll_call.called:
                self._go_on(roll_call)

    def _go_on(self, roll_call: RollCall, delay: float = 0.0) -> None:
        if question := roll_call.next_question(self._session.lines):
            self._session.ask(question, delay)
        else:
            self._close_question()
            self._settle(roll_call, finished=True)

    def _close_question(self) -> None:
        if (question := self._session.questions.open) and question.about == "sets":
            self._session.questions.close()

    def end(self) -> None:
        """Play has gone on: keep what has been counted."""
        if roll_call := self._roll_call:
            self._close_question()
            self._settle(roll_call, finished=False)

    def call_off(self) -> None:
        """The same, but the table plainly means to play on, even if it had said to stop."""
        if self._roll_call and self._roll_call.occasion is Occasion.STOP:
            self._roll_call.occasion = Occasion.REQUEST
        self.end()

    # What comes of it

    def _settle(self, roll_call: RollCall, finished: bool) -> None:
        self._roll_call = None
        session, table, total = self._session, self._game.table, self._game.rules.total_sets
        counted, occasion = sum(roll_call.scores.values()), roll_call.occasion
        if occasion is Occasion.DEAL:
            if any(roll_call.scores.values()) and roll_call.tallies:
                self._keeper.observe(Fact(tuple(roll_call.tallies)))
            self._keeper.announcer.name_the_turn(session.now)
        elif counted > total or (table.ended and counted < len(table.sets) == total):
            session.say("count-wrong", count=number(counted), total=number(total))
        elif occasion is Occasion.END and finished:
            self._finish(roll_call)
        elif occasion is Occasion.END:  # play went on, so what passed for counts may have been answers to an ask
            self._denied_at = len(table.sets) if roll_call.counts else self._denied_at
            self._moved_at = session.now  # If it was no move that interrupted, the silence brings the question back.
        else:
            self._record(*roll_call.tallies)
            if occasion is Occasion.STOP:
                self._stop()

    def _finish(self, roll_call: RollCall) -> None:
        session, rules, scores = self._session, self._game.rules, roll_call.scores
        if not (roll_call.counts or self._lead_is_safe()):
            self._denied_at = len(self._game.table.sets)
            return session.say("no-count")
        self._record(*(Tally(player, count) for player, count in scores.items()))
        if self._game.table.ended:
            return None
        text = session.lines("count-short", count=number(sum(scores.values())), total=number(rules.total_sets))
        return session.confirm("over", text, if_yes=Stop())

    def _lead_is_safe(self) -> bool:
        """A set that is really someone else's narrows a lead by two."""
        table = self._game.table
        second, first = sorted(map(table.count, table.seating))[-2:]
        upset = min(1.0, sum(table.belief.doubts) / 2) ** max(1, (first - second + 1) // 2)
        return table.belief.ending >= OVER and upset < UPSET

    def _record(self, *corrections: SetCorrection) -> None:
        if corrections:
            self._keeper.repair(Fact(corrections), self._session.lines("counted"))

    def _stop(self) -> None:
        self._keeper.observe(Fact((Stop(),)))
