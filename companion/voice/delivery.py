"""How a line is given to any voice: as plain words, at the speed and the volume that the table has asked for."""

import re
from dataclasses import dataclass

LOUDNESS = 0.7  # Speech plays below full scale, so that the "louder" command has headroom.


@dataclass
class Delivery:
    speed: float = 1.0
    volume: float = 1.0

    @property
    def loudness(self) -> float:
        return LOUDNESS * self.volume

    def adjust(self, speed: float, volume: float) -> None:
        self.speed = min(2.0, max(0.5, self.speed * speed))
        self.volume = min(2.0, max(0.1, self.volume * volume))


def speakable(text: str) -> str:
    """Keep only words and plain punctuation, because voices obey control characters, <xml> and [[phonemes]]."""
    return " ".join(
        re.sub(r"[^\w\s.,!?:;'\u0300-\u036f\u0900-\u0dff-]|[\x00-\x1f_]", " ", text.replace("\u2019", "'")).split()
    )
