"""The `gofish devices` command, which lists microphones and speakers."""

from argparse import Namespace
from contextlib import suppress

from companion.audio.devices import NOUN, Kind, devices, find
from companion.cli.wiring import settings_for
from companion.errors import Problem
from companion.screens.printer import harmless, print_json


def run(options: Namespace) -> int:
    settings = settings_for(options)
    wanted: dict[Kind, str | None] = {"input": settings.mic, "output": settings.speaker}
    for kind, part in wanted.items():
        found, chosen = devices(kind), None
        with suppress(Problem):
            chosen = find(kind, part)
        if not options.json:
            print(f"{NOUN[kind].capitalize()}s:{'' if found else ' none found. Plug one in.'}")
        for device in found:
            if options.json:
                print_json({"type": NOUN[kind], "name": device.name, "rate": device.rate, "chosen": device == chosen})
            else:
                print(harmless(f"  {'*' if device == chosen else ' '} {device.name}"))
    if not options.json:
        print("\n* is used. Choose another with --mic or --speaker and part of its name.")
    return 0
