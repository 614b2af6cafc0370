"""The copies of gofish that a benchmark compares."""

from benchmarks.options import Options


def releases(options: Options) -> dict[str, list[str]]:
    """Returns the name of each copy, with the arguments that make Python run it."""
    found = {"gofish": ["-m", "companion"]}
    if options.against:
        path = f"import sys; sys.path.insert(0, {str(options.against.resolve())!r})"
        found["the other"] = ["-P", "-c", f"{path}; from companion.cli import main; sys.exit(main())"]
    return found
