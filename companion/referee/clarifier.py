"""Decides when a question about the play is worth asking. The game's presenter words it."""

from collections.abc import Callable

from msgspec.structs import replace

from companion.cards.english import card_name
from companion.game.moves import Ask, Book
from companion.game.table import Laid, Missed, Table, Wanted
from companion.parsing.commands import Act
from companion.presenters.question import Question, which_player, which_rank
from companion.referee.scorekeeper import Scorekeeper
from companion.understanding.meaning import Understood
from companion.wording.announcements import LIKELY, Wordiness

ASKS_PER_QUESTION = 13  # Optional questions are at least this many asks apart, which is over a lap even for ten.


class Clarifier:
    def __init__(self, keeper: Scorekeeper, do: Callable[[Act], None]) -> None:
        """`do` carries out the act that an answer amounts to."""
        self._talk, self._game, self._presenter, self._do = keeper.talk, keeper.game, keeper.presenter, do
        self.asks = 0  # The players have made this many asks so far.
        self._next_optional = 0  # An optional question is allowed again once they have made this many.
        self._unsure_of_the_turn = 0  # The turn has been in doubt after this many misses running.
        self._declined_at: Table | None = None
        self._asked_about: set[tuple[Wanted, tuple[Laid, ...]]] = set()  # No question is asked twice of the same sets.

    def spend_a_question(self) -> bool:
        """Tells whether an optional question may be asked now, and counts it as asked if so."""
        if self._talk.wordiness < Wordiness.LESS or self.asks < self._next_optional:
            return False
        self._next_optional = self.asks + ASKS_PER_QUESTION
        return True

    def after_move(self, before: Table) -> None:
        table, wanted = self._game.table, self._game.table.wanted
        not_yet_spoken = self._talk.question and not self._talk.spoken_question
        if any(isinstance(event, Missed) for event in table.events):
            self._unsure_of_the_turn = self._unsure_of_the_turn + 1 if table.belief.turn < LIKELY else 0
        if wanted and wanted != "laid" and (table.events or wanted != before.wanted or not_yet_spoken):
            if wanted not in ("rank", "last_set"):  # These two wait for a lull.
                self.ask(wanted)
        elif wanted == "laid" and not table.ask and (wanted, table.suspected[:1]) not in self._asked_about:
            if self.ask(wanted):
                self._asked_about.add((wanted, table.suspected[:1]))
        elif self._unsure_of_the_turn > 1 and not table.ask:  # Play has had its chance to settle the turn.
            self.ask("turn")

    def in_a_lull(self) -> None:
        """Asks who made the last set, or what rank a set is, if the winner or a price depends on the answer."""
        table = self._game.table
        if self._talk.question or table.ask:
            return
        if table.wanted == "last_set":
            self.ask("last_set")
        elif table.wanted == "rank" and ("rank", table.sets) not in self._asked_about:
            self._asked_about.add(("rank", table.sets))
            self.ask("rank")

    def after_water(self) -> None:
        """A question that offers a drink must be asked again when the people who may be given one change."""
        asked, standing = self._talk.question, self.standing_question
        if asked and standing and asked.about == standing.about and asked.choices != standing.choices:
            self._talk.ask(standing)

    def ask(self, wanted: Wanted) -> bool:
        question = self._presenter.question(wanted, self._take_answer)
        if not (question and question.aloud) or (question.optional and not self.spend_a_question()):
            return False
        if question.optional:
            self._unsure_of_the_turn = 0
        self._talk.ask(question)
        return True

    def _take_answer(self, act: Act | None) -> None:
        if act is None:
            self._declined_at = self._game.table
        else:
            self._do(act)

    @property
    def standing_question(self) -> Question | None:
        table = self._game.table
        question = self._presenter.question(table.wanted, self._take_answer) if table.wanted else None
        return question if question and question.standing and table is not self._declined_at else None

    def about_a_doubtful_move(self, understood: Understood) -> None:
        """Asks "nines or fives?" if the doubt is as small as that, and otherwise "say again?"."""
        if self._game.table.ended or not self.spend_a_question():
            return
        say, names, deck = self._talk.lines, self._game.names, self._game.deck
        question = Question("move", say("say-again"))
        match [meaning.acts for meaning in understood.meanings[:2]]:
            case [[Ask() as one], [Ask() as other]] | [[Book() as one], [Book() as other]]:
                if one.rank and other.rank and one.rank != other.rank:
                    ranks = one.rank, other.rank
                    text = say("this-or-that", choices=[card_name(rank, deck).many for rank in ranks])
                    question = which_rank("move", text, ranks, deck, lambda rank: self._do(replace(one, rank=rank)))
                elif one.player is not None and other.player is not None and one.player != other.player:
                    players = {player: names[player] for player in (one.player, other.player)}
                    text = say("this-or-that", choices=list(players.values()))
                    question = which_player("move", text, players, lambda player: self._do(replace(one, player=player)))
        self._talk.ask(question)
