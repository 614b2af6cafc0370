"""One game in progress: passes what was said to whoever deals with it."""

from collections.abc import Sequence
from dataclasses import replace

from companion.game.game import Game
from companion.game.log import Alias, Alternative, Dry, Fact, Heard, Pause, Result
from companion.game.moves import (
    Ask,
    Book,
    Challenge,
    Deny,
    Giver,
    LastSet,
    Leave,
    Move,
    Owner,
    Player,
    Repair,
    SetChange,
    Stop,
    Tally,
    Turn,
    TurnTalk,
)
from companion.game.repairs import Edit, withdrawn_ask
from companion.parsing.commands import Act, Choose, DryNewcomer, Likely, Mine, Newcomer, Remark, Reply, Request
from companion.parsing.context import Context
from companion.parsing.parser import Meaning
from companion.parsing.plain_words import plainly_asks
from companion.referee.allowance import Allowance
from companion.referee.announcer import Announcer
from companion.referee.answers import answer, last_winner
from companion.referee.attributing import Attributor
from companion.referee.clarifying import Clarifier, ask_if_drinking, meaning_of, said_by
from companion.referee.context_builder import game_context
from companion.referee.counting import MAYBE_OVER, Counting
from companion.referee.inputs import Button, Change, Command
from companion.referee.plan import Plan
from companion.referee.questions import Question
from companion.referee.repairing import Repairer
from companion.referee.roll_call import Occasion
from companion.referee.roster import Roster
from companion.referee.scorekeeper import Scorekeeper
from companion.referee.session import Session
from companion.referee.stage import Stage, Stages
from companion.referee.taps import meaning_of_tap
from companion.referee.view import View
from companion.referee.view_builder import game_view
from companion.store.games import GameFile
from companion.understanding.meaning import Understood
from companion.wording.announcements import Talk, opening

DOUBTED = 1.0  # the most that chatter costs beside a move that was not acted on, so that the move is not shown yet


