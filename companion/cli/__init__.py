"""The command line: parses the arguments, runs the command, and turns errors into messages and exit codes."""

import importlib
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import TextIO

from companion.cli.arguments import parse
from companion.errors import Problem
from companion.screens.printer import print_notice


def main(arguments: Sequence[str] | None = None) -> int:
    # If standard error is closed, print would send notices to standard output instead.
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: PTH123, SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A name may have letters that the terminal cannot encode.
    try:
        return _run(sys.argv[1:] if arguments is None else arguments)
    except Problem as problem:
        return _fail(str(problem))
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        _discard(sys.stdout)
        return 141
    except OSError as error:
        _discard(sys.stdout)
        what = error.filename or "the input or output"
        return _fail(f"Cannot use {what}: {error.strerror or error}. Check where it leads, and that the disk has room.")


def _run(arguments: Sequence[str]) -> int:
    for name, stream in {"input": sys.stdin, "output": sys.stdout}.items():
        if stream is None:
            raise Problem(f"Standard {name} is closed. Run gofish in a terminal, or redirect it to {os.devnull}.")
    try:
        options = parse(arguments)
        # The command's module is imported late, so that --help is instant and each command loads only what it uses.
        status: int = importlib.import_module(f"companion.cli.{options.command}").run(options)
        return status
    finally:
        sys.stdout.flush()


def _fail(sentence: str) -> int:
    try:
        print_notice(f"gofish: {sentence}")
    except OSError:
        _discard(sys.stderr)
    return 2


def _discard(stream: TextIO) -> None:
    """Point a broken stream at the null device, so that Python's final flush at exit does not fail too."""
    with suppress(io.UnsupportedOperation):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
