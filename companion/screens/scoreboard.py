"""The terminal scoreboard."""

import unicodedata

from rich.align import Align
from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from companion.referee.view import PlayerView, View
from companion.screens.printer import harmless

COLOURS = [
    "dark_orange",
    "deep_sky_blue1",
    "green3",
    "orchid1",
    "gold1",
    "red1",
    "turquoise2",
    "medium_purple1",
    "tan",
    "grey74",
]
METER = 20  # The microphone's level meter is this many columns wide.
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


def scoreboard(view: View, typing: str, columns: int, rows: int, footer: RenderableType, code: str) -> RenderableType:
    """Lay out the scoreboard. A QR code goes beside it, because the code is nearly as tall as a terminal."""
    code_columns = len(code.partition("\n")[0])
    title = " + ".join([view.title, *view.house])
    roomy = rows >= 18 + len(view.players) + len(view.notices)
    parts = [
        _line(title, "dim"),
        _headline(view, columns - code_columns if roomy else 0),
        Text(),
        Align.center(_players(view)),
        _line(_pond(view), "cyan"),
        Text(),
        _line(view.last_move, "bold"),
        _line(f"\u201c{view.said}\u201d" if view.said else "", "italic"),
        *([_line(f"heard: {view.transcript}", "dim")] if view.transcript else []),
        *(_line(notice, "yellow") for notice in view.notices),
        Text(),
        Text.assemble(_meter(view.level), ("  > ", "dim"), harmless(typing), ("\u2581", "dim")),
    ]
    if not code:
        return Group(*parts, footer)
    beside = Table.grid(Column(ratio=1), Column(width=code_columns, no_wrap=True), expand=True)
    beside.add_row(Group(*parts), Text(code, "bright_white on black"))
    return Group(beside, footer)


def _line(text: str, style: str) -> Text:
    return Text(harmless(text), style, justify="center")


def _headline(view: View, columns: int) -> RenderableType:
    words, caption = harmless(view.headline), view.caption
    style = f"bold {COLOURS[view.featured[0]] if view.featured else 'cyan'}"
    if letters := big(words, columns):
        return Group(Text(), Align.center(Text(letters, style)), _line(caption, style))
    return _line(f"{words} {caption}".upper(), style)


def _players(view: View) -> Table:
    table = Table(box=None, header_style="dim", padding=(0, 1))
    table.add_column(width=1)
    table.add_column()
    if view.set_size:
        table.add_column(view.set_noun.many, justify="right", style="bold")
        table.add_column(max_width=44)
    if view.counts_sips:
        table.add_column(view.sip_noun.many, justify="right", style="bold")
    for seat, player in enumerate(view.players):
        marker = "\u2605" if player.winner else "\u25b6" if seat == view.turn else "?" if seat == view.asked else ""
        status = "" if player.status == "playing" else f" ({player.status})"
        cells = [Text(marker), Text(harmless(player.name) + status)]
        if view.set_size:
            cells += [Text(str(len(player.sets))), _cards(player)]
        if view.counts_sips:
            finished = f" +{player.finished_drinks} finished" if player.finished_drinks else ""
            cells.append(Text("-" if player.sips is None else f"{player.sips}{finished}"))
        table.add_row(*cells, style=COLOURS[seat])
    return table


def _cards(player: PlayerView) -> Text:
    return Text(" ").join(
        Text(f"({rank or ''}?)", "dim")
        if place in player.guesses
        else Text(f"\u00a0{rank or '?'}\u00a0", "black on white")
        for place, rank in enumerate(player.sets)
    )


def _pond(view: View) -> str:
    parts = []
    if view.pond:
        fewest, most = view.pond
        parts.append(f"pond: {'empty' if not most else most if fewest == most else f'{fewest} to {most}'}")
    if view.unassigned_sips:
        parts.append(f"unclaimed {view.sip_noun.many}: {view.unassigned_sips}")
    return "    ".join(parts)


def _meter(level: float | None) -> Text:
    if level is None:
        return Text("no microphone", "dim")
    lit = round(max(0.0, level) * METER)
    return Text.assemble(("mic ", "dim"), ("\u2588" * lit, "green"), ("\u2591" * (METER - lit), "dim"))


def big(text: str, columns: int) -> str | None:
    """Draw the text in big letters, or return None if the font lacks a letter or the text would not fit."""
    letters = [c for c in unicodedata.normalize("NFKD", text.upper()) if not unicodedata.combining(c)]
    if not set(letters) <= set(_GLYPHS):
        return None
    rows = ["0".join(f"{_GLYPHS[c][row]:0{_GLYPHS[c][0]}b}" for c in letters) for row in range(1, 6)]
    if not (scale := min(2, columns // max(1, len(rows[0])))):
        return None
    return "\n".join(row.replace("0", " " * scale).replace("1", "\u2588" * scale) for row in rows)
