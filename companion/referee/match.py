"""One game in progress. It sorts talk and taps into evidence, facts and things to ask about."""

from collections.abc import Sequence
from dataclasses import replace

from companion.cards.changes import ChooseDeck
from companion.errors import Problem
from companion.game import moves
from companion.game.deck import Deck
from companion.game.game import Game
from companion.game.log import Agree, Alternative, Dry, Heard, Pause
from companion.game.moves import Ask, Book, Leave, Move, Player, Repair, Stop
from companion.game.repairs import withdrawn_ask
from companion.game.table import Hit
from companion.parsing import commands
from companion.parsing.commands import (
    SPEAKER,
    Act,
    Remark,
    Reply,
    Request,
    Unsure,
    has_call,
    is_about_the_speaker,
    unchecked,
)
from companion.parsing.context import Context
from companion.parsing.parser import Meaning
from companion.presenters.question import Question
from companion.referee.checker import Checker
from companion.referee.clerk import Aside, Clerk
from companion.referee.counting import MAYBE_OVER, Counting, Occasion
from companion.referee.deck_watch import DeckWatch
from companion.referee.host import GameFile
from companion.referee.inputs import Arrangement, Button, Change, Command, Tapped, is_for_any_stage, meaning_of_tap
from companion.referee.plan import Plan
from companion.referee.retake import Retake
from companion.referee.scorekeeper import Announcer, Scorekeeper
from companion.referee.speakers import Speakers
from companion.referee.stage import TheEvening
from companion.referee.view import View
from companion.referee.view_builder import game_view
from companion.understanding.meaning import Understood
from companion.wording.announcements import Wordiness

# A move that was too doubtful to act on is logged beside chatter that costs at most this many nats, so that the move
# is not shown until play bears it out.
DOUBTED = 1.0
TALK_OF_THE_END = (Request.END, Request.WHO_WON, Request.IS_OVER)


