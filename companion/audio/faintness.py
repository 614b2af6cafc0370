"""Detects players who are too faint at the microphone, without complaining about talk in the next room."""

import numpy as np

from companion.sampling import Samples

FAINT = 0.02  # Speech is faint if its peak amplitude is below this level (-34 dB of full scale).
# The warning needs this many faint game calls, or faint utterances of any kind, with no clear speech between them.
CALLS, UTTERANCES = 3, 8
TOO_FAINT = "Speech is very faint, so I may miss moves; move the microphone closer, or turn its level up."


class Faintness:
    def __init__(self) -> None:
        self._ever_clear = False
        self._calls = self._utterances = 0

    def watch(self, speech: Samples, is_call: bool) -> None:
        if np.abs(speech).max() >= FAINT:
            self._ever_clear, self._calls, self._utterances = True, 0, 0
        else:
            self._calls += is_call
            self._utterances += 1

    @property
    def throughout(self) -> bool:
        """Whether there has been speech, and all of it was faint."""
        return self._utterances > 0 and not self._ever_clear

    @property
    def complaint(self) -> str | None:
        """The warning to show, if any.

        Once the players have been heard clearly, faint talk is assumed to be other people's, unless it is a game call.
        """
        return TOO_FAINT if self._calls >= CALLS or (self.throughout and self._utterances >= UTTERANCES) else None
