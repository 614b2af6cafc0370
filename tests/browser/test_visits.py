"""The site in real Chromium, by touch: its download, its storage, its updates, and what can go wrong with them.

A first visit is slow, so each test follows one device through several troubles.
"""

import codecs
import json
import threading

import pytest
from playwright.sync_api import Error, expect

from simulation.phone import said, shown, until_it_can_hear
from simulation.sound_card import eventually
from tests.browser.visits import STORED, another_release, deal, notices, start
from website.build import RELEASE

FAKE_MICROPHONE = ("--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream")
# While this transaction is kept busy, no other can write.
HOLD_THE_DATABASE = """() => new Promise((resolve) => {
  indexedDB.open("gofish").onsuccess = ({ target: { result: database } }) => {
    const files = database.transaction("files", "readwrite").objectStore("files");
    const hold = () => { if (window.letGo) database.close(); else files.count().onsuccess = hold; };
    resolve(hold());
  };
})"""
HIDE = """(hidden) => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
# These note the microphone's tracks and the wake locks, and offer only a voice that is in the cloud.
WATCH_THE_DEVICE = """
Object.assign(window, { tracks: [], wakeLocks: [], spoken: [] });
const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
navigator.mediaDevices.getUserMedia = (wanted) =>
  ask(wanted).then((stream) => tracks.push(...stream.getTracks()) && stream);
