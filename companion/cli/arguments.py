"""The command line."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from companion import __version__
from companion.engines.registry import ENGINES

ABOUT = "Listens to a real game of Go Fish, keeps the score, and says whose turn it is."
EPILOG = 'With no command, gofish plays. "gofish play --help" lists its options.'


def _text(text: str) -> str:
    """Recovers text that was typed as UTF-8 under an ASCII locale."""
    return text.encode(errors="surrogateescape").decode(errors="replace")


def _names(text: str) -> list[str]:
    return [name.strip() for name in _text(text).split(",") if name.strip()]


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="gofish", description=ABOUT, epilog=EPILOG, allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"gofish {__version__}")
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")

    def command(name: str, about: str, *groups: str) -> ArgumentParser:
        sub = commands.add_parser(name, help=about, description=f"{about[0].upper()}{about[1:]}.", allow_abbrev=False)
        _shared(sub, groups)
        return sub

    play = command("play", "referee a game", "players", "house", "cards", "engine", "mic", "voice", "mute", "json")
    play.add_argument("--rules", metavar="NAME", help="family, drinking, get-drunk, fish-pond, or your own preset")
    play.add_argument("--not-drinking", type=_names, default=[], metavar="A,B", help="players never told to drink")
    play.add_argument("--save-deck", type=_text, metavar="NAME", help="keep the deck, for --cards NAME")
    play.add_argument("--input", metavar="SOURCE", help="a text or audio file, or - for standard input")
    play.add_argument("--states", action="store_true", help="with --json, print the table after each utterance")
    play.add_argument("--no-mic", action="store_true", help="play by typing and touch alone")
    play.add_argument("--page", action="store_true", help="open the table page on this computer")
    play.add_argument("--no-page", action="store_true", help="do not offer the page, even on a desktop")
    play.add_argument("--share", action="store_true", help="serve it to the home network, behind a secret link")
    play.add_argument("--port", type=int, metavar="N", help="for the page (default: 8765, or any that is free)")

    command("demo", "play a short bundled game through the recogniser", "engine", "voice", "mute", "json")

    hear = command(
        "hear", "show what the referee makes of audio files, or of typed lines", "players", "cards", "engine", "json"
    )
    hear.add_argument("files", nargs="*", metavar="FILE", help="audio; with none, lines of standard input")
    hear.add_argument("--after", action="append", default=[], metavar="LINE", help="what has been said before")

    rules = command("rules", "explain a game, or list them", "house", "cards")
    rules.add_argument("name", nargs="?", metavar="NAME", help="a preset or a house rule")

    history = command("history", "show past games, wins and tonight's tally", "json")
    history.add_argument(
        "--csv", nargs="?", const="-", metavar="FILE", help="print every game for a spreadsheet, or write it to a file"
    )

    command("devices", "list microphones and speakers", "json")
    command("doctor", "check the microphone, speaker, voice and model", "engine", "mic", "voice")

    models = command("models", "list, fetch, verify or remove models", "json")
    models.add_argument("action", nargs="?", default="list", choices=["list", "fetch", "verify", "remove"])
    models.add_argument("names", nargs="*", metavar="NAME")
    return parser


def _shared(parser: ArgumentParser, groups: Sequence[str]) -> None:
    add = parser.add_argument
    if "players" in groups:
        add("--players", type=_names, metavar="A,B,C", help="in seating order, beginning with whoever starts")
    if "house" in groups:
        add("--with", dest="house", action="extend", type=_names, metavar="RULE", help="a house rule; repeatable")
    if "cards" in groups:
        add("--cards", type=_text, metavar="A,B,...", help="your own cards, or a deck such as pictures or animals")
        add("--each", type=int, metavar="N", help="how many the deck has of each card: 2 or 4")
        add("--deck-size", type=int, metavar="N", help="how many cards are in a box that is not listed")
        add("--question", type=_text, metavar="TEXT", help='your own way to ask, such as "Do you like ...?"')
    if "engine" in groups:
        add("--engine", choices=["auto", *ENGINES], help="the recogniser (default: auto)")
        add("--model", metavar="NAME", help="tiny, base, small, vosk-small, or a model's folder or zip")
    if "mic" in groups:
        add("--mic", metavar="NAME", help='part of its name, remembered; "default" forgets')
    if "voice" in groups:
        add("--speaker", metavar="NAME", help='part of its name, remembered; "default" forgets')
        add("--voice", metavar="NAME", help="part of a system voice's name, or a Piper voice such as piper-cori")
    if "mute" in groups:
        add("--mute", action="store_true", help="show the referee's lines without speaking them")
        add("--transcripts", action="store_true", help="show the recogniser's raw words")
    if "json" in groups:
        add("--json", action="store_true", help="print only JSON, an object a line")


def parse(arguments: Sequence[str]) -> Namespace:
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help", "--version")):
        arguments = ["play", *arguments]
    return _parser().parse_args(arguments)
