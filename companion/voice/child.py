"""A child process that speaks one line into a file with pyttsx3.

A pyttsx3 engine is reliable only for a single line, and only on a main thread, so each line gets its own process. The
process is started in advance and waits on standard input, so that its start-up does not delay the speech.
"""

import json
import sys
import threading
from typing import Any


def installed_voices(engine: Any) -> dict[str, str]:
    """Return the name of each installed voice, keyed by the voice's id."""
    # On Windows, pyttsx3's own listing fails on any voice with two languages, such as "409;9".
    if sys.platform == "win32":
        return {token.Id: token.GetDescription() for token in engine.proxy._driver._tts.GetVoices()}
    return {voice.id: voice.name for voice in engine.getProperty("voices")}


def main() -> None:
    import pyttsx3

    engine = pyttsx3.init()
    request = json.loads(sys.stdin.readline() or sys.exit())
    if wanted := request["voice"]:
        ids = [key for key, name in installed_voices(engine).items() if wanted.casefold() in f"{name} {key}".casefold()]
        engine.setProperty("voice", ids[0] if ids else sys.exit(f'no voice has "{wanted}" in its name'))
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
