"""A table as a CSV file that a spreadsheet opens properly."""

import csv
import io
from collections.abc import Iterable
from datetime import datetime

from companion.screens.printer import harmless

Cell = str | int | datetime | None


def as_csv(rows: Iterable[Iterable[Cell]]) -> bytes:
    file = io.StringIO()
    csv.writer(file).writerows(map(_written, row) for row in rows)
    return file.getvalue().encode("utf-8-sig")  # Without a byte-order mark, Excel garbles accents.


def _written(cell: Cell) -> str | int | None:
    if isinstance(cell, datetime):
        return f"{cell.astimezone():%Y-%m-%d %H:%M}"
    if not (cell and isinstance(cell, str)):
        return cell
    # In some locales a semicolon separates cells, so the text after one would start a new cell.
    text = harmless(cell).replace(";", ",")
    plain = text[0].isalpha() and not any(map(str.isdigit, text)) and text.upper() not in ("TRUE", "FALSE")
    return text if plain else f"'{text}"  # The apostrophe stops "=Leo" from becoming a formula and "May 5" a date.
