"""Builds what several commands need: settings, a speaker and a voice."""

import sys
from argparse import Namespace
from contextlib import ExitStack
from typing import TYPE_CHECKING

from msgspec.structs import replace

from companion import paths
from companion.cards.changes import DeckChange
from companion.errors import Complain, Problem
from companion.game.deck import Deck
from companion.options.rulebook import Rulebook
from companion.options.settings import Settings
from companion.runtime.screen_feed import ScreenFeed
from companion.screens.progress import progress_bar
from companion.store.settings import load_settings, recall, remember

if TYPE_CHECKING:
    from companion.audio.room import Room
    from companion.runtime.playback import LivePlayback
    from companion.voice.voices import Voice

DEVICES = ("mic", "speaker")


def settings_for(options: Namespace) -> Settings:
    """Return the settings in force. A flag overrides the settings file, which overrides a remembered device."""
    settings, memory = load_settings(paths.home()), recall(paths.home())
    given = {key: value for key in ("engine", "model", "voice", *DEVICES) if (value := getattr(options, key, None))}
    if "engine" in given and "model" not in given and given["engine"] != settings.engine:
        settings = replace(settings, model=None)
    remembered = {key: getattr(settings, key) or getattr(memory, key) for key in DEVICES}
    chosen = {key: None if key in DEVICES and value == "default" else value for key, value in given.items()}
    return replace(settings, **(remembered | chosen))


def deck_for(options: Namespace, rulebook: Rulebook, preset: str) -> Deck | None:
    """Return the deck that the flags ask for, or None if they say nothing of one."""
    change = DeckChange(options.cards or None, options.each, size=options.deck_size, question=options.question)
    if change == DeckChange():
        return None
    return rulebook.decks.changed(rulebook.preset(preset).rules.deck, change)


def remember_devices(options: Namespace, settings: Settings) -> None:
    """Check the devices that flags name, and keep them for next time."""
    from companion.audio.devices import find

    given = {key: getattr(settings, key) for key in DEVICES if getattr(options, key, None)}
    for key, part in given.items():
        find("input" if key == "mic" else "output", part)
    if given:
        remember(paths.home(), replace(recall(paths.home()), **given))


def open_voice(name: str | None, complain: Complain) -> "Voice":
    from companion.voice.voices import PiperVoice, SystemVoice

    if not (name and name.startswith("piper")):
        return SystemVoice(name)
    try:
        # Check that Piper is installed before downloading a voice for it.
        import piper  # noqa: F401

        from companion.engines.models import ModelStore

        model = ModelStore(progress_bar).get("piper-ljspeech" if name == "piper" else name)
        return PiperVoice(next(model.folder.glob("*.onnx")))
    except ImportError:
        cure = f'run: "{sys.executable}" -m pip install piper-tts'
        complain("piper", f"Piper is not installed, so I am using the system voice; {cure}")
    except Problem as problem:
        complain("piper", f"{problem} I am using the system voice.")
    return SystemVoice()


def open_playback(stack: ExitStack, settings: Settings, room: "Room", feed: ScreenFeed) -> "LivePlayback":
    from companion.runtime.playback import LivePlayback

    playback = LivePlayback(
        open_voice(settings.voice, feed.complain), room, feed.complain, settings.speed, settings.volume
    )
    stack.callback(playback.close)
    return playback


def open_speaker(stack: ExitStack, settings: Settings, feed: ScreenFeed) -> "Room":
    from companion.audio.room import Room

    return stack.enter_context(Room({"output": settings.speaker}, lambda utterance: None, feed.complain))
