"""Run as a program: speaks one line into a file with pyttsx3.

pyttsx3 is reliable only for one line for each engine, on a main thread, so each line gets a process.
It is started early and waits on standard input, which takes its start-up out of the delay.
"""

import json
import sys
import threading
from typing import Any


def installed_voices(engine: Any) -> dict[str, str]:
    """Names by their ids."""
    if sys.platform == "win32":  # pyttsx3's own list fails on any voice with two languages, such as "409;9"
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
    if sys.platform not in ("win32", "darwin"):  # espeak returns before it has written; the others send no event
        finished.wait()


if __name__ == "__main__":
    main()
