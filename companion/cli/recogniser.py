"""Opens the recogniser, and puts a new Vosk model on trial."""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress

from companion import paths
from companion.cli.output import progress_bar
from companion.demo import follows_the_demo
from companion.engines.choosing import choose, open_engine
from companion.engines.models import Model, Shelf
from companion.engines.protocol import Engine
from companion.screens.printer import print_notice
from companion.store.settings import Settings


def open_recogniser(settings: Settings, tell: Callable[[str], None] = print_notice) -> Engine:
    shelf = Shelf(progress_bar)
    model = choose(shelf, settings.engine, settings.model, tell)
    engine = open_engine(model)
    if model.kind == "vosk" and not _passed_trial(model, engine, tell):
        automatic = settings.engine == "auto" and not settings.model
        if not (automatic and shelf.installed("whisper-base")):
            tell("This Vosk model fell short on the demo game; Whisper may hear you better: gofish --engine whisper")
        if automatic and (shelf.installed("whisper-base") or _agrees("Fetch Whisper (290 MB) and use it now?")):
            model = shelf.get("whisper-base")
            engine = open_engine(model)
    tell(f"Listening with {model.kind.capitalize()} ({model.name}).")
    return engine


def _passed_trial(model: Model, engine: Engine, tell: Callable[[str], None]) -> bool:
    """Whether the model follows the demo game. It is tried once, and the verdict kept."""
    verdict = paths.model_cache() / "trials" / hashlib.sha256(bytes(model.folder.resolve())).hexdigest()[:16]
    with suppress(OSError):
        return verdict.read_text() == "passed"
    tell("Trying this model on the demo game, once.")
    passed = follows_the_demo(engine)
    with suppress(OSError):
        verdict.parent.mkdir(parents=True, exist_ok=True)
        verdict.write_text("passed" if passed else "failed")
    return passed


def _agrees(question: str) -> bool:
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    print(f"{question} [Y/n] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("", "y", "yes")