class Match(Stage):
    def __init__(self, session: Session, stages: Stages, game: Game, file: GameFile | None) -> None:
        self._session, self._stages, self.game = session, stages, game
        self._keeper = Scorekeeper(session, game, file)
        self._repairer, self._roster = Repairer(self._keeper), Roster(self._keeper)
        self._allowance = Allowance(session)
        self._clarifier = Clarifier(session, game, self._allowance)
        self._counting = Counting(self._keeper, self._allowance)
        self._attributor = Attributor(self._keeper)
        self._speaker: Player | None = None  # of the latest utterance
        self._shown: tuple[int, View] | None = None  # at so many entries

    @property
    def plan(self) -> Plan:
        return Plan.like(self.game, self._session.rulebook)

    @property
    def in_play(self) -> bool:
        return not self.game.table.over

    @property
    def result(self) -> Result:
        return self.game.result()

    def context(self, blank: Context) -> Context:
        return game_context(blank, self.game)

    def view(self, blank: View) -> View:
        game, drinks = self.game, self._keeper.announcer.drinks(self._session.now)
        if not (self._shown and self._shown[0] == len(game.log.entries)):
            self._shown = len(game.log.entries), game_view(blank, game)
        view = self._shown[1]
        players = (
            replace(shown, drinks_now=drinks[player]) if player in drinks and shown.drinking else shown
            for player, shown in zip(game.table.seating, view.players, strict=True)
        )
        return replace(view, players=tuple(players), last_move=self._keeper.last_move)

    @property
    def standing_question(self) -> Question | None:
        return None if self.game.paused else self._clarifier.standing_question

    # Beginning and ending

    def open(self, plan: Plan, aloud: bool) -> None:
        self._roster.introduce(plan.aliases)
        self._roster.say_who_is_unknown()
        self._keeper.reminders.restart(self._session.now)
        if aloud:
            self._session.tell(opening(self.game, self._session.lines))
        if aloud and self.game.rules.plays_pairs and not self.game.begun:
            self._counting.begin(Occasion.DEAL)

    def reopen(self, plan: Plan, unpause: bool) -> None:
        self._roster.introduce(plan.aliases)
        if self.game.paused and not unpause:
            return self._session.say("still-paused")
        self._session.say("resumed")
        self._roster.say_who_is_on_water(sorted(self.game.dry))
        self.obey(Request.SCORE)
        return self.obey(Request.RESUME)

    def prompt(self) -> None:
        """The table knows what to do."""

    def leave(self) -> None:
        self._counting.end()

    def recover(self) -> None:
        self._counting = Counting(self._keeper, self._allowance)
        self._keeper.announcer = Announcer(self.game, self._session.lines)

    def close(self) -> None:
        if self._keeper.file:
            self._keeper.file.close()

    # What is said

    def heeds(self, act: Act) -> bool:
        return not self.game.paused or act in (Request.RESUME, Request.QUIT) or isinstance(act, Reply)

    def hear(self, understood: Understood) -> None:
        if self.game.paused:
            for act in understood.acts:  # A break is just when people decide that they have had enough.
                if _stops_a_drinker(act, understood.speaker):
                    self._ask_first_or_do(act, understood.speaker, understood.text)
            return
        self._roster.say_who_is_on_water(self._roster.spare())
        self._speaker, entry = understood.speaker, len(self.game.log.entries)
        self._attributor.before(understood)
        self._take(understood)
        self._attributor.after(understood, entry)

    def _take(self, understood: Understood) -> None:
        if understood.acts:
            self._keeper.reminders.restart(self._session.now)
        meanings = [Meaning(tuple(filter(_is_about_the_game, acts)), cost) for acts, cost in understood.meanings]
        plays = [meaning for meaning in meanings if all(map(_is_play, meaning.acts))]
        acts = meanings[0].acts if understood.acts else ()
        if acts and all(map(_is_play, acts)) and not any(map(self._roster.objection, acts)):
            self._play(plays, understood.speakers)
        elif acts:
            for act in acts:
                if _is_play(act) and not self._roster.objection(act):
                    self._play([Meaning((act,))])
                else:
                    self._ask_first_or_do(act, understood.speaker, understood.text)
        elif not understood.acts:
            self._overhear(understood, plays)

    def _overhear(self, understood: Understood, plays: Sequence[Meaning]) -> None:
        """Nothing in it can be acted on, but it may be evidence."""
        remarks = understood.meanings[0].acts if understood.verdict != "ask" else ()
        if self.game.rules.game == "go-fish" and (evidence := tuple(filter(None, map(_as_evidence, remarks)))):
            relayed = isinstance(evidence[0], Ask)  # so the voice is not the asker's
            self._observe(self._heard([Meaning(evidence)], () if relayed else understood.speakers))
        elif doubts := [meaning for meaning in plays if meaning.acts]:
            chatter = min([DOUBTED, *(cost for acts, cost in plays if not acts)])
            self._observe(self._heard([Meaning((), chatter), *doubts], understood.speakers))
            if understood.verdict == "ask":
                self._clarifier.about_doubt(understood)
        if any(act in (Request.END, Request.WHO_WON) for acts, _ in understood.meanings for act in acts):
            self._counting.after_talk_of_the_end(clear=False)

    def _ask_first_or_do(self, act: Act, speaker: Player | None, text: str) -> None:
        """Something was said that is no play. What is hard to take back is not done on a guess."""
        match act:
            case Mine(Dry() | Likely(leaving=False)) | Likely(leaving=False) if self.game.rules.drinks == "none":
                pass
            case Mine(Leave(player)) if not plainly_asks(text, "leave"):
                self._ask_first_or_do(Mine(Likely(player, leaving=True)), speaker, text)
            case Mine(said) if speaker is None:
                self._clarifier.about_the_speaker(said)
            case Mine(said) if speaker is not None:
                self._ask_first_or_do(said_by(said, speaker), speaker, text)
            case Leave(player) if not plainly_asks(text, "leave"):
                self._do(Likely(player, leaving=True))
            case Dry(player, dry=False) if speaker not in (None, player):
                self._session.say("only-they-can-say", name=self.game.names[player])
            case Dry(player, dry=False) if speaker is None or not plainly_asks(text, "drink-again"):
                if player in self.game.dry and self.game.rules.drinks != "none":
                    ask_if_drinking(self._session, player, self.game.names[player])
            case _:
                self._do(act)

    def _do(self, act: Act) -> None:
        """Takes a tap, a correction or an answer as a fact."""
        table = self.game.table
        if objection := self._roster.objection(act):
            self._session.tell(objection)
            return self._clarifier.ask_for("shark") if table.wanted == "shark" else None
        if not isinstance(act, Dry | DryNewcomer | Alias | Book | Likely):
            self._counting.end()
        match act:
            case Likely(player, leaving) if player not in (table.left if leaving else self.game.dry):
                if not leaving:  # until they say otherwise: telling someone to drink who has said no is far worse
                    self._roster.stop_drinking(player)
                self._clarifier.about_likely(act)
            case Giver(player) if not table.unassigned_sips:  # "That was Leo"
                self._do(self._that_was(player))
            case Stop():
                self._counting.stop() if not table.ended else None
            case Edit():
                self._repairer.edit(act)
            case Turn():
                self._repairer.turn(act)
            case Tally() | Owner() | Deny() | SetChange():
                self._repairer.correct_sets(act)
            case LastSet(player) if len(table.leaders) > 1:
                self._keeper.repair(Fact((act if player in table.leaders else LastSet(None),)), read_back="")
            case LastSet(player):
                self._repairer.correct_sets(*([] if player is None else [Owner(player)]))
            case Choose():
                self._repairer.change_rules(act)
            case Dry(player, dry=True):
                self._roster.stop_drinking(player)
                self._roster.say_who_is_on_water([player])
                self._clarifier.after_water()
            case Dry(player):
                self._roster.drink_again(player)
                self._clarifier.after_water()
            case DryNewcomer(word):
                self._roster.spare_from_the_next_game(word)
            case Alias():
                self._roster.alias(act)
            case Newcomer(word, player):
                self._roster.join(word or self.game.names[player or 0], act.after)
            case Book(int(player)) if self._counting.at_the_deal:
                self._keeper.observe(Fact((act,)))
                self._counting.after_an_opening_set(player)
            case _ if isinstance(act, Move):
                self._counting.end()
                self._observe(Fact((act,)))
        return None

    def _that_was(self, player: Player) -> Act:
        wanted = self.game.table.wanted
        return LastSet(player) if wanted == "last_set" else Owner(player) if wanted == "owner" else Edit(player=player)

    def press(self, command: Command) -> None:
        self._speaker = None
        self._keeper.reminders.restart(self._session.now)
        self._roster.say_who_is_on_water(self._roster.spare())
        if command is Button.SET_UP:
            self._stages.set_up(self.plan, self.plan, quietly=True)
        elif meant := meaning_of_tap(command, self.game):
            if not (isinstance(meant, Dry) or (isinstance(meant, Book) and self._counting.at_the_deal)):
                self._counting.call_off()
            if isinstance(meant, Stop) and self.game.paused:
                self._keeper.record(Pause(False))
            if isinstance(meant, Change):
                self._repairer.replace(meant.entry, meant.place, meant.moves)
            else:
                self._do(meant)

    def obey(self, request: Request) -> None:
        session = self._session
        self._keeper.reminders.restart(session.now)
        match request:
            case Request.UNDO | Request.REDO:
                self._counting.call_off()
                self._repairer.undo() if request is Request.UNDO else self._repairer.redo()
            case Request.NEW_GAME:
                self._stages.set_up(replace(self.plan, names=(), house=(), cards=()), self.plan)
            case Request.REMATCH:
                self._stages.rematch(self.plan)
            case Request.PAUSE:
                self._counting.call_off()
                session.questions.close()
                self._keeper.record(Pause())
                session.say("paused")
            case Request.END | Request.WHO_WON if not self.game.table.ended and self.game.rules.game == "go-fish":
                self._counting.after_talk_of_the_end(clear=True)
            case Request.LAST_WINNER:
                session.tell(last_winner(session))
            case Request.COUNT_UP:
                self._counting.begin(Occasion.REQUEST)
            case _:
                if request is Request.RESUME and self.game.paused:
                    self._keeper.record(Pause(False))
                session.tell(answer(request, self.game, self._keeper.last_move, session.lines))

    def answer(self, question: Question, reply: Reply | None) -> None:
        speaker = None if reply and reply.tapped else self._speaker
        if self._counting.answer(question, reply, speaker):
            pass
        elif isinstance(question.act, Dry) and question.player and speaker not in (None, question.act.player):
            self._session.say("only-they-can-say", name=question.player)
        elif isinstance(act := meaning_of(question, reply), Request):
            self.obey(act)
        elif question.about == "speaker" and isinstance(act, Dry) and reply and not reply.tapped:
            self._ask_first_or_do(act, speaker, text="")  # A name alone is no plain request to drink again.
        elif act:
            self._do(act)
        elif question.about == "drinking" and question.player and reply:
            self._session.say("dry", name=question.player)
        elif reply and reply.tapped:
            self._clarifier.drop_standing_question()

    # Play

    def _play(self, meanings: Sequence[Meaning], speakers: tuple[float, ...] = ()) -> None:
        books = [act for act in meanings[0].acts if isinstance(act, Book) and act.player is None]
        if len(books) < len(meanings[0].acts) or not self._counting.takes_calls(books, self._speaker):
            self._counting.end()  # before the move, so that the counts come first in the log
            if isinstance(meanings[0].acts[0], Ask) and (withdrawn := withdrawn_ask(self.game)):
                self._keeper.record(withdrawn)
            self._observe(self._heard(meanings, speakers))

    def _heard(self, meanings: Sequence[Meaning], speakers: tuple[float, ...]) -> Heard:
        alternatives = (
            Alternative(tuple(act for act in acts if isinstance(act, Move)), round(cost, 2)) for acts, cost in meanings
        )
        return Heard(tuple(alternatives), round(self._session.now, 2), speakers)

    def _observe(self, entry: Heard | Fact) -> None:
        before = self.game.table
        if not self._keeper.observe(entry):
            return
        if self.game.table.ask not in (None, before.ask):
            self._allowance.asks += 1
        self._counting.after_move(before)
        question = self._session.questions.open
        if not (question and question.about in ("sets", "over")):
            self._clarifier.after_move(before)

    # Speaking up

    def take_lines(self, talking: bool) -> list[str]:
        session, announcer = self._session, self._keeper.announcer
        if self._keeper.file:
            self._keeper.file.retry(session.now)
        if self.game.paused:
            return []
        self._counting.tick()
        self._attributor.place_opening_sets()
        self._clarifier.when_quiet()
        announcer.heard_out()
        return [announcer.take_line(session.now, talking, session.talk)]

    def holds_back_questions(self) -> bool:
        return self._keeper.announcer.about_to_speak and not self.game.paused

    def take_reminder(self) -> str:
        session = self._session
        if self.game.table.ended or self.game.paused or session.talk is Talk.SCORE or session.questions.open:
            return ""
        if self.game.table.belief.ending >= MAYBE_OVER:
            return ""
        return self._keeper.reminders.take_line(session.now, self.game, session.lines)


def _is_about_the_game(act: Act) -> bool:
    return not isinstance(act, Request | Reply | Remark)


def _stops_a_drinker(act: Act, speaker: Player | None) -> bool:
    said = act.act if isinstance(act, Mine) and speaker is not None else act
    return isinstance(said, Dry) and said.dry


def _is_play(act: Act) -> bool:
    return isinstance(act, Move) and not isinstance(act, Repair | Leave | Stop)


def _as_evidence(act: Act) -> Move | None:
    match act:
        case Remark(player=player, names_a_turn=True):
            return TurnTalk(player)
        case Remark("relayed_ask", player, str(rank)):
            return Ask(player, rank)
        case Remark("challenge"):
            return Challenge()
    return None
