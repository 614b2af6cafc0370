"""Builds what several commands need: settings, a referee, an ear, a voice."""

import hashlib
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from companion import paths
from companion.errors import Problem
from companion.referee.board import Board
from companion.referee.referee import Referee
from companion.screens.printer import harmless, print_json, print_note, print_notice
from companion.store.settings import Settings, load_settings, recall, remember

if TYPE_CHECKING:
    from companion.audio.room import Room
    from companion.engines.models import Model
    from companion.engines.protocol import Engine
    from companion.referee.mouth import LiveMouth
    from companion.voice.voices import Voice

DEVICES = ("mic", "speaker")


def settings_for(options: Namespace) -> Settings:
    """A flag beats the settings file, which beats what is remembered."""
    settings, memory = load_settings(paths.home()), recall(paths.home())
    given = {key: value for key in ("engine", "model", "voice", *DEVICES) if (value := getattr(options, key, None))}
    if "engine" in given and "model" not in given and given["engine"] != settings.engine:
        settings = replace(settings, model=None)
    remembered = {key: getattr(settings, key) or getattr(memory, key) for key in DEVICES}
    chosen = {key: None if key in DEVICES and value == "default" else value for key, value in given.items()}
    return replace(settings, **(remembered | chosen))


def remember_devices(options: Namespace, settings: Settings) -> None:
    """Check the devices that flags name, and keep them for next time."""
    from companion.audio.devices import find

    given = {key: getattr(settings, key) for key in DEVICES if getattr(options, key, None)}
    for key, part in given.items():
        find("input" if key == "mic" else "output", part)
    if given:
        remember(paths.home(), replace(recall(paths.home()), **given))


def printing_board(options: Namespace) -> Board:
    return Board(lambda note: print_note(note.type, note.text, options.json), options.transcripts)


def print_summary(referee: Referee, as_json: bool) -> None:
    result, view = referee.result, referee.view
    if as_json:
        players = msgspec.to_builtins(result.players)
        print_json({"type": "summary", "over": bool(result.winners), "winners": result.winners, "players": players})
        return
    for player, shown in zip(result.players, view.players, strict=False):
        tallies = [(player.sets, view.set_word), (shown.sips, view.sip_word)]
        counts = [f"{count} {word}{'s' * (count != 1)}" for count, word in tallies if word and count is not None]
        print(harmless(f"{player.name}: {', '.join(counts)}{' (winner)' * shown.winner}"))


@contextmanager
def progress_bar(title: str, total: int) -> Iterator[Callable[[int], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

    columns = ("{task.description}", BarColumn(), DownloadColumn(), TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(f"Fetching {title}", total=total)
        yield lambda count: bar.advance(task, count)


def open_recogniser(settings: Settings, tell: Callable[[str], None] = print_notice) -> "Engine":
    from companion.engines.choosing import choose, open_engine
    from companion.engines.models import Shelf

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


def _passed_trial(model: "Model", engine: "Engine", tell: Callable[[str], None]) -> bool:
    """Whether the model follows the demo game. It is tried once, and the verdict kept."""
    from companion.cli.demo import follows_the_demo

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


def open_voice(name: str | None, complain: Callable[[str, str | None], None]) -> "Voice":
    from companion.voice.voices import PiperVoice, SystemVoice

    if not (name and name.startswith("piper")):
        return SystemVoice(name)
    try:
        import piper  # noqa: F401 (before a download that would be of no use)

        from companion.engines.models import Shelf

        model = Shelf(progress_bar).get("piper-ljspeech" if name == "piper" else name)
        return PiperVoice(next(model.folder.glob("*.onnx")))
    except ImportError:
        complain("piper", 'Piper is not installed, so I am using the system voice; run: pip install ".[piper]"')
    except Problem as problem:
        complain("piper", f"{problem} I am using the system voice.")
    return SystemVoice()


def open_mouth(stack: ExitStack, settings: Settings, room: "Room", board: Board) -> "LiveMouth":
    from companion.referee.mouth import LiveMouth

    mouth = LiveMouth(open_voice(settings.voice, board.complain), room, board.complain, settings.speed, settings.volume)
    stack.callback(mouth.close)
    return mouth


def open_speaker(stack: ExitStack, settings: Settings, board: Board) -> "Room":
    from companion.audio.room import Room

    return stack.enter_context(Room({"output": settings.speaker}, lambda utterance: None, board.complain))
