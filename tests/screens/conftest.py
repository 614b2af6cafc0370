import pytest
from playwright.sync_api import sync_playwright

from simulation.phone import CHROMIUM, QUIET
from simulation.table import Table
from tests.screens.pages import Hand, served


@pytest.fixture(scope="package")
def playwright():
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="package")
def browser(playwright):
    return playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def new_page(browser):
    context = browser.new_context(viewport={"width": 1024, "height": 768}, has_touch=True, reduced_motion="reduce")
    errors = []
    context.on("weberror", lambda error: errors.append(error.error))
    context.set_default_timeout(10_000)
    yield context.new_page
    context.close()
    assert errors == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def hand(page):
    return Hand(page)


@pytest.fixture
def table(page):
    """A table that is still being set up, shown on the page."""
    table = Table(names=None)
    with served(table) as url:
        page.goto(url)
        yield table
