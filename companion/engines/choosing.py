"""Picks an engine and opens it."""

from collections.abc import Callable

from companion.engines.models import Kind, Model, Shelf
from companion.engines.protocol import Engine
from companion.errors import Problem

DEFAULTS: dict[Kind, str] = {"vosk": "vosk-small", "whisper": "whisper-base"}  # in order of preference


def on_disk(shelf: Shelf, engine: str, tell: Callable[[str], None]) -> Model | None:
    dropped = []
    for path in shelf.dropped():
        try:
            dropped.append(shelf.adopt(path))
        except Problem as problem:
            tell(str(problem))
    fetched = filter(None, map(shelf.installed, [*DEFAULTS.values(), "whisper-small", "whisper-tiny"]))
    found = [*dropped, *fetched]
    return next(
        (model for kind in DEFAULTS for model in found if model.kind == kind and engine in ("auto", kind)), None
    )


def choose(shelf: Shelf, engine: str, name: str | None, tell: Callable[[str], None]) -> Model:
    """Goes to the network only while there is no model on disk that would do."""
    if name:
        model = shelf.get(name)
        if model.kind not in DEFAULTS or engine not in ("auto", model.kind):
            wanted = "a recogniser" if engine == "auto" else f"--engine {engine}"
            raise Problem(f"{name} is a {model.kind} model, and does not go with {wanted}; name another with --model.")
        return model
    if found := on_disk(shelf, engine, tell):
        return found
    if engine != "whisper":
        try:
            return shelf.get(DEFAULTS["vosk"])
        except Problem:
            if engine == "vosk":
                raise
            tell("Vosk's model could not be downloaded, so I am fetching Whisper's.")
    return shelf.get(DEFAULTS["whisper"])


def open_engine(model: Model) -> Engine:
    try:
        if model.kind == "vosk":
            from companion.engines.vosk import Vosk

            return Vosk(model.folder)
        from companion.engines.whisper import Whisper

        return Whisper(model.folder)
    except Exception as error:  # both libraries raise a bare Exception or RuntimeError
        raise Problem(
            f"The model in {model.folder} would not open ({error}); check it with: gofish models verify"
        ) from error
