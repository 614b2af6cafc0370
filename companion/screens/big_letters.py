"""Letters five rows high, to be read from across a table."""

import unicodedata

# A glyph is its width followed by its five rows. Each row is a number whose bits are the dots, from left to right.
_GLYPHS = {
    "A": (4, 6, 9, 15, 9, 9), "B": (4, 14, 9, 14, 9, 14), "C": (4, 7, 8, 8, 8, 7), "D": (4, 14, 9, 9, 9, 14),
    "E": (4, 15, 8, 14, 8, 15), "F": (4, 15, 8, 14, 8, 8), "G": (4, 7, 8, 11, 9, 7), "H": (4, 9, 9, 15, 9, 9),
    "I": (3, 7, 2, 2, 2, 7), "J": (4, 1, 1, 1, 9, 6), "K": (4, 9, 10, 12, 10, 9), "L": (4, 8, 8, 8, 8, 15),
    "M": (5, 17, 27, 21, 17, 17), "N": (5, 17, 25, 21, 19, 17), "O": (4, 6, 9, 9, 9, 6), "P": (4, 14, 9, 14, 8, 8),
    "Q": (4, 6, 9, 9, 10, 5), "R": (4, 14, 9, 14, 10, 9), "S": (4, 7, 8, 6, 1, 14), "T": (5, 31, 4, 4, 4, 4),
    "U": (4, 9, 9, 9, 9, 6), "V": (5, 17, 17, 17, 10, 4), "W": (5, 17, 17, 21, 27, 17), "X": (5, 17, 10, 4, 10, 17),
    "Y": (5, 17, 10, 4, 4, 4), "Z": (4, 15, 1, 6, 8, 15), " ": (2, 0, 0, 0, 0, 0), "-": (3, 0, 0, 7, 0, 0),
    "'": (1, 1, 1, 0, 0, 0),
}  # fmt: skip


def big(text: str, columns: int) -> str | None:
    """Draw the text in big letters, or return None if the font lacks a letter or the text would not fit."""
    letters = [c for c in unicodedata.normalize("NFKD", text.upper()) if not unicodedata.combining(c)]
    if not set(letters) <= set(_GLYPHS):
        return None
    rows = ["0".join(f"{_GLYPHS[c][row]:0{_GLYPHS[c][0]}b}" for c in letters) for row in range(1, 6)]
    if not (scale := min(2, columns // max(1, len(rows[0])))):
        return None
    return "\n".join(row.replace("0", " " * scale).replace("1", "\u2588" * scale) for row in rows)
