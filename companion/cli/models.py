"""The `gofish models` command, which lists, fetches, verifies and removes models."""

from argparse import Namespace

from companion.cli.wiring import settings_for
from companion.engines.choosing import candidates
from companion.engines.models import Model, ModelStore, catalogue, full_name
from companion.errors import Problem
from companion.runtime.recogniser import NO_MODEL
from companion.screens.printer import harmless, print_json, print_notice
from companion.screens.progress import progress_bar


def run(options: Namespace) -> int:
    store = ModelStore(progress_bar)
    names = [full_name(name) or name for name in options.names]

    def report(name: str, state: str, **more: object) -> None:
        if options.json:
            print_json({"type": "model", "name": name, "state": state, **more})
        else:
            size = f"{more['bytes'] / 1e6:5.0f} MB  {more['about']} ({more['licence']})" if more else ""  # type: ignore[operator]
            print(harmless(f"{name:17} {state:10} {size}").rstrip())

    match options.action:
        case "list":
            for name, entry in catalogue().items():
                state = "on disk" if store.installed(name) else "absent"
                report(name, state, bytes=entry.size, about=entry.about, licence=entry.licence)
            for name in [*(path.name for path in store.supplied()), *sorted(store.names() - catalogue().keys())]:
                report(name, "on disk")
        case "fetch":
            for model in map(store.get, names) if names else [_usual(store, options)]:
                report(model.name, "on disk")
        case "verify":
            verdicts = {name: store.verify(name) for name in _present(store, names) or sorted(store.names())}
            for name, sound in verdicts.items():
                report(name, "sound" if sound else "damaged")
            if damaged := " ".join(name for name, sound in verdicts.items() if not sound):
                raise Problem(
                    f"A model is damaged. Run: gofish models remove {damaged}; it is fetched again when needed."
                )
        case "remove":
            if not names:
                raise Problem("Name the model to remove, such as: gofish models remove whisper-small")
            for name in _present(store, names):
                store.remove(name)
                report(name, "removed")
    return 0


def _usual(store: ModelStore, options: Namespace) -> Model:
    settings = settings_for(options)
    for model, _ in candidates(store, settings.engine, settings.model, print_notice):
        return model
    raise Problem(NO_MODEL)


def _present(store: ModelStore, names: list[str]) -> list[str]:
    for name in names:
        if name not in store.names():
            raise Problem(f'No model called "{name}" is in {store.cache}. See: gofish models')
    return names
