"""Decides which speech models to try and in which order, and opens a model."""

from collections.abc import Callable, Iterator
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

from companion.engines.models import Model, ModelStore
from companion.engines.protocol import Engine
from companion.engines.registry import ENGINES
from companion.errors import Problem, would_not_load


class Candidate(NamedTuple):
    model: Model
    chosen: bool  # A model that the user chose is kept even if its trial shows it to be slow or inaccurate.


def candidates(store: ModelStore, engine: str, name: str | None, tell: Callable[[str], None]) -> Iterator[Candidate]:
    """Yield the models to try, best first. A model is downloaded only once every earlier one has been rejected."""
    if name:
        yield Candidate(_named(store, engine, name), chosen=True)
        return
    wanted = [kind for kind in ENGINES if engine in ("auto", kind)]
    dropped = list(_dropped(store, tell))
    yield from (Candidate(model, chosen=True) for kind in wanted for model in dropped if model.kind == kind)
    for kind in wanted:
        try:
            models = _installed(store, kind) or [store.get(ENGINES[kind].models[0])]
        except Problem as problem:
            if engine != "auto":
                raise
            tell(str(problem))
        else:
            yield from (Candidate(model, chosen=engine != "auto") for model in models)
    for kind in ENGINES.keys() - wanted:
        spares = [*(model for model in dropped if model.kind == kind), *_installed(store, kind)]
        yield from (Candidate(model, chosen=False) for model in spares)


def _named(store: ModelStore, engine: str, name: str) -> Model:
    model = store.get(name)
    if model.kind not in ENGINES or engine not in ("auto", model.kind):
        wanted = "a recogniser" if engine == "auto" else f"--engine {engine}"
        raise Problem(f"{name} is a {model.kind} model, and does not go with {wanted}; name another with --model.")
    return model


def _dropped(store: ModelStore, tell: Callable[[str], None]) -> Iterator[Model]:
    for path in store.supplied():
        try:
            yield store.adopt(path)
        except Problem as problem:
            tell(str(problem))


def _installed(store: ModelStore, kind: str) -> list[Model]:
    return [model for name in ENGINES[kind].models if (model := store.installed(name))]


def open_engine(model: Model, warn: Callable[[str], None] = lambda text: None) -> Engine:
    try:
        opener: Callable[[Path], Engine] = resolve_name(ENGINES[model.kind].opener)
    except (ImportError, OSError) as error:
        raise would_not_load(model.kind.capitalize(), error) from error
    try:
        engine = opener(ModelStore().built(model).folder if model.kind == "whisper" else model.folder)
    except Problem:
        raise
    except ImportError as error:
        raise would_not_load(model.kind.capitalize(), error) from error
    except Exception as error:  # Both Vosk and ONNX Runtime raise a bare Exception, or one of their own.
        raise Problem(
            f"The model in {model.folder} would not open ({error}); check it with: gofish models verify"
        ) from error
    if engine.caveat:
        warn(engine.caveat)
    return engine
