"""A child process that speaks one line into a file with pyttsx3.

A pyttsx3 engine is reliable only for a single line, and only on a main thread, so each line gets its own process. The
process is started in advance and waits on standard input, so that its start-up does not delay the speech.
"""

import json
import re
import sys
import threading
from typing import Any

# The ids of English voices are like gmw/en-us, TTS_MS_EN-GB_HAZEL and compact.en-GB.Daniel.
ENGLISH = re.compile(r"[/_.]en(\b|_)", re.IGNORECASE)


def installed_voices(engine: Any) -> dict[str, str]:
    """Return the name of each installed voice, keyed by the voice's id."""
    # On Windows, pyttsx3's own listing fails on any voice with two languages, such as "409;9".
    if sys.platform == "win32":
        return {token.Id: token.GetDescription() for token in engine.proxy._driver._tts.GetVoices()}
    return {voice.id: voice.name for voice in engine.getProperty("voices")}


def best_match(voices: dict[str, str], wanted: str) -> str | None:
    """Return the id of the voice that is most plainly meant. "English" is in "Chinese (Mandarin, latin as English)"."""
    wanted = wanted.casefold()

    def closeness(key: str) -> tuple[bool, bool, bool]:
        name = voices[key].casefold()
        return wanted in (name, key.casefold()), name.startswith(wanted), bool(ENGLISH.search(key))

    matching = [key for key, name in voices.items() if wanted in f"{name} {key}".casefold()]
    return max(matching, key=closeness, default=None)


def main() -> None:
    import pyttsx3

    engine = pyttsx3.init()
    request = json.loads(sys.stdin.readline() or sys.exit())
    if wanted := request["voice"]:
        voice = best_match(installed_voices(engine), wanted)
        engine.setProperty("voice", voice or sys.exit(f'no voice has "{wanted}" in its name'))
    engine.setProperty("rate", request["rate"])
    finished = threading.Event()
    engine.connect("finished-utterance", lambda **_: finished.set())
    engine.save_to_file(request["text"], request["path"])
    engine.runAndWait()
    # The espeak driver returns before it has written the file. The Windows and macOS drivers send no event to wait for.
    if sys.platform not in ("win32", "darwin"):
        finished.wait()


if __name__ == "__main__":
    main()
