"""The stage before a game, which settles who is playing and by which rules."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from companion.cards.changes import ChooseDeck
from companion.errors import Problem
from companion.game.deck import Deck, playing_cards
from companion.game.log import Alias, Dry, Rename
from companion.game.moves import Leave, Turn
from companion.game.rules import Rules
from companion.parsing.commands import (
    Act,
    Choose,
    Names,
    Newcomer,
    Propose,
    Reply,
    Request,
    Seats,
    Unsure,
    has_call,
    is_about_the_speaker,
    said_by,
    unchecked,
)
from companion.parsing.context import Context
from companion.parsing.names import is_respelled, tidy
from companion.presenters import presenter_of
from companion.presenters.question import Question, nothing, yes_or_no
from companion.referee.deck_choice import check, chosen, save
from companion.referee.inputs import Button, Command, Seating, is_for_any_stage
from companion.referee.plan import NameList, Plan, rearranged
from companion.referee.stage import TheEvening
from companion.referee.terms import term_for
from companion.referee.view import View
from companion.referee.view_builder import setup_view
from companion.understanding.meaning import Understood
from companion.vocabulary import listed
from companion.wording.descriptions import about_the_deck, title
from companion.wording.explanations import own_terms

HINTS = 3  # After this many lines running that it cannot use, the referee leaves the table to its talk.
NEXT_NAME = 1.5  # The next player gets this many seconds to speak up before the names are read back.


class Setup:
    def __init__(self, evening: TheEvening, plan: Plan, last: Plan | None) -> None:
        self._evening, self.plan, self._last = evening, plan, last
        self._talk, self._drinkers, self._rulebook = evening.talk, evening.drinkers, evening.host.rulebook
        self._names = NameList(self._talk.lines, gathering=len(plan.names) < 2)
        self._held = False  # The game must not start by default, but only when someone says so.
        self._misses = 0  # This many lines running were not understood.
        self._deck_told: Deck | None = None  # This deck has been read back, so it need not be again.
        self._doubtful_deck: Act | None = None  # The table has been asked whether it meant this.
        self._deck_problem = ""  # This is why the deck in the form was refused.

    def context(self, blank: Context) -> Context:
        """A list that is being checked may go on after a pause."""
        plan = self._changed_by((self._doubtful_deck,), self.plan.names)[0] if self._doubtful_deck else self.plan
        return plan.context(blank, self._rulebook)

    def view(self, blank: View) -> View:
        view = setup_view(blank, self.plan, self._last, self._rulebook, self._drinkers.on_water(self.plan))
        return replace(view, form=view.form and replace(view.form, deck_problem=self._deck_problem))

    @property
    def _complete(self) -> bool:
        return len(self.plan.names) > 1 and self._names.unnamed not in self.plan.names

    # What the referee says

    def prompt(self) -> None:
        if self.plan.names:
            self._read_back()
        elif not self._evening.host.can_hear():
            self._talk.say("who-plays-by-touch")
        else:
            self._talk.say("who-plays-again" if self._last else "who-plays")

    def _read_back(self) -> None:
        talk, plan = self._talk, self.plan
        talk.withdraw()
        talk.subtitles.clear()
        if problem := plan.problem(self._rulebook):
            talk.tell(problem)
            return
        rules, delay = plan.rules(self._rulebook), NEXT_NAME * self._names.gathering
        self._read_back_the_deck(rules)
        if self._names.unnamed in plan.names:
            talk.ask(Question("names", talk.lines("your-name"), "name"))
        elif not plan.names:
            talk.say("read-back-rules", game=title(rules))
        elif not self._complete:
            talk.ask(Question("names", talk.lines("more-names", name=plan.names[0]), delay=delay))
        else:
            for seat in sorted(self._drinkers.on_water(plan)) if rules.drinks != "none" else ():
                talk.say("dry", name=plan.names[seat])
            terms = own_terms(rules, plan.names, [*plan.terms, *plan.agreed_limits])
            text = talk.lines("read-back", names=listed(plan.names), game=" ".join([f"{title(rules)}.", *terms]))
            question = yes_or_no("ready", text, self._start, self._ask_what_to_change, default=self._start_unless_held)
            talk.ask(replace(question, delay=delay))

    def _read_back_the_deck(self, rules: Rules) -> None:
        """A long list is read only when it has changed. A table that has not named its cards is offered the last."""
        deck, last = self.plan.deck_in_use(self._rulebook), self._last.deck if self._last else None
        if deck == self._deck_told:
            return
        if self.plan.deck or rules.own_deck:
            self._talk.tell(about_the_deck(rules))
            self._evening.warn_of_cards(self.plan)
        elif last and last.cards and rules.has_sets:
            self._talk.say("deck-again")
        self._deck_told = deck

    def _start(self) -> None:
        if self._complete:
            self._evening.start(self.plan)

    def _start_unless_held(self) -> None:
        if not self._held:
            self._start()

    def _ask_what_to_change(self) -> None:
        self._held = self._names.replaceable = self._names.gathering = True
        self._talk.say("what-to-change")

    def acknowledge(self, understood: Understood) -> None:
        if has_call(understood.acts) or understood.addressed:
            return self._hint()
        self._misses += 1
        if self._misses == HINTS:
            self._talk.say("hint-last")
        return self._hint() if self._misses < HINTS else None

    def _hint(self) -> None:
        if self._names.unnamed in self.plan.names:
            self._talk.say("hint-your-name")
        else:
            self._talk.say("hint-names" if not self._complete else "hint-waiting" if self._held else "hint-start")

    # Talk

    def hear(self, understood: Understood) -> None:
        acts = understood.acts
        self._drinkers.refresh()
        if has_call(acts):  # The table has begun without waiting.
            if self.plan.names:
                self._evening.start(self.plan, aloud=False)
        elif changes := [act for act in acts if not is_for_any_stage(act)]:
            self._hear_changes(changes, understood)
        elif understood.text and not acts and self._held:
            self._talk.withdraw()  # A "yes" now would be someone's answer to that line, and not to the referee.

    def _hear_changes(self, acts: list[Act], understood: Understood) -> None:
        speaker, seats = understood.speaker, self._seats(acts)
        if len(introduced := [act.names[0] for act in acts if isinstance(act, Names) and act.own]) == 1:
            speaker = seats.index(introduced[0]) if introduced[0] in seats else speaker
            if understood.voice:
                understood.voice.belongs_to({introduced[0]: 1.0})
        acts = [act if speaker is None else said_by(speaker, act) for act in acts]
        doubtful = [act for act in acts if isinstance(act, Unsure) and isinstance(act.act, ChooseDeck)]
        acts = [act for act in acts if act not in doubtful]
        if self._doubtful_deck and any(isinstance(unchecked(act), ChooseDeck) for act in [*acts, *doubtful]):
            # More talk of the deck is as good as a yes.
            acts, doubtful = [self._doubtful_deck, *acts, *map(unchecked, doubtful)], []
        self._doubtful_deck = None
        if settled := tuple(act for act in acts if not (is_about_the_speaker(act) or _ends_water(act))):
            self._change(settled, seats)
        for act in (act for act in acts if act not in settled and seats):
            self._talk.once_it_knows_who(act, speaker, dict(enumerate(seats)), partial(self._take, seats))
        for act in doubtful:
            self._check_the_deck(unchecked(act))

    def _check_the_deck(self, choice: Act) -> None:
        """A wrong deck would spoil the game, so silence changes nothing."""
        plan, problem = self._changed_by((choice,), self.plan.names)
        if problem or plan.problem(self._rulebook):
            return

        def drop() -> None:
            self._doubtful_deck = None
            self.prompt()

        def take() -> None:
            self._doubtful_deck = None
            self._change((choice,), self.plan.names)

        self._doubtful_deck = choice
        text = check(self.plan.deck_in_use(self._rulebook), plan.rules(self._rulebook), self._talk.lines)
        self._talk.ask(yes_or_no("deck", text, take, drop, default=drop))

    def _take(self, seats: tuple[str, ...], act: Act, who: Reply) -> None:
        """The players may have moved since the act was said, so it comes with the seats as they were then."""
        said, then = unchecked(act), replace(self.plan, names=seats)
        if not isinstance(said, Dry) or said.dry:
            self._change((act,), seats)
        elif said.player in self._drinkers.on_water(then):
            start_again = partial(self._drinkers.start_again, said.player, then)
            self._drinkers.hear_of_drinking_again(said.player, then, who, said is act, start_again, self._read_back)
        else:
            self._read_back()

    def _seats(self, acts: Sequence[Act]) -> tuple[str, ...]:
        """An act knows a player by their place here, which includes the new names in the same utterance."""
        listed = acts[0].names if isinstance(acts[0], Names) else ()
        return (*self.plan.names, *(name for name in listed if name and name not in self.plan.names))

    def _change(self, acts: tuple[Act, ...], seats: tuple[str, ...]) -> None:
        before, self._misses = self.plan, 0
        self.plan, problem = self._changed_by(acts, seats)
        if problem:
            self._talk.withdraw()
            self._talk.tell(str(problem))
        elif self._names.doubted:
            self._talk.say("names-kept")
        only_a_name = all(isinstance(act, Names) and len(act.names) == 1 for act in acts)
        if self.plan != before or not (problem or only_a_name):
            self._read_back()
        if not problem:
            self._save_deck(acts, then=self._read_back)

    def _save_deck(self, acts: Sequence[object], then: Callable[[], None]) -> None:
        def saved(deck: Deck) -> None:
            self.plan, self._deck_told = replace(self.plan, deck=deck), deck
            then()

        for act in acts:
            if isinstance(act, ChooseDeck) and act.save_as is not None:
                save(self.plan.deck_in_use(self._rulebook), act.save_as, self._evening.host, self._talk, saved)

    def _changed_by(self, acts: tuple[Act, ...], seats: tuple[str, ...]) -> tuple[Plan, Problem | None]:
        """If one change cannot be made, those that came before it are kept."""
        plan = self.plan
        if not isinstance(acts[0], Names):
            self._names.doubted = ()
        # The game is chosen before its house rules and prices, in whichever order they were said.
        for act in sorted(acts, key=lambda act: isinstance(act, Choose | Propose) and not getattr(act, "game", None)):
            try:
                changed = self._changed(plan, act, seats)
                changed.rules(self._rulebook)
            except Problem as problem:
                return plan, problem
            plan = changed
        return plan, None

    # Requests and taps

    def do(self, command: Command) -> None:
        talk = self._talk
        match command:
            case Request.START if self._complete:
                self._start()
            case Request.REMATCH if self._last:
                self._evening.start(self._last)
            case Request.REMATCH:
                talk.say("no-last-game")
            case Request.WAIT:
                self._held, self._misses = True, HINTS  # A table that has asked it to wait wants no hints.
                if talk.spoken_question or not talk.question:  # Otherwise a read-back is about to be spoken.
                    talk.ask(Question("ready", talk.lines("waiting-to-start"), "ready", (), lambda _: self._start()))
            case Request.ALL_HERE:
                self._names.gathering = not self._complete
                self.prompt()
            case Request.HOW_TO_PLAY | Request.PRICES | Request.HAND_SIZE if not self.plan.problem(self._rulebook):
                rules = self.plan.rules(self._rulebook)
                talk.tell(presenter_of(rules).about_the_rules(Request(command), rules, len(self.plan.names)))
            case Request.PAUSE:
                self.do(Request.WAIT)
            case Request.UNCLEAR:
                talk.say("sorry")
                self._hint()
            case Request.HELP | Request.UNDO | Request.DISPUTE:
                if self._complete:
                    self._ask_what_to_change()
                else:
                    self._hint()
            case Request():
                self.prompt()
            case _:
                self._fill_in_the_form(command)

    def _fill_in_the_form(self, command: Command) -> None:
        """The form shows what was chosen, so nothing is read back, and nothing starts until someone says so."""
        self._drinkers.refresh()
        try:
            plan = self._tapped(command)
        except Problem as problem:
            self._deck_problem = str(problem) if isinstance(command, ChooseDeck) else ""
            self._talk.tell(str(problem))
            return
        if plan is not None:
            self.plan, self._held, self._deck_problem = plan, True, ""
            self._names.replaceable, self._names.gathering = not plan.names, True
            self._talk.withdraw()
            self._talk.subtitles.clear()
            self._evening.warn_of_cards(plan)
            self._save_deck([command], then=nothing)

    def _tapped(self, command: Command) -> Plan | None:
        plan, presets = self.plan, self._rulebook.presets
        match command:
            case Button.LAST_TABLE:
                return self._last
            case Seating(names):
                return self._seated(tuple(filter(None, map(tidy, names))))
            case Dry(player=seat) | Propose(player=seat) if seat is None or seat < len(plan.names):
                return self._changed(plan, command, plan.names)
            case Choose(game=str(game)) if game in presets:
                return plan.playing(game, self._rulebook)
            case ChooseDeck(change) if change.cards is not None:  # The form gives a whole deck, and keeps nothing.
                return self._changed(replace(plan, deck=playing_cards()), command, plan.names)
            case Choose(game=None) | ChooseDeck():
                return self._changed(plan, command, plan.names)
        return None

    def _seated(self, names: tuple[str, ...]) -> Plan:
        """A name that has had a letter mended is still the same person's. Any other new name is somebody else's."""
        plan = self.plan
        gone, come = set(plan.names) - set(names), set(names) - set(plan.names)
        if len(gone) == len(come) == 1 and is_respelled(old := gone.pop(), new := come.pop()):
            plan = self._renamed(plan, old, new)
        return replace(plan, names=names)

    # One change to the plan, spoken or tapped

    def _changed(self, plan: Plan, act: Act, seats: tuple[str, ...]) -> Plan:
        match act:
            case Unsure(hinted):  # Everything is read back, and nothing is yet hard to take back.
                return self._changed(plan, hinted, seats)
            case Newcomer(word, _, after):
                plan = replace(plan, names=tuple(dict.fromkeys([*plan.names, word])))
                placed = Seats("after", 0, 1)
                return plan if after is None else self._changed(plan, placed, (word, seats[after]))
            case Seats(how, one, other) if seats and {seats[one], seats[other]} <= set(plan.names):
                change = Seats(how, plan.names.index(seats[one]), plan.names.index(seats[other]))
                return replace(plan, names=tuple(plan.names[at] for at in rearranged(range(len(plan.names)), change)))
            case Propose(what, count, seat) if seat is None or seats[seat] in plan.names:
                proposal = Propose(what, count, None if seat is None else plan.names.index(seats[seat]))
                return plan.agreeing(term_for(proposal, plan.usual_rules(self._rulebook), len(plan.names)))
            case Names():
                mended = self._names.misheard(plan, act)
                return self._renamed(plan, mended, act.names[0]) if mended else self._names.take(plan, act)
            case Leave(seat):
                return replace(plan, names=tuple(name for name in plan.names if name != seats[seat]))
            case Rename(seat, word):
                return self._renamed(plan, seats[seat], word)
            case Turn(seat) if seats[seat] in plan.names:
                first = plan.names.index(seats[seat])
                return replace(plan, names=plan.names[first:] + plan.names[:first])
            case Dry(seat, dry=True):
                self._drinkers.stop(seat, replace(plan, names=seats))
            case Dry(seat):
                self._drinkers.start_again(seat, replace(plan, names=seats))
            case Alias(seat, word):
                self._talk.say("alias", alias=word, name=seats[seat])
                plan = replace(plan, second_names=plan.second_names | {word: seats[seat]})
                if seat in self._drinkers.on_water(replace(plan, names=seats)):  # Tonight's list needs this name too.
                    self._drinkers.stop(seat, replace(plan, names=seats))
            case ChooseDeck():
                last = self._last.deck if self._last else None
                return replace(plan, deck=chosen(act, plan.deck_in_use(self._rulebook), last, self._rulebook.decks))
            case Choose(game=str(game)):
                return replace(plan, preset=game, house=self._rulebook.fitting(game, plan.house))
            case Choose(rule=str(rule), wanted=True):
                return replace(plan, house=self._rulebook.adding(plan.house, rule))
            case Choose(rule=str(rule)):
                return replace(plan, house=tuple(name for name in plan.house if name != rule))
        return plan

    def _renamed(self, plan: Plan, old: str, new: str) -> Plan:
        """Someone whose name was misheard or mistyped is the same person, and is still on water if they were."""
        renamed, self._names.doubted = plan.renamed(old, new), ()
        if old in plan.names and plan.names.index(old) in self._drinkers.on_water(plan):
            self._drinkers.stop(renamed.names.index(new), renamed)
        return renamed


def _ends_water(act: Act) -> bool:
    said = unchecked(act)
    return isinstance(said, Dry) and not said.dry
