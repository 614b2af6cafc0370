"""Fills in the lines of config/lines.toml."""

import tomllib
from collections import Counter
from functools import cache

from companion.paths import CONFIG
from companion.vocabulary import capitalised


@cache
def _wordings() -> dict[str, list[str]]:
    table = tomllib.loads((CONFIG / "lines.toml").read_text(encoding="utf-8"))
    return {key: [value] if isinstance(value, str) else value for key, value in table.items()}


class Lines:
    """Remembers what it has said, to vary it."""

    def __init__(self) -> None:
        self.used: Counter[str] = Counter()

    def fragment(self, key: str, /, **values: object) -> str:
        wordings = _wordings()[key]
        self.used[key] += 1
        return wordings[(self.used[key] - 1) % len(wordings)].format(**values)

    def __call__(self, key: str, /, **values: object) -> str:
        line = self.fragment(key, **values)
        # A name keeps the case that its owner gave it.
        return line if line.startswith(str(values.get("name", "\0"))) else capitalised(line)
