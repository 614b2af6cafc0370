"""When a trouble is shown, said, and taken down."""

from types import SimpleNamespace

import pytest

from companion.runtime import screen_feed
from companion.runtime.screen_feed import ScreenFeed

FULL = "Cannot save; free some space."


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(screen_feed, "time", clock)
    return clock


@pytest.fixture
def feed():
    return ScreenFeed(lambda note: None, transcripts=False)


@pytest.mark.parametrize(
    ("topic", "said"), [("disk", ["Cannot save."]), ("night", ["Cannot save."]), ("saved-game", [])]
)
def test_a_trouble_is_announced_once_while_it_lasts_and_again_when_it_returns(topic, said):
    feed = ScreenFeed((shown := []).append, transcripts=False)
    for times in (1, 2):
        feed.complain(topic, FULL)
        feed.complain(topic, FULL)
        assert (feed.view.notices, feed.take_unsaid(), len(shown)) == ((FULL,), said, times)
        feed.complain(topic, None)
        assert (feed.view.notices, feed.take_unsaid()) == ((), [])


def test_a_microphone_that_comes_and_goes_all_evening_is_mentioned_ever_more_seldom(feed, clock):
    for clock.now in range(0, 3 * 3600, 5):
        feed.complain("input", "It has stopped.")
        assert feed.view.notices
        feed.complain("input", None)
    assert feed.take_unsaid() == ["It has stopped.", screen_feed.BACK] * 10


def test_a_trouble_that_was_passed_over_is_said_if_it_stays(feed, clock):
    for _ in range(screen_feed.UNDELAYED_TIMES):
        feed.complain("disk", FULL)
        feed.complain("disk", None)
    feed.take_unsaid()
    for clock.now, said in [(1, []), (screen_feed.FIRST_DELAY, ["Cannot save."]), (9999, [])]:
        feed.complain("disk", FULL)
        assert feed.take_unsaid() == said
