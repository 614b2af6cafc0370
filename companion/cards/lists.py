"""Reads a list of cards as people write one: typed with commas, or pasted from a document or a spreadsheet."""

import re
import unicodedata
from collections.abc import Iterator

from companion.cards.english import word_list
from companion.errors import Problem
from companion.game.deck import Kind

LONGEST, MOST_WORDS = 30, 5  # A card's name has at most this many characters, and this many words.
_WORD = r"[^\W_]+"
_NAME = re.compile(rf"{_WORD}(?:(?:[ '-]|\. | & ){_WORD}){{0,{MOST_WORDS - 1}}}")
# A separator inside brackets parts a card's other names, and not two cards.
_SEPARATOR = re.compile(
    r"(?:[,;\t|/\u2022\u00b7\u25aa\u25cf\u25e6\u3001]| {2,}| [-\u2013\u2014] | vs?\.? )(?![^()]*\))"
)
_MARKER = re.compile(r"(?:^|(?<=\s))(?:\(?\d{1,2}[.)](?!\d)|^\(?[a-z][.)](?=\s+\w\S)|^[-*+>\u2013\u2014](?=\s)|^o\t)")
_AROUND = " \"'\u201c\u201d\u2018[].!?*_"


def cards_in(text: str) -> list[Kind]:
    """A card's other names follow it in brackets, as in "rabbit (bunny)". Raises a problem for an unusable name."""
    lines = _without_a_title([line for line in map(_visible, text.splitlines()) if line])
    if len(lines) > 2 and all(re.match(rf"{at}\s+\D", line) for at, line in enumerate(lines, start=1)):
        lines = [line.split(maxsplit=1)[1] for line in lines]  # The first column only numbers the rows.
    rows = [cells for line in lines if (cells := list(_cells(line)))]
    if all(len(row) == 1 for row in rows) and _are_single_words([row[0].split() for row in rows]):
        rows = [row[0].split() for row in rows]
    return [kind_named(cell) for row in rows for cell in row]


def _visible(line: str) -> str:
    line = unicodedata.normalize("NFKC", line).replace("\u2019", "'")
    return "".join(c for c in line if c in "\t " or unicodedata.category(c)[0] not in "CZ").strip()


def _without_a_title(lines: list[str]) -> list[str]:
    """A colon follows a title, as in "Week 3: cat, dog". If every line is like "cat: gato", it follows a card."""
    if len(lines) > 2 and all(re.fullmatch(r"[^:]+: *[^:,;\t]+", line) for line in lines):
        return [re.sub(r": *(.*)", r" (\1)", line) for line in lines]
    lines = [line for line in (re.sub(r"^[^,;\t]*:(?!\d)", "", line).strip() for line in lines) if line]
    if len(lines) > 2 and not _MARKER.match(lines[0]) and all(map(_MARKER.match, lines[1:])):
        return lines[1:]
    if len(lines) > 2 and (words := lines[0].split()):
        stands_out = lines[0][0].isupper() and not lines[1][0].isupper()
        is_plural = words[-1].endswith("s")
        if words[-1].lower() in word_list("headings") and (stands_out or is_plural) and "," not in lines[0]:
            return lines[1:]
    return lines


def _are_single_words(lines: list[list[str]]) -> bool:
    """Tells whether spaces alone part the cards, or each line is one card, such as "ride a bike"."""
    lengths = set(map(len, lines))
    if len(lines) < 4 or min(lengths) > MOST_WORDS:
        return max(lengths, default=0) > 3
    is_a_grid = min(map(len, lines[:-1])) == max(lengths) > 2
    return is_a_grid and not all(word_list("little_words").intersection(line) for line in lines)


def _cells(line: str) -> Iterator[str]:
    *cells, last = _SEPARATOR.split(_MARKER.sub("\t", line))
    # A sentence ends its list with "and", which is otherwise a card or a part of one.
    ending = re.split(r"(?:^| )and (?=\S)", last.strip(), maxsplit=1) if any(cells) and ", " in line else [last]
    return filter(None, (cell.strip(_AROUND) for cell in [*cells, *ending]))


def kind_named(text: str) -> Kind:
    without_emoji = "".join(c for c in text if unicodedata.category(c) != "So" and c != "\ufe0f")
    name, _, others = without_emoji.replace("\u2019", "'").partition("(")
    names = [" ".join(each.strip(_AROUND).split()) for each in [name, *re.split("[,;/]", others.rstrip(") "))]]
    for each in [names[0], *filter(None, names)]:
        if len(each) > LONGEST or not _NAME.fullmatch(each):
            raise Problem(
                f'A card cannot be called "{(each or text)[:LONGEST]}". Write it as it is said, in a few words, '
                "and put a comma or a new line between cards."
            )
    return Kind(names[0], tuple(filter(None, names[1:])))


def written(kind: Kind) -> str:
    return f"{kind.name} ({', '.join(kind.called)})" if kind.called else kind.name
