"""Lists the words that are too ordinary to be taken for names: python -m training.ordinary_words

Whisper's tokenizer numbers its words by how often they are written. A word is ordinary if the pronouncing dictionary
has it and it is written more often without a capital than with one.
"""

import textwrap

from companion.engines.models import ModelStore
from companion.engines.weights import VOCABULARY
from companion.parsing.dictionary import pronunciation
from companion.paths import CONFIG

SPACE = "\u0120"  # The tokenizer writes the space before a word as this character.
HEADER = "# Made by: python -m training.ordinary_words\n"


def main() -> None:
    tokens = (ModelStore().get("whisper-base").folder / VOCABULARY).read_text(encoding="utf-8").split(" ")
    words = {token[1:]: number for number, token in enumerate(tokens) if token.startswith(SPACE)}
    ordinary = [
        word
        for word, number in sorted(words.items())
        if word.isalpha() and word.islower() and pronunciation(word) and number < words.get(word.title(), len(tokens))
    ]
    (CONFIG / "ordinary-words.txt").write_text(HEADER + textwrap.fill(" ".join(ordinary), 120) + "\n", "utf-8")


if __name__ == "__main__":
    main()
