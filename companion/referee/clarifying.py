"""What the referee asks during play, and how seldom."""

from collections.abc import Callable

from companion.game.game import Game
from companion.game.log import Amend, Entry, certain
from companion.game.moves import Ask, Book, Giver, Highest, King, Move, Owner, Seat, Slowest, Treat, Turn
from companion.game.table import Missed, Table, Wanted
from companion.referee.questions import Question
from companion.referee.session import Session
from companion.understanding.meaning import Understood
from companion.vocabulary import plural
from companion.wording.announcements import Talk
from companion.wording.descriptions import set_word

REPORTING = 3.0  # seconds for a Fish Pond table to report a round unasked
PLAYING = 12.0  # and to play one


class Clarifier:
    def __init__(
        self,
        session: Session,
        game: Game,
        repair: Callable[[Entry], None],
        play: Callable[[Move], None],
        count_up: Callable[[], None],
    ) -> None:
        self._session, self._game = session, game
        self._repair, self._play, self._count_up = repair, play, count_up
        self._turns_since = len(game.names)
        self._offered_count = False

    def _may_ask(self) -> bool:
        """At most one question a lap, of those that the game can do without."""
        if self._session.talk < Talk.LESS or self._turns_since < len(self._game.names):
            return False
        self._turns_since = 0
        return True

    def after_move(self, before: Table) -> None:
        table = self._game.table
        self._turns_since += sum(isinstance(event, Missed) for event in table.events)
        if table.over and not before.over and table.gaps:
            self._offer_count()
        elif table.wanted and (table.events or table.wanted != before.wanted or not self._asked_already()):
            self._want(table.wanted, table)

    def _asked_already(self) -> bool:
        question = self._session.questions.open
        return question is None or question.asked_at is not None

    def _want(self, wanted: Wanted, table: Table) -> None:
        say, now = self._session.lines, self._session.now
        match wanted:
            case "giver" if self._may_ask():
                self._who(say("who-gave"), lambda seat: self._play(Giver(seat)))
            case "owner" if self._may_ask():
                text = say("whose-set", set=set_word(self._game.rules))
                self._who(text, lambda seat: self._repair(certain(Owner(seat), at=now)))
            case "asked":
                self._who(
                    say("who-was-asked"),
                    lambda seat: self._repair(Amend(player=seat)),
                    ignored=lambda: self._session.say("turn", name=self._game.names[self._game.table.turn]),
                )
            case "turn":
                self._who(say("lost"), lambda seat: self._repair(certain(Turn(seat), at=now)))
            case "shark":
                self._who(say("shark", name=self._game.names[table.turn]), lambda seat: self._play(Treat(seat)))
            case "highest":
                delay = PLAYING if table.events else REPORTING
                self._who(
                    say("who-highest"), lambda seat: self._play(Highest(seat)), lambda: self._play(Highest()), delay
                )
            case "slowest":
                self._who(
                    say("who-slowest"), lambda seat: self._play(Slowest(seat)), lambda: self._play(Slowest()), REPORTING
                )
            case "king":
                self._session.ask(
                    Question(
                        say("any-king"),
                        "yes",
                        lambda reply: self._play(King(bool(reply.yes))),
                        lambda: self._play(King(False)),
                        delay=REPORTING / 2,
                    )
                )

    def _who(
        self, text: str, named: Callable[[Seat], None], ignored: Callable[[], None] = lambda: None, delay: float = 0
    ) -> None:
        self._session.ask(Question(text, "player", lambda reply: named(reply.player or 0), ignored, delay=delay))

    def about_doubt(self, understood: Understood) -> None:
        """ "Nines or fives?" where the doubt is that small, and otherwise "Say again?"."""
        if self._game.table.over or not self._may_ask():
            return
        say, names = self._session.lines, self._game.names
        one, other = (meaning.acts[0] if len(meaning.acts) == 1 else None for meaning in understood.meanings[:2])
        question = Question(say("say-again"))
        if isinstance(one, Ask | Book) and isinstance(other, Ask | Book) and type(one) is type(other):
            kind, player, rank = type(one), one.player, one.rank
            if rank and other.rank and rank != other.rank:
                text = say("this-or-that", one=plural(rank), other=plural(other.rank))
                question = Question(text, "rank", lambda reply: self._play(kind(player, reply.rank)))
            elif player is not None and other.player is not None:
                text = say("this-or-that", one=names[player], other=names[other.player])
                question = Question(text, "player", lambda reply: self._play(kind(reply.player, rank)))
        self._session.ask(question)

    def about_a_stall(self) -> bool:
        """Silence with nearly every set down, after gaps, may be a finished game. True if it has asked."""
        table, rules = self._game.table, self._game.rules
        nearly_over = table.gaps > 0 and len(table.sets) >= rules.total_sets - 2
        return nearly_over and self._offer_count()

    def _offer_count(self) -> bool:
        if self._offered_count:
            return False
        self._offered_count = True
        text = self._session.lines("offer-count")
        self._session.ask(Question(text, "yes", lambda reply: self._count_up() if reply.yes else None))
        return True
