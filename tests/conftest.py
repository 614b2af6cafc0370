import io
import json
import sys

import pytest
from hypothesis import HealthCheck, settings

from companion.cli import main

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("soak", settings.get_profile("seeded"), max_examples=5000)
settings.load_profile("seeded")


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
