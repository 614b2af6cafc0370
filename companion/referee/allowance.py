"""How seldom the referee asks a question that the game could do without."""

from companion.referee.session import Session
from companion.wording.announcements import Talk

ASKS = 13  # between two such questions: over a lap, even of ten players


class Allowance:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.asks = 0  # so far
        self._next = 0  # after how many it may ask again

    def spend(self) -> bool:
        if self._session.talk < Talk.LESS or self.asks < self._next:
            return False
        self._next = self.asks + ASKS
        return True
