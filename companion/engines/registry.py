"""The engines, best first. Nothing heavy is imported until one is opened."""

from typing import NamedTuple


class Registration(NamedTuple):
    opener: str  # "module:class", called with a model's folder
    models: tuple[str, ...]  # best first; the first is the one that is fetched


ENGINES = {
    "whisper": Registration("companion.engines.whisper:Whisper", ("whisper-base", "whisper-small", "whisper-tiny")),
    "vosk": Registration("companion.engines.vosk:Vosk", ("vosk-small",)),
}