class Match:
    def __init__(self, evening: TheEvening, game: Game, file: GameFile | None) -> None:
        self._evening, self._talk, self.game = evening, evening.talk, game
        self._keeper = Scorekeeper(evening.talk, game, file)
        self._clerk = Clerk(self._keeper, evening)
        self._roster, self._clarifier = self._clerk.roster, self._clerk.clarifier
        self._checker = Checker(self._keeper, self._roster, evening.drinkers, self._clerk.apply)
        self._speakers = Speakers(self._keeper)
        self._retake = Retake(self._keeper)
        self._decks = DeckWatch(self._keeper, evening.host, lambda: self.context(evening.blank_context), self.hear)
        self._asking_voice: Player | None = None
        self._shown: tuple[int, View] | None = None  # The view is kept with the length of the log that it shows.

    @property
    def plan(self) -> Plan:
        return self._clerk.plan

    @property
    def deleted(self) -> bool:
        return self._keeper.file is not None and self._keeper.file.deleted

    @property
    def standing_question(self) -> Question | None:
        """The screens offer this while no question is open."""
        return None if self.game.paused else self._clarifier.standing_question

    def context(self, blank: Context) -> Context:
        game, table = self.game, self.game.table
        return replace(
            blank,
            names=game.names,
            mode=game.rules.game,
            aliases=tuple(game.aliases.items()),
            set_size=game.rules.set_size,
            drinking=game.rules.drinks != "none",
            prize=table.prize > 0,
            turn=table.turn,
            ask=table.ask,
            fishing=table.fishing,
            missed=table.missed,
            uncounted=any(isinstance(event, Hit) and event.count is None for event in table.events),
            ranks=(*table.ranks, *([table.ask.rank] if table.ask and table.ask.rank and game.deck.open else [])),
            own_deck=self._cards_named,
        )

    @property
    def _cards_named(self) -> Deck | None:
        """A new card is not in the deck until its ask is answered, but the answer may name it too."""
        rules, ask = self.game.rules_now, self.game.table.ask
        return rules.deck.learning(ask.rank) if ask and ask.rank and rules.can_learn(ask.rank) else rules.own_deck

    def view(self, blank: View) -> View:
        game, drinks = self.game, self._keeper.announcer.drinks
        if not (self._shown and self._shown[0] == len(game.log.entries)):
            self._shown = len(game.log.entries), game_view(blank, game)
        view = self._shown[1]
        players = (
            replace(shown, drinks_now=drinks[player]) if player in drinks and shown.drinking else shown
            for player, shown in zip(game.table.seating, view.players, strict=True)
        )
        return replace(view, players=tuple(players), last_move=self._keeper.last_move)

    # Beginning and ending

    def open(self, plan: Plan, aloud: bool) -> None:
        limits = plan.agreed_limits if self.game.rules.drinks == "counted" else []
        if not self.game.terms and (terms := (*plan.terms, *limits)):
            self._keeper.record(Agree(terms, kept=True))
        self._roster.introduce(plan.second_names)
        self._keeper.announcer.restart_reminders()
        if self.game.rules.drinks != "none":
            self._evening.drinkers.before_the_deal(self.game, self._keeper.presenter.SIP)
        if aloud:
            self._talk.tell(self._keeper.presenter.opening())
        if aloud and self.game.rules.plays_pairs and not self.game.begun:
            self._clerk.counting.begin(Occasion.DEAL)

    def reopen(self, plan: Plan, unpause: bool) -> None:
        self._roster.introduce(plan.second_names)
        if self.game.paused and not unpause:
            return self._talk.say("still-paused")
        self._talk.say("resumed")
        self._roster.say_who_is_on_water(sorted(self.game.dry))
        self._clerk.obey(Request.SCORE)
        return self._clerk.obey(Request.RESUME)

    def prompt(self) -> None:
        """Says nothing, because the players know what to do next."""

    def acknowledge(self, understood: Understood) -> None:
        if self.game.paused:
            self._talk.say("paused")
        elif any(map(_is_play, understood.acts)) and self._keeper.last_move:
            self._talk.tell(f"{self._keeper.last_move}.")
        elif any(isinstance(act, Dry) for act in understood.acts):  # A family game has no words for this.
            self._talk.say("changed")
        else:
            remarked = any(isinstance(act, Remark | Reply) for act in understood.meanings[0].acts)
            self._clerk.obey(Request.WHOSE_TURN if remarked else Request.UNCLEAR)

    def leave(self) -> None:
        self._clerk.counting.end()

    def recover(self) -> None:
        """Drops whatever was under way when a fault came, so that it cannot fail again and again."""
        if self._clerk.counting.asking:
            self._talk.withdraw()
        self._clerk.counting = Counting(self._keeper, self._clarifier)
        self._keeper.announcer = Announcer(self._talk, self._keeper.presenter)

    def close(self) -> None:
        if self._keeper.file:
            self._keeper.file.close()

    # Talk

    def heeds(self, act: Act) -> bool:
        """During a pause, most of what is said is not meant for the referee."""
        return not self.game.paused or act in (Request.RESUME, Unsure(Request.QUIT)) or isinstance(act, Reply)

    def hear(self, understood: Understood) -> str | None:
        if self.game.paused:
            for act in understood.acts:  # A break is just when people decide that they have had enough.
                if isinstance(said := unchecked(act), Dry) and said.dry:
                    self._checker.hear(act, understood.speaker)
            return None
        self._roster.say_who_is_on_water(self._roster.record_who_is_on_water())
        first_new_entry, offer_to_switch = len(self.game.log.entries), self._decks.before(understood)
        meanings = [Meaning(tuple(filter(_is_about_the_game, acts)), cost) for acts, cost in understood.meanings]
        plays, acts = [meaning for meaning in meanings if all(map(_is_play, meaning.acts))], meanings[0].acts
        if self._answers_their_own_ask(understood):
            understood = replace(understood, verdict="ignore")
        if has_call(acts):
            self._asking_voice = understood.speaker
        if understood.acts:
            self._keeper.announcer.restart_reminders()
        if not understood.acts:
            self._overhear(understood, plays)
        elif acts and all(map(self._may_be_played, acts)):
            self._play(plays, understood.speaker, understood.speakers)
        else:
            for act in acts:
                if self._may_be_played(act):
                    self._play([Meaning((act,))], understood.speaker)
                else:
                    self._hear_other_than_play(act, understood.speaker)
        if offer_to_switch:
            self._decks.offer()
        return self._speakers.learn(understood, first_new_entry)

    def _answers_their_own_ask(self, understood: Understood) -> bool:
        """A "no" or a "yes" from the voice that asked is only a doubtful answer. "Go fish" is never anything else."""
        ask, bare = self.game.table.ask, understood.acts in ((moves.GoFish(),), (moves.Give(),))
        same_voice = ask is not None and ask.asker == understood.speaker == self._asking_voice
        return same_voice and bare and "fish" not in understood.text.lower()

    def _may_be_played(self, act: Act) -> bool:
        return _is_play(act) and not self._roster.objection(act)

    def _play(self, meanings: Sequence[Meaning], speaker: Player | None, speakers: tuple[float, ...] = ()) -> None:
        acts = meanings[0].acts
        books = [act for act in acts if isinstance(act, Book) and act.player is None]
        if len(books) == len(acts) and self._clerk.counting.takes_calls(books, speaker):
            return
        self._clerk.counting.end()  # Any counts were given before this move, so they must come first in the log.
        meanings = [meanings[0]._replace(acts=(self._retake.before(acts[0]), *acts[1:])), *meanings[1:]]
        if isinstance(acts[0], Ask) and (withdrawn := withdrawn_ask(self.game)):
            self._keeper.record(withdrawn)
        self._clerk.record_play(self._evidence(meanings, speakers))

    def _overhear(self, understood: Understood, plays: Sequence[Meaning]) -> None:
        """Nothing in the utterance is clear enough to act on, but it may still be evidence."""
        remarks = understood.meanings[0].acts if understood.verdict != "ask" and self.game.rules.has_sets else ()
        if remarks and isinstance(remarks[0], Remark) and remarks[0].kind == "correction":
            self._retake.correct(remarks[0].rank)
        elif implied := tuple(filter(None, map(_implied_move, remarks))):
            relayed = isinstance(implied[0], Ask)  # The voice of someone who relays an ask is not the asker's.
            self._clerk.record_play(self._evidence([Meaning(implied)], () if relayed else understood.speakers))
        elif doubts := [meaning for meaning in plays if meaning.acts]:
            chatter = min([DOUBTED, *(cost for acts, cost in plays if not acts)])
            self._clerk.record_play(self._evidence([Meaning((), chatter), *doubts], understood.speakers))
            if understood.verdict == "ask":
                self._clarifier.about_a_doubtful_move(understood)
        if any(act in TALK_OF_THE_END for acts, _ in understood.meanings for act in acts):
            self._clerk.counting.after_talk_of_the_end(clear=False)

    def _evidence(self, meanings: Sequence[Meaning], speakers: tuple[float, ...]) -> Heard:
        alternatives = (
            Alternative(tuple(act for act in acts if isinstance(act, Move)), round(cost, 2)) for acts, cost in meanings
        )
        return Heard(tuple(alternatives), round(self._talk.now, 2), speakers)

    def _hear_other_than_play(self, act: Act, speaker: Player | None) -> None:
        match unchecked(act):
            case moves.Tally() as tally if self._clerk.counting.takes_tally(tally, speaker):
                pass
            case ChooseDeck() as choice:
                self._decks.hear(choice, addressed=choice is act)
            case commands.LastAsk(asker):
                self._talk.tell(self._keeper.presenter.last_ask(speaker if asker == SPEAKER else asker))
            case _:
                self._checker.hear(act, speaker)

    # Requests and taps

    def do(self, command: Command) -> None:
        if isinstance(command, Request):
            return self._clerk.obey(command)
        self._keeper.announcer.restart_reminders()
        self._roster.say_who_is_on_water(self._roster.record_who_is_on_water())
        if command is Button.SET_UP:
            self._evening.set_up(self.plan, self.plan)
        elif isinstance(command, ChooseDeck):
            self._decks.hear(command, addressed=True)
        elif meant := self._meaning_of_tap(command):
            if not (isinstance(meant, Dry | Aside) or (isinstance(meant, Book) and self._clerk.counting.at_the_deal)):
                self._clerk.counting.call_off()
            if isinstance(meant, Stop) and self.game.paused:
                self._keeper.record(Pause(False))
            if isinstance(meant, Change):
                self._clerk.repairer.change(meant)
            else:
                self._clerk.apply(meant)
        return None

    def _meaning_of_tap(self, command: Command) -> Change | Arrangement | Tapped | None:
        try:
            return meaning_of_tap(command, self.game)
        except Problem as problem:
            self._talk.tell(str(problem))
            return None

    # Speaking up

    @property
    def about_to_announce(self) -> bool:
        return self._keeper.announcer.about_to_speak and not self.game.paused

    def take_announcement(self, talking: bool) -> str:
        """This is called at every tick, so it also does whatever was waiting for time to pass."""
        if self._keeper.file:
            self._keeper.file.retry(self._talk.now)
        if self.game.paused:
            return self._roster.keep_to_the_limits()
        self._clerk.counting.tick()
        self._speakers.place_opening_sets()
        self._clarifier.in_a_lull()
        line = self._keeper.announcer.take_line(talking)
        # The sips that take a player to their limit are called first.
        at_the_limit = "" if talking or self._keeper.announcer.pending else self._roster.keep_to_the_limits()
        return f"{line} {at_the_limit}".strip()

    def take_reminder(self) -> str:
        table, talk = self.game.table, self._talk
        waiting_for_a_move = not (table.ended or table.belief.ending >= MAYBE_OVER or self.game.paused or talk.question)
        if waiting_for_a_move and talk.wordiness is not Wordiness.SCORE:
            return self._keeper.announcer.take_reminder(self._evening.host.settings)
        return ""


def _is_about_the_game(act: Act) -> bool:
    return not (is_for_any_stage(act) or isinstance(act, Remark))


def _is_play(act: Act) -> bool:
    return isinstance(act, Move) and not isinstance(act, Repair | Leave | Stop) and not is_about_the_speaker(act)


def _implied_move(act: Act) -> Move | None:
    match act:
        case Remark("turn_talk", int(player)):
            return moves.TurnTalk(None if player == SPEAKER else player)
        case Remark("relayed_ask", player, str(rank)):
            return Ask(player, rank)
        case Remark("challenge"):
            return moves.Challenge()
    return None
