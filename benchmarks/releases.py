"""The copies of gofish that a benchmark compares."""

from benchmarks.options import Options
from simulation.sound_card import GOFISH


def releases(options: Options) -> dict[str, list[str]]:
    """Returns the name of each copy, with the command that runs it."""
    found = {"gofish": list(GOFISH)}
    if options.against:
        # Another release may need other libraries, and may keep its models in another format.
        checkout = options.against.resolve()
        found["the other"] = ["env", f"GOFISH_CACHE={checkout / '.venv/cache'}", str(checkout / ".venv/bin/gofish")]
    return found
