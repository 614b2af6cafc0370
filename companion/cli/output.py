"""What commands print: notes as they come, and the summary."""

from argparse import Namespace

from companion.referee.referee import Referee
from companion.referee.view import QuestionView
from companion.runtime.loops import Watcher, unwatched
from companion.runtime.screen_feed import ScreenFeed
from companion.screens import json_lines
from companion.screens.printer import harmless, print_json, print_note


def printing_feed(options: Namespace) -> ScreenFeed:
    return ScreenFeed(lambda note: print_note(note.type, note.text, options.json), options.transcripts)


def print_summary(referee: Referee, as_json: bool) -> None:
    view = referee.view
    if as_json:
        print_json(json_lines.summary(view))
        return
    for player in view.players if view.phase != "setup" else ():
        counts = [view.set_noun.counted(len(player.sets))] if view.set_size else []
        counts += [] if player.sips is None else [view.sip_noun.counted(player.sips)]
        counts += [f"{view.set_noun.counted(len(player.guesses))} guessed"] if player.guesses else []
        print(harmless(f"{player.name}{': ' * bool(counts)}{', '.join(counts)}{' (winner)' * player.winner}"))


def state_printer(options: Namespace, referee: Referee) -> Watcher:
    """Prints the lines of --states. A question is printed once, in the first state after it was asked."""
    printed: QuestionView | None = None

    def print_state(at: float, speaker: str | None) -> None:
        nonlocal printed
        view = referee.view
        print_json(json_lines.state(view, at, speaker, None if view.question == printed else view.question))
        printed = view.question

    return print_state if options.states else unwatched
