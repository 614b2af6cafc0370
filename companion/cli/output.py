"""What commands print: notes as they come, and the summary."""

from argparse import Namespace

from companion.referee.questions import Question
from companion.referee.referee import Referee
from companion.runtime.loops import Watcher, unwatched
from companion.runtime.screen_feed import ScreenFeed
from companion.screens import json_lines
from companion.screens.printer import harmless, print_json, print_note
from companion.understanding.meaning import Understood


def printing_feed(options: Namespace) -> ScreenFeed:
    return ScreenFeed(lambda note: print_note(note.type, note.text, options.json), options.transcripts)


def print_summary(referee: Referee, as_json: bool) -> None:
    view = referee.view
    if as_json:
        return print_json(json_lines.summary(view))
    for player in view.players if view.phase != "setup" else ():
        tallies = [(len(player.sets), view.set_word), (player.sips, view.sip_word)]
        counts = [f"{count} {word}{'s' * (count != 1)}" for count, word in tallies if word and count is not None]
        counts += [f"{len(player.guesses)} {view.set_word}{'s' * (len(player.guesses) > 1)} guessed"] * bool(
            player.guesses
        )
        print(harmless(f"{player.name}{': ' * bool(counts)}{', '.join(counts)}{' (winner)' * player.winner}"))
    return None


def state_printer(options: Namespace, referee: Referee) -> Watcher:
    """For --states. A question is printed once, in the first state after it was asked."""
    printed: Question | None = None

    def print_state(at: float, understood: Understood | None) -> None:
        nonlocal printed
        view, asked = referee.view, referee.session.questions.spoken
        speaker = referee.session.speaker if understood else None
        print_json(json_lines.state(view, at, speaker, None if asked is printed else view.question))
        printed = asked

    return print_state if options.states else unwatched
