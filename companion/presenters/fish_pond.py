"""Presents Fish Pond. Its play is silent, so the referee calls each round and asks how it went."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

from companion.game.moves import Highest, King, Player, Slowest, Treat
from companion.game.rules import Rules
from companion.game.table import Flipped, HandsPassed, RoundOver, Wanted
from companion.presenters.presenter import Caption, Do, Presenter, SmallPrint
from companion.presenters.question import Question, which_player, yes_or_no
from companion.vocabulary import capitalised, counted, listed, number, singular
from companion.wording.announcements import Changes
from companion.wording.descriptions import the_deal
from companion.wording.explanations import setting_up
from companion.wording.lines import fragment

PLAYING = 12.0  # A table gets this many seconds to play a round before it is asked about it.
REPORTING = 3.0  # Once it has begun to report a round, it gets this many seconds to go on unasked.


class FishPondPresenter(Presenter):
    SIP = fragment("drink")

    @staticmethod
    def explain(rules: Rules) -> list[str]:
        return [*setting_up(rules), *_rules_of_a_round(rules)]

    @staticmethod
    def in_brief(rules: Rules) -> str:
        return " ".join(_rules_of_a_round(rules))

    @staticmethod
    def prices(rules: Rules) -> Iterable[str]:
        return _prices(rules)

    @property
    def _leader(self) -> str:
        return self.game.names[self.game.table.turn]

    @property
    def _time_to_flip(self) -> bool:
        return self.game.table.wanted == "card"

    # What it says

    def opening(self) -> str:
        return f"{the_deal(self.game, self.say)} {self.say('start-pond', name=self.game.names[0])}"

    def announcement(self, changes: Changes) -> str:
        now, told = self.game.table, changes.told
        lines = self._ending() if now.over else self._round(changes)
        already_said = now.over and told.over and now.winners == told.winners
        return " ".join([*self.drinks.changes(told, now, changes.repaired), *(() if already_said else lines)])

    def _round(self, changes: Changes) -> Iterator[str]:
        events, new_leader = changes.events, self.game.table.turn != changes.told.turn
        if HandsPassed() in events:
            yield self.say("pass-hands")
        if events and isinstance(events[-1], Flipped):
            yield self.say("to-beat", rank=singular(events[-1].rank))
        elif self._time_to_flip and (RoundOver() in events or new_leader or changes.repaired):
            yield self.next_up()

    def _ending(self) -> Iterator[str]:
        winners = self.game.result().winners
        if self.game.table.out:
            yield self.say("pond-winner", name=winners[0])
            if self.game.table.prize:
                yield self._give_out()
        else:
            yield self.say("pond-least", names=listed(winners)) if winners else self.say("pond-no-winner")

    def _give_out(self) -> str:
        table = self.game.table
        return self.say("give-out", name=self.game.names[table.winners[0]], sips=counted(table.prize, self.SIP))

    def score(self) -> str:
        return self.drinks.tally(self.game.table)

    def next_up(self) -> str:
        return self.say("flip", name=self._leader) if self._time_to_flip else self.say("everyone-plays")

    def nudge(self) -> str:
        return self.say("nudge-flip", name=self._leader) if self._time_to_flip else ""

    def example(self) -> str:
        return self.say("example-flip") if self._time_to_flip else ""

    # What it shows

    def _caption_in_play(self) -> Caption:
        table = self.game.table
        if table.to_beat:
            return Caption(capitalised(singular(table.to_beat)), fragment("caption-to-beat"), awaiting="flip")
        if self._time_to_flip:
            return Caption(self._leader, fragment("caption-flip"), (table.turn,), awaiting="flip")
        return Caption(self.game.rules.title, fragment("everyone-plays"), awaiting="flip")

    def _things_to_do(self) -> Iterator[SmallPrint]:
        if HandsPassed() in self.game.table.events:
            yield SmallPrint(self.say("pass-hands"))

    # What it asks

    def question(self, about: Wanted, do: Do) -> Question | None:
        table = self.game.table
        match about:
            case "highest":
                return self._report(about, lambda player: do(Highest(player)), PLAYING if table.events else REPORTING)
            case "slowest":
                return self._report(about, lambda player: do(Slowest(player)), REPORTING)
            case "king":
                no_king = partial(do, King(False))
                question = yes_or_no(about, self.say("any-king"), partial(do, King(True)), no_king, default=no_king)
                return replace(question, delay=REPORTING / 2, standing=True)
            case "prize":
                players, nobody = self.present({*self.game.dry, *table.winners}), (fragment("nobody"), lambda: do(None))
                question = which_player(about, self._give_out(), players, lambda player: do(Treat(player, 1)), nobody)
                return replace(question, standing=True, aloud=False, repeats=True)
        return None

    def _report(self, about: Wanted, report: Callable[[Player | None], None], delay: float) -> Question:
        nobody = partial(report, None)
        question = which_player(about, self.say(f"who-{about}"), self.present(), report, (fragment("nobody"), nobody))
        return replace(question, default=nobody, delay=delay, standing=True)


def _rules_of_a_round(rules: Rules) -> list[str]:
    forfeits, prize = _prices(rules)
    return [fragment("rule-flip"), fragment("rule-beat"), forfeits, fragment("rule-round-over"), prize]


def _prices(rules: Rules) -> tuple[str, str]:
    drink = FishPondPresenter.SIP
    forfeits = fragment("rule-pond-drinks", short=counted(rules.short_sips, drink), slowest=number(rules.slowest_sips))
    return forfeits, fragment("rule-prize", drinks=counted(rules.prize_sips, drink))
