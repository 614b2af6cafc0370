import shutil
from contextlib import ExitStack

import pytest
from filelock import FileLock
from playwright.sync_api import sync_playwright

from simulation import phone, sound_card
from website.build import RELEASE, build


@pytest.fixture(scope="session")
def site(tmp_path_factory, worker_id):
    """The real site, which is built once for all the workers."""
    if not shutil.which("npm"):
        pytest.skip("Node.js is not installed")
    shared = tmp_path_factory.getbasetemp() if worker_id == "master" else tmp_path_factory.getbasetemp().parent
    with FileLock(shared / "site.lock"):
        if not (shared / "site" / RELEASE).exists():
            build(shared / "site")
    return shared / "site"


@pytest.fixture
def host(site):
    with phone.WebHost(site) as host:
        yield host


@pytest.fixture
def card():
    if not (sound_card.AVAILABLE and shutil.which("speech-dispatcher")):
        pytest.skip("PulseAudio or Speech Dispatcher is not installed")
    with sound_card.SoundCard() as card:
        card.hiss()
        yield card


@pytest.fixture
def sound(card):
    with phone.speech_dispatcher(card) as environment:
        yield environment


@pytest.fixture
def chromium(tmp_path, host):
    """Opens the browser. The test fails if any script has an error, or anything is asked of another origin."""
    if not phone.CHROMIUM:
        pytest.skip("Chromium is not installed")
    errors, requested = [], []
    with sync_playwright() as playwright, ExitStack() as stack:

        def launch(**options):
            context = stack.enter_context(phone.chromium(playwright, tmp_path / "profile", **options))
            context.on("weberror", lambda error: errors.append(error.error))
            context.on("request", lambda request: requested.append(request.url))
            context.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
            context.set_default_timeout(40_000)
            return context

        yield launch
    assert requested
    assert (errors, [url for url in requested if not url.startswith(host.link)]) == ([], [])