navigator.wakeLock.request = async () => wakeLocks[wakeLocks.push({ released: false }) - 1];
speechSynthesis.getVoices = () => [{ lang: "en-US", localService: false, default: true, voiceURI: "cloud" }];
speechSynthesis.speak = (line) => spoken.push(line.text);
"""


@pytest.fixture
def deaf(host, site, tmp_path):
    """The host has a release whose hearing will not open, which makes every visit much quicker."""
    host.folder = another_release(site, tmp_path / "deaf", runtime={"runtime.wasm": b"\0asm"}, weights={}, tokens={})


def until_it_is_installed(page):
    page.wait_for_function("() => localStorage.getItem('gofish installed') === 'true'")


def pieces_of(site, pack):
    return [
        f"pieces/{each['sha256']}.bin" for each in json.loads((site / RELEASE).read_bytes())["packs"][pack]["pieces"]
    ]


def test_a_broken_first_download_carries_on_and_touch_play_works_meanwhile(chromium, host, site):
    weights, mended = pieces_of(site, "weights"), threading.Event()
    faults = {
        weights[3]: lambda piece: None,
        weights[4]: lambda piece: piece[:9000],
        weights[5]: lambda piece: b"<p>Hi",
    }
    host.tamper = lambda name, piece: piece if mended.is_set() or name not in faults else faults[name](piece)
    page = chromium().new_page()
    page.goto(host.link)
    expect(page.locator("#caption")).to_contain_text("MB")
    deal(hand := start(page, host.link))
    assert said(page)[0].startswith("Who's playing? Type your names in order.")
    notices(page, "My download has stopped", "I am not allowed", "This device has no English voice")
    expect(page.locator("#download")).to_contain_text("%")
    hand.tap("Ask", "Sevens")
    hand.sees("Maya", "is asking Leo for sevens")

    host.requests.clear()
    start(page, host.link).answer("Carry on Go Fish with Maya and Leo?", "Carry on")
    notices(page, "My download has stopped")
    mended.set()
    until_it_can_hear(page)
    notices(page, gone=["My download"])
    expect(page.locator("#download")).to_be_hidden()
    assert set(host.requests) & {*weights[:6], *pieces_of(site, "python")} == set(faults)
    assert page.context.new_cdp_session(page).send("Page.getInstallabilityErrors") == {"installabilityErrors": []}


def test_a_move_is_stored_before_it_is_shown_and_outlives_a_killed_tab_and_a_second_one(chromium, host, deaf):
    context = chromium()
    deal(hand := start(first := context.new_page(), host.link))
    hand.tap("Ask", "Sevens", "Go fish")
    hand.sees("Leo")
    first.evaluate(HOLD_THE_DATABASE)
    hand.tap("Book", "Leo", "Twos")
    first.wait_for_timeout(1500)
    assert (shown(first)["players"][1]["sets"], [line for line in said(first) if "wos" in line]) == ([], [])
    first.evaluate("window.letGo = true")
    hand.sees_sets(Leo="2")

    (second := context.new_page()).goto(host.link)
    expect(second.locator("#subtitles")).to_contain_text("open in another tab")
    assert second.workers == []
    second.get_by_role("button", name="Play here instead").tap()
    expect(first.locator("#subtitles")).to_contain_text("open in another tab")
    expect(first.locator("footer")).to_have_js_property("inert", True)
    expect(second.get_by_role("button", name="Start")).to_be_visible()
    hand = start(second, host.link)
    hand.tap("Carry on", "Book", "Maya", "Kings")
    hand.sees_sets(Maya="K")

    with pytest.raises(Error):
        second.goto("chrome://crash")
    start(context.new_page(), host.link).sees_sets(Maya="K", Leo="2")


def test_an_update_waits_for_the_end_of_the_game_and_then_needs_no_network(chromium, host, deaf, tmp_path):
    page = chromium().new_page()
    deal(hand := start(page, host.link))
    hand.tap("Book", "Leo", "Twos")
    until_it_is_installed(page)
    retitled = (host.folder / "index.html").read_bytes().replace(b"<title>Go Fish", b"<title>New")
    host.folder = another_release(host.folder, tmp_path / "new", page={"index.html": retitled})
    host.requests.clear()
    start(page, host.link)
    eventually(lambda: page.evaluate("caches.match('next.json').then(Boolean)"))
    assert [name for name in host.requests if name.startswith("pieces/")] == pieces_of(host.folder, "page")

    host.stop()
    hand = start(page, host.link)
    assert page.title() == "Go Fish"
    hand.tap("Carry on", "More", "Stop early", "Stop the game")
    hand.sees("Leo", "wins!")
    page.reload()
    expect(page).to_have_title("New")
    start(page, host.link).tap("Game night")
    expect(page.get_by_role("table", name="Past winners")).to_contain_text("Leo")


def test_history_is_saved_and_deleted_and_full_or_evicted_storage_is_told(chromium, host, deaf):
    page = chromium().new_page()
    devtools, origin = page.context.new_cdp_session(page), f"http://localhost:{host.port}"
    devtools.send("Emulation.setTimezoneOverride", {"timezoneId": "Asia/Kolkata"})
    hand = start(page, host.link)
    until_it_is_installed(page)
    hand.name("Zoë", "Leo")
    hand.tap("Your own cards")
    page.get_by_role("textbox", name="The cards").fill("goose, crème brûlée, mouse, sheep, fox")
    page.get_by_role("textbox", name="A name to save").fill("Farm")
    hand.tap("Use these cards", "Done", "Deal", "Ask", "Geese")
    hand.sees("Zoë", "is asking Leo for geese")
    hand = start(page, host.link)
    hand.tap("New game", "New game")
    expect(page.locator("#decks")).to_contain_text("Farm")
    hand.name("Maya", "Leo")
    hand.choose("Playing cards")
    hand.tap("Deal", "More", "Game night")
    with page.expect_download() as download:
        hand.tap("Save every game for a spreadsheet")
    assert download.value.path().read_bytes().startswith(codecs.BOM_UTF8)
    assert ",Zoë,unfinished," in download.value.path().read_text("utf-8")
    assert "+05:30" in str(page.evaluate(STORED))
    hand.tap("Delete every game", "Yes")
    expect(page.locator("#subtitles")).to_contain_text("Deleted.")
    assert "Zoë" not in str(page.evaluate(STORED))

    devtools.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "indexeddb,cache_storage"})
    devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 1})
    hand.tap("Book", "Leo", "Kings")
    notices(page, "Cannot save the game, because this device is full")
    hand.sees_sets(Leo="K")
    devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin})
    notices(page, "This browser has cleared my storage", gone=["Cannot save"])

    devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 5_000_000})
    start(page, host.link).sees_sets(Leo="K")
    notices(page, "This browser has cleared my storage", "I cannot keep myself on this device")


def test_listening_resumes_after_a_locked_screen_or_a_call_or_it_says_that_it_has_not(chromium, host):
    page = chromium(flags=FAKE_MICROPHONE).new_page()
    page.add_init_script(WATCH_THE_DEVICE)
    deal(hand := start(page, host.link))
    until_it_can_hear(page)

    def listens_again(after):
        page.evaluate("orders.splice(0, orders.length - 1)")
        after()
        eventually(lambda: any("I'm listening now" in line for line in said(page)))
        notices(page, gone=["I have stopped"])
        expect(page.locator("#level")).to_be_visible()

    page.evaluate(HIDE, True)
    assert page.evaluate("(wakeLocks[0].released = true) && tracks.map((track) => track.readyState)") == ["ended"]
    listens_again(lambda: page.evaluate(HIDE, False))
    assert page.evaluate("wakeLocks.map((lock) => lock.released)") == [True, False]

    page.evaluate("void Object.defineProperty(tracks.at(-1), 'muted', { value: true })")  # A call does this.
    notices(page, "I have stopped listening")
    expect(page.locator("#level")).to_be_hidden()
    listens_again(lambda: hand.tap("Undo"))

    page.evaluate("tracks.at(-1).stop()")  # So does a headset that is unplugged.
    page.wait_for_function("() => tracks.at(-1).readyState === 'live'")
    notices(page, "This device has no English voice that works offline")
    assert page.evaluate("spoken") == []


def test_a_browser_that_lacks_something_says_so_and_goes_on_with_the_rest(chromium, host, deaf):
    context = chromium()
    (old := context.new_page()).add_init_script("delete window.DecompressionStream")
    old.goto(host.link)
    expect(old.locator("#subtitles")).to_contain_text("This browser is too old")

    page = context.new_page()
    deal(start(page, host.link))
    notices(page, "This browser cannot run my hearing")

    # This is what is left behind by a tab that is killed while it opens the model.
    page.close()
    old.evaluate("localStorage.setItem('gofish straining', true)")
    start(page := context.new_page(), host.link)
    notices(page, "This device closed me while I was getting ready")
