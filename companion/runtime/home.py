"""Gives the referee a host that keeps everything in gofish's home folder."""

from functools import partial

from companion import paths
from companion.options.rulebook import Rulebook
from companion.options.settings import Settings
from companion.referee.host import Host, Playback
from companion.runtime.screen_feed import ScreenFeed
from companion.store.games import Archive
from companion.store.night import Night
from companion.store.settings import keep_deck, recall, remember_pronounced


def host_at_home(rulebook: Rulebook, settings: Settings, playback: Playback, feed: ScreenFeed) -> Host:
    home = paths.home()
    return Host(
        Night(home, feed.complain),
        rulebook,
        settings,
        playback,
        report=feed.report,
        archive=Archive(home / "games", feed.complain),
        complain=feed.complain,
        pronounced=recall(home).pronounced,
        keep_pronounced=partial(remember_pronounced, home),
        keep_deck=partial(keep_deck, home),
    )
