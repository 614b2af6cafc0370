"""The copies of gofish that a benchmark compares."""

from argparse import Namespace


def releases(options: Namespace) -> dict[str, list[str]]:
    """Python's arguments to run each."""
    found = {"gofish": ["-m", "companion"]}
    if options.against:
        path = f"import sys; sys.path.insert(0, {str(options.against.resolve())!r})"
        found["the other"] = ["-P", "-c", f"{path}; from companion.cli import main; sys.exit(main())"]
    return found
