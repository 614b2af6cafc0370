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
    lines = [line for line in map(_plain, text.splitlines()) if line]
    rows = [cells for line in lines if (cells := list(_cells(line)))]
    if len(rows) > 2 and word_list("headings").issuperset(cell.lower() for cell in rows[0]):
        del rows[0]
    if len(rows) > 2 and all(row[0] == str(at) and row[1:] for at, row in enumerate(rows, start=1)):
        rows = [row[1:] for row in rows]  # A spreadsheet's first column only numbers its rows.
    if all(len(row) == 1 for row in rows) and (len(rows) < 4 or all(row[0].count(" ") >= MOST_WORDS for row in rows)):
        rows = [row[0].split() for row in rows] if any(row[0].count(" ") > 2 for row in rows) else rows
    return [kind_named(cell) for row in rows for cell in row]


def _plain(line: str) -> str:
    """Drops what cannot be seen, and a title such as "Week 3:"."""
    line = unicodedata.normalize("NFKC", line).replace("\u2019", "'")
    seen = "".join(c for c in line if c == "\t" or unicodedata.category(c)[0] not in "CZ" or c == " ")
    return re.sub(r"^[^,;\t]*:(?!\d)", "", seen).strip()


def _cells(line: str) -> Iterator[str]:
    *cells, last = _SEPARATOR.split(_MARKER.sub("\t", line))
    # A sentence ends its list with "and", which is otherwise a card or a part of one.
    ending = re.split(r"(?:^| )and (?=\S)", last.strip(), maxsplit=1) if any(cells) and ", " in line else [last]
    return filter(None, (cell.strip(_AROUND) for cell in [*cells, *ending]))


def kind_named(text: str) -> Kind:
    name, _, others = text.replace("\u2019", "'").partition("(")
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
