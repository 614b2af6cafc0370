"""Fills in the lines of config/lines.toml."""

from collections import Counter
from functools import cache

from companion.config_files import read_config
from companion.vocabulary import capitalised


@cache
def _wordings() -> dict[str, list[str]]:
    table = read_config("lines.toml", dict[str, str | list[str]])
    return {key: [value] if isinstance(value, str) else value for key, value in table.items()}


def fragment(key: str, /, **values: object) -> str:
    """Returns the first wording of a line exactly as it is written, without a capital."""
    return _wordings()[key][0].format(**values)


class Lines:
    """Makes whole lines. It takes the wordings of each line in turn, so that the referee does not repeat itself."""

    def __init__(self) -> None:
        self.used: Counter[str] = Counter()

    def __call__(self, key: str, /, **values: object) -> str:
        wordings = _wordings()[key]
        line = wordings[self.used[key] % len(wordings)].format(**values)
        self.used[key] += 1
        # A name keeps the case that its owner gave it.
        return line if line.startswith(str(values.get("name", "\0"))) else capitalised(line)
