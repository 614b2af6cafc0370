"""Works out from the play who spoke each utterance, so that the voices can be learned without anyone enrolling."""

from msgspec.structs import replace

from companion.deduction import likelihood
from companion.game.log import Amend, Heard
from companion.game.moves import Book, Player
from companion.parsing.commands import Reply
from companion.referee.scorekeeper import Scorekeeper
from companion.understanding.meaning import Understood, Voice, clearest

REVISED = 10  # The speakers of this many steps are judged again each time, as later play shows who had the turn.
CLEAR_LEAD = 1.8  # An opening set goes to a voice that leads the others by this many nats.


class Speakers:
    def __init__(self, keeper: Scorekeeper) -> None:
        self._keeper, self._talk, self._game = keeper, keeper.talk, keeper.game
        self._voices: dict[int, Voice] = {}  # These are filed by the log entry that each utterance made.
        self._unknown_callers: dict[int, Voice] = {}  # These called opening sets before any voice was known.
        self._likely_callers: dict[int, Player | None] = {}
        self._anyone_asked = self._game.begun

    def learn(self, understood: Understood, first_new_entry: int) -> str | None:
        """Learns from an utterance that has just been played, and returns its speaker if the play shows one."""
        speaker = self._attribute(understood, first_new_entry)
        for entry, voice in self._unknown_callers.items():
            self._likely_callers[entry] = clearest(voice.costs(self._game.names), CLEAR_LEAD)
        return speaker

    def _attribute(self, understood: Understood, first_new_entry: int) -> str | None:
        game, voice, question = self._game, understood.voice, self._talk.spoken_question
        self._anyone_asked |= game.table.ask is not None
        if voice is None:
            return None
        if question and question.player and any(isinstance(act, Reply) for act in understood.acts):
            voice.belongs_to({question.player: likelihood.ANSWERS_FOR_THEMSELVES})
        added = range(first_new_entry, len(game.log.entries))
        if not (new := [number for number in added if isinstance(game.log.in_force.get(number), Heard)]):
            return None
        unnamed_sets = all(isinstance(act, Book) and act.player is None for act in understood.acts)
        if understood.acts and unnamed_sets and not self._anyone_asked and understood.speaker is None:
            self._unknown_callers[new[0]] = voice
            return None
        self._voices[new[-1]] = voice
        for entry, chances in game.speakers(REVISED, by_voice=False).items():
            if entry in self._voices:
                self._voices[entry].belongs_to(chances)
        chances = game.speakers(1, by_voice=True).get(new[-1], {})
        return next((name for name, chance in chances.items() if chance > 1 / 2), None)

    def place_opening_sets(self) -> None:
        """Gives each opening set to the player who called it, once that voice is known."""
        game = self._game
        for entry, caller in list(self._likely_callers.items()):
            if caller is None or game.table.ask or self._talk.question:
                continue
            del self._unknown_callers[entry], self._likely_callers[entry]
            since = [each for each in game.backwards() if each.step.entry >= entry]
            undone = not since or since[-1].step.entry != entry
            # Whatever the table has said about the sets since then outranks a voice.
            if undone or game.table.ended or any(each.step.corrects_sets for each in since):
                continue
            called = since[-1]
            if any(laid.player != caller for laid in called.after.table.sets[len(called.before.table.sets) :]):
                books = tuple(replace(move, player=caller) for move in called.moves if isinstance(move, Book))
                self._keeper.repair(Amend(entry, books), self._talk.lines("placed"))
