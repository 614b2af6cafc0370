"""Run as a program: speaks one line into a file with pyttsx3.

pyttsx3 is reliable only for one line for each engine, on a main thread, so each line gets a process.
It is started early and waits on standard input, which takes its start-up out of the delay.
"""

import json
import sys
import threading


def main() -> None:
    import pyttsx3

    engine = pyttsx3.init()
    request = json.loads(sys.stdin.readline() or sys.exit())
    if wanted := request["voice"]:
        voices = [
            voice
            for voice in engine.getProperty("voices")
            if wanted.casefold() in f"{voice.name} {voice.id}".casefold()
        ]
        engine.setProperty("voice", voices[0].id if voices else sys.exit(f'no voice has "{wanted}" in its name'))
    engine.setProperty("rate", request["rate"])
    finished = threading.Event()
    engine.connect("finished-utterance", lambda **_: finished.set())
    engine.save_to_file(request["text"], request["path"])
    engine.runAndWait()
    if sys.platform not in ("win32", "darwin"):  # espeak returns before it has written; the others send no event
        finished.wait()


if __name__ == "__main__":
    main()
