"""How seldom the referee asks a question that the game could do without."""

from companion.referee.session import Session
from companion.wording.announcements import Talk

ASKS = 13  # between two such questions: over a lap, even of ten players


class Allowance:
    def __init__(self, session: Session) -> None:
        self._session, self._asks = session, ASKS

    def count_an_ask(self) -> None:
        self._asks += 1

    def spend(self) -> bool:
        if self._session.talk < Talk.LESS or self._asks < ASKS:
            return False
        self._asks = 0
        return True
