"""Works out from the game who said each utterance, so that the voices can be learned."""

from msgspec.structs import replace

from companion.game.log import Amend, Heard
from companion.game.moves import Book
from companion.parsing.commands import Reply
from companion.referee.scorekeeper import Scorekeeper
from companion.understanding.meaning import Understood, clearest

REVISED = 10  # steps back, as later play shows who had the turn
LIKELIER_THAN_A_GUESS = 1.8  # nats
FOR_THEMSELVES = 0.6  # of those who are asked for their count: a grown-up may answer for a child


class Attributor:
    def __init__(self, keeper: Scorekeeper) -> None:
        self._keeper, self._session, self._game = keeper, keeper.session, keeper.game
        self._utterances: dict[int, int] = {}  # of each entry
        self._opening: dict[int, int] = {}  # the entry of each utterance that called a set before any voice was known
        self._asked = self._game.begun

    def before(self, understood: Understood) -> None:
        question = self._session.questions.spoken
        if question and question.player and any(isinstance(act, Reply) for act in understood.acts):
            self._session.attribute(understood.utterance, {question.player: FOR_THEMSELVES})

    def after(self, understood: Understood, first_new_entry: int) -> None:
        session, game, utterance = self._session, self._game, understood.utterance
        added = range(first_new_entry, len(game.log.entries))
        new = [number for number in added if isinstance(game.log.standing.get(number), Heard)]
        self._asked |= game.table.ask is not None
        if not new or utterance is None:
            return None
        unnamed_sets = all(isinstance(act, Book) and act.player is None for act in understood.acts)
        if understood.acts and unnamed_sets and not self._asked and understood.speaker is None:
            self._opening[utterance], session.unplaced[utterance] = new[0], ()
            return session.attribute(utterance, {})
        self._utterances[new[-1]] = utterance
        for number, chances in game.speakers(REVISED, by_voice=False).items():
            session.attribute(self._utterances.get(number), chances)
        likely = [name for name, chance in game.speakers(1, by_voice=True).get(new[-1], {}).items() if chance > 0.5]
        session.speaker = likely[0] if likely else session.speaker
        return None

    def place_opening_sets(self) -> None:
        """Gives each to its caller, once that voice is known."""
        session, game = self._session, self._game
        for utterance, entry in list(self._opening.items()):
            caller = clearest(session.unplaced.get(utterance, ()), LIKELIER_THAN_A_GUESS)
            if caller is None or game.table.ask or session.questions.open:
                continue
            del self._opening[utterance], session.unplaced[utterance]
            later = [each for each in game.backwards() if each.step.entry >= entry]
            # Whatever the table has said about the sets since then outranks a voice.
            if (
                game.table.ended
                or not later
                or later[-1].step.entry != entry
                or any(each.step.corrects_sets for each in later)
            ):
                continue
            called = later[-1]
            if any(laid.player != caller for laid in called.after.table.sets[len(called.before.table.sets) :]):
                books = tuple(replace(move, player=caller) for move in called.moves if isinstance(move, Book))
                self._keeper.repair(Amend(entry, books), session.lines("placed"))
