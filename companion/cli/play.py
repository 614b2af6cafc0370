"""The `gofish play` command, which referees a game: live, or from a file."""

import mimetypes
import signal
import sys
from argparse import Namespace
from collections import deque
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import filetype  # type: ignore[import-untyped]

from companion import paths
from companion.cli import output, wiring
from companion.errors import Problem
from companion.game.deck import Deck
from companion.options.keys import nearest, slug
from companion.options.rulebook import Rulebook
from companion.options.settings import Settings
from companion.parsing.names import people_called, tidy
from companion.referee.drinkers import every_name
from companion.referee.host import Playback
from companion.referee.plan import Plan
from companion.referee.referee import Referee
from companion.runtime.home import host_at_home
from companion.runtime.loops import Watcher, play_lines, play_recording
from companion.runtime.screen_feed import ScreenFeed
from companion.store.atomic import tighten_home
from companion.store.settings import keep_deck, load_rulebook
from companion.store.text import lines_of, read_lines, read_text


def run(options: Namespace) -> int:
    tighten_home()
    settings, rulebook = wiring.settings_for(options), load_rulebook(paths.home())
    plan, feed = _plan(options, settings, rulebook), output.printing_feed(options)
    if options.input and (options.page or options.share):
        raise Problem("The page shows a live game, not a file. Leave out --input; add --no-mic to type.")
    if options.no_page and (options.page or options.share):
        raise Problem("--no-page contradicts --page and --share. Leave one out.")
    if options.states and not options.json:
        raise Problem("--states prints JSON. Add --json.")
    if options.mic or options.speaker:
        wiring.remember_devices(options, settings)

    if options.save_deck is not None:
        plan = replace(plan, deck=_saved(plan.deck_in_use(rulebook), options.save_deck.strip(), rulebook))

    def seat(playback: Playback) -> Referee:
        referee = Referee(host_at_home(rulebook, settings, playback, feed), options.not_drinking)
        stack.callback(referee.close)
        if options.players and options.rules:
            referee.start(plan)
        else:
            referee.welcome(
                plan,
                names_given=bool(options.players),
                rules_given=bool(options.rules or options.house or plan.deck),
            )
        return referee

    with ExitStack() as stack:
        _stop_gently_on_signals(stack)
        if options.input is None:
            from companion.cli.live import play

            referee = play(stack, options, settings, feed, seat)
        else:
            referee = seat(_playback(stack, options, settings, feed))
            with suppress(KeyboardInterrupt):
                _play_input(referee, options.input, settings, output.state_printer(options, referee))
    output.print_summary(referee, options.json)
    return 0


def _stop_gently_on_signals(stack: ExitStack) -> None:
    """A closed terminal or a shutdown ends the evening as Ctrl-C does, with a summary."""
    for number in signal.Signals:
        if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) != signal.SIG_IGN:
            stack.callback(signal.signal, number, signal.signal(number, signal.default_int_handler))


def _plan(options: Namespace, settings: Settings, rulebook: Rulebook) -> Plan:
    """Returns the game that the flags and settings ask for, having checked it before anything is opened."""
    if options.players is not None and len(options.players) < 2:
        raise Problem("A game needs at least two players. Separate their names with commas: --players Maya,Leo")
    if not options.rules and not rulebook.has(settings.rules):
        cure = nearest(settings.rules, rulebook.presets)
        raise Problem(f'{paths.home() / "settings.toml"}: "rules" cannot be "{settings.rules}". {cure}')
    for name in settings.house_rules:
        if slug(name) not in rulebook.house_rules:
            cure = nearest(name, rulebook.house_rules)
            raise Problem(f'{paths.home() / "settings.toml"}: "house-rules" cannot have "{name}". {cure}')
    usual_house = settings.house_rules if slug(options.rules or settings.rules) == slug(settings.rules) else ()
    plan = Plan(
        names=tuple(map(tidy, options.players or settings.players)),
        preset=rulebook.preset(options.rules or settings.rules).rules.name,
        house=tuple(map(slug, options.house or usual_house)),
        second_names=settings.aliases,
        deck=wiring.deck_for(options, rulebook, options.rules or settings.rules),
    )
    for name in options.not_drinking if plan.names else ():
        if not people_called(name, every_name(plan.names, plan.second_names)):
            raise Problem(f'--not-drinking names "{name}", who is not playing. {nearest(name, plan.names)}')
    plan.rules(rulebook)
    return plan


def _saved(deck: Deck, title: str, rulebook: Rulebook) -> Deck:
    if rulebook.decks.replaces(title, deck):
        folder = paths.home() / "decks"
        raise Problem(f'Another deck is called "{title}". Choose another name, or delete its file from {folder}.')
    return rulebook.decks.save(title, deck, partial(keep_deck, paths.home()))


def _playback(stack: ExitStack, options: Namespace, settings: Settings, feed: ScreenFeed) -> Playback:
    if options.mute:
        return Playback()
    room = wiring.open_speaker(stack, settings, feed)
    return wiring.open_playback(stack, settings, room, feed) if room.speaker else Playback()


def _play_input(referee: Referee, source: str, settings: Settings, watch: Watcher) -> None:
    path = Path(source)
    if source == "-":
        play_lines(referee, read_lines(sys.stdin.buffer), watch)
    elif not _is_audio(path):
        play_lines(referee, lines_of(read_text(path)), watch)
    else:
        from companion.audio.files import read_blocks
        from companion.audio.utterances import cut
        from companion.runtime.recogniser import open_recogniser
        from companion.understanding.interpreter import Interpreter

        next(read_blocks(path))  # A bad file is refused before a model is fetched for it.
        deque(
            play_recording(referee, Interpreter(open_recogniser(settings)), cut(read_blocks(path)), watch=watch),
            maxlen=0,
        )


def _is_audio(path: Path) -> bool:
    """Whether its name or its contents say so. A pipe is not looked into, since it can be read only once."""
    kinds = [mimetypes.guess_type(path)[0]]
    with suppress(OSError):
        if path.is_file():
            kinds.append(filetype.guess_mime(path))
    return any(kind.startswith(("audio/", "video/")) for kind in kinds if kind)
