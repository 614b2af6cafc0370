"""What commands print: notes as they come, and the summary."""

from argparse import Namespace

import msgspec

from companion.referee.referee import Referee
from companion.runtime.screen_feed import ScreenFeed
from companion.screens.printer import harmless, print_json, print_note


def printing_feed(options: Namespace) -> ScreenFeed:
    return ScreenFeed(lambda note: print_note(note.type, note.text, options.json), options.transcripts)


def print_summary(referee: Referee, as_json: bool) -> None:
    result, view = referee.result, referee.view
    if as_json:
        players = msgspec.to_builtins(result.players)
        print_json({"type": "summary", "over": result.over, "winners": result.winners, "players": players})
        return
    for player, shown in zip(result.players, view.players, strict=False):
        tallies = [(player.sets, view.set_word), (shown.sips, view.sip_word)]
        counts = [f"{count} {word}{'s' * (count != 1)}" for count, word in tallies if word and count is not None]
        print(harmless(f"{player.name}{': ' * bool(counts)}{', '.join(counts)}{' (winner)' * shown.winner}"))
