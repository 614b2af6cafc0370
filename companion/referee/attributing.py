"""Works out from the game who said each utterance, so that the voices can be learned."""

from companion.game.game import Game
from companion.game.log import Heard
from companion.parsing.commands import Reply
from companion.referee.session import Session
from companion.understanding.meaning import Understood

REVISED = 10  # steps back, as later play shows who had the turn
FOR_THEMSELVES = 0.6  # of those who are asked for their count: a grown-up may answer for a child


class Attributor:
    def __init__(self, session: Session, game: Game) -> None:
        self._session, self._game = session, game
        self._utterances: dict[int, int | None] = {}  # of each entry

    def before(self, understood: Understood) -> None:
        question = self._session.questions.spoken
        if question and question.player and any(isinstance(act, Reply) for act in understood.acts):
            self._session.attribute(understood.utterance, {question.player: FOR_THEMSELVES})

    def after(self, understood: Understood, first_new_entry: int) -> None:
        session, game = self._session, self._game
        new = enumerate(game.log.entries[first_new_entry:], first_new_entry)
        if (entry := next((number for number, each in new if isinstance(each, Heard) and each.speakers), None)) is None:
            return
        self._utterances[entry] = understood.utterance
        for number, chances in game.speakers(REVISED, by_voice=False).items():
            session.attribute(self._utterances.get(number), chances)
        likely = [name for name, chance in game.speakers(1, by_voice=True).get(entry, {}).items() if chance > 0.5]
        session.speaker = likely[0] if likely else session.speaker
