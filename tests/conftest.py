import io
import json
import signal
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from companion.cli import main

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("soak", settings.get_profile("seeded"), max_examples=5000)
settings.load_profile("seeded")

SOAK_FACTOR = 50  # The soak profile runs this many times as many examples.
REPEAT_TIMEOUT = 20  # seconds
TIME_LIMIT = pytest.StashKey()


@pytest.hookimpl(wrapper=True)
def pytest_xdist_auto_num_workers(config):
    """Adds one worker to the count of cores, because the tests of live sound and of the page mostly wait.

    A single file, or a run with -s, gets no workers, so that it starts sooner and its output can be seen.
    """
    cores = yield
    files = {argument.partition("::")[0] for argument in config.args}
    one_file = len(files) == 1 and Path(*files).is_file()
    return 0 if one_file or config.getoption("capture") == "no" else cores + 1


def pytest_collection_modifyitems(config, items):
    if config.getoption("hypothesis_profile") == "soak" and config.getoption("timeout") is None:
        for item in items:
            item.add_marker(pytest.mark.timeout(SOAK_FACTOR * float(config.getini("timeout"))))


@pytest.hookimpl(wrapper=True)
def pytest_timeout_set_timer(item, settings):
    """Repeats the alarm, because a test that is interrupted can hang again, for example in waiting for its child."""
    started = yield
    item.stash[TIME_LIMIT] = settings
    if settings.method == "signal":
        signal.setitimer(signal.ITIMER_REAL, settings.timeout, min(settings.timeout, REPEAT_TIMEOUT))
    return started


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_teardown(item):
    """Restarts the timer, which pytest-timeout stops when a test fails, so that a fixture's teardown cannot hang."""
    if limit := item.stash.get(TIME_LIMIT, None):
        item.config.hook.pytest_timeout_cancel_timer(item=item)
        item.config.hook.pytest_timeout_set_timer(item=item, settings=limit)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("GOFISH_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def gofish(capsys, monkeypatch):
    """Runs the command line in this process."""

    class Run:
        def __init__(self, *arguments, typed=b""):
            typed = typed if isinstance(typed, bytes) else "".join(f"{line}\n" for line in typed).encode()
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed)))
            capsys.readouterr()
            self.status = main([str(argument) for argument in arguments])
            self.out, self.err = capsys.readouterr()

        @property
        def json(self):
            return [json.loads(line) for line in self.out.splitlines()]

    return Run


@pytest.fixture(scope="session")
def whisper():
    """The real model, fetched on first use like a user's."""
    from companion.engines.choosing import open_engine
    from companion.engines.models import ModelStore

    return open_engine(ModelStore().get("whisper-base"))


@pytest.fixture(scope="session")
def speakers():
    from simulation.speech import Speakers

    return Speakers()


@pytest.fixture(params=["as written", "bare"])
def both_ways(request, monkeypatch):
    """Runs a dialogue again as Vosk would write it, with no capitals or punctuation."""
    from simulation import table

    if request.param == "bare":
        monkeypatch.setattr(table.Table, "transcribe", staticmethod(table.bare))
