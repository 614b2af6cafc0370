"""Opens the first recogniser that does well enough on this computer."""

import hashlib
from collections.abc import Callable
from contextlib import suppress

from companion import paths
from companion.demo import model_trial
from companion.engines.choosing import candidates, open_engine
from companion.engines.models import Model, ModelStore, Progress
from companion.engines.protocol import Engine
from companion.errors import Problem
from companion.options.settings import Settings
from companion.screens.printer import print_notice
from companion.screens.progress import progress_bar

Tell = Callable[[str], None]
SHORTCOMINGS = {
    "slow": ("This model cannot keep up on this computer", "try --model tiny, or --model vosk-small"),
    "mishears": ("This Vosk model fell short in its trial", "Whisper may hear you better: gofish --engine whisper"),
}
TRIAL = 2  # Raise this when the trial or an engine changes, so that every model is tried again.
NO_MODEL = "No speech model could be had; put right what is reported above, or name a folder or zip with --model."


def open_recogniser(
    settings: Settings, tell: Tell = print_notice, warn: Tell | None = None, progress: Progress = progress_bar
) -> Engine:
    """Open the best usable engine. `tell` receives progress, and `warn` receives problems that should stay on show."""
    model, engine = _first_fit(ModelStore(progress), settings, tell, warn or tell)
    tell(f"Listening with {model.kind.capitalize()} ({model.name}).")
    return engine


def _first_fit(store: ModelStore, settings: Settings, tell: Tell, warn: Tell) -> tuple[Model, Engine]:
    # Each rejected model is kept with the message that says what was wrong with it.
    passed_over: list[tuple[Model, str]] = []
    for model, chosen in candidates(store, settings.engine, settings.model, warn):
        try:
            engine = open_engine(model, warn)
        except Problem as problem:
            if settings.model:
                raise
            warn(str(problem))
            continue
        verdict = "passed" if chosen and model.kind == "whisper" else _verdict(model, engine, tell)
        if verdict == "passed":
            return model, engine
        fault, cure = SHORTCOMINGS[verdict]
        if chosen:
            warn(f"{fault}; {cure}")
            return model, engine
        tell(f"{fault} ({model.name}), so I am looking for another model.")
        passed_over.append((model, f"{fault}; {cure}"))
        del engine  # A small computer lacks the memory to hold two models at once.
    if not passed_over:
        raise Problem(NO_MODEL)
    model, shortcoming = passed_over[0]
    warn(shortcoming)
    return model, open_engine(model)


def _verdict(model: Model, engine: Engine, tell: Tell) -> str:
    """Return the result of the model's trial, which is run once and cached.

    Every model is tested for speed. Only Vosk's are tested for accuracy, because Whisper's is known.
    """
    key = hashlib.sha256(bytes(model.folder.resolve()) + f"{engine.name} {TRIAL}".encode()).hexdigest()[:16]
    kept = paths.model_cache() / "verdicts" / key
    with suppress(OSError, UnicodeDecodeError):
        if (verdict := kept.read_text()) in ("passed", *SHORTCOMINGS):
            return verdict
    tell("Trying this model, once.")
    if model.kind == "vosk" and not model_trial.hears_well(engine):
        verdict = "mishears"
    else:
        verdict = "passed" if model_trial.keeps_up(engine) else "slow"
    with suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(verdict)
    return verdict
