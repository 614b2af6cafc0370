"""The speech engines, best first. An engine's library is imported only when the engine is opened."""

from typing import NamedTuple


class Registration(NamedTuple):
    opener: str  # The opener is written as "module:class", and is called with a model's folder.
    models: tuple[str, ...]  # The models are listed best first, and the first is downloaded if none is on disk.


ENGINES = {
    "whisper": Registration("companion.engines.whisper:Whisper", ("whisper-base", "whisper-small", "whisper-tiny")),
    "vosk": Registration("companion.engines.vosk:Vosk", ("vosk-small",)),
}
