"""Arguments in, objects wired, errors to messages."""

import importlib
import io
import os
import sys
from collections.abc import Sequence

from companion.cli.arguments import parse
from companion.errors import Problem
from companion.screens.printer import print_notice


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a name may have letters that the terminal lacks
    options = parse(sys.argv[1:] if arguments is None else arguments)
    try:
        # Imported late, so that --help is instant and each command loads only what it uses.
        status: int = importlib.import_module(f"companion.cli.{options.command}").run(options)
        sys.stdout.flush()
    except Problem as problem:
        print_notice(f"gofish: {problem}")
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return status
