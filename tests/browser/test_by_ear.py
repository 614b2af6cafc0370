"""The site with real sound on a virtual card, in three browsers."""

import json
import time
from functools import partial

import pytest

from simulation.dealer import PLURAL, Deal
from simulation.phone import said, shown, until_it_can_hear
from simulation.sound_card import eventually
from tests.browser import engines
from tests.browser.visits import STORED, start
from website.packs import write_files

pytestmark = pytest.mark.xdist_group("real time")
VOICES = {"Noah": 2, "Zoe": 0, "Grandma": 1}
SOUNDS = "orders.filter(([name]) => name === 'say' || name === 'cue').length"
# These seeds give short games, since each is played in real time.
OF_THREE = Deal(22419, 3, house=["mini"], names=list(VOICES))
OF_TWO = Deal(13557, 2, house=["mini"], names=["Noah", "Grandma"])


def test_a_game_is_set_up_by_voice_and_won_offline_across_a_reload(chromium, host, card, sound, speakers, gofish, home):
    deal = OF_THREE
    page = chromium(sound=sound).new_page()
    card.echo(-6)
    start(page, host.link)
    until_it_can_hear(page)
    host.stop()

    def wait_for_the_referee():
        page.wait_for_function("() => !speechSynthesis.speaking")
        time.sleep(0.3)

    def after_a_reload(greeting):
        start(page, host.link)
        until_it_can_hear(page)
        eventually(lambda: card.sounding(10))
        assert said(page) == [greeting]

    def talk(*lines):
        for speaker, words in lines:
            samples = speakers.say(words, voice=VOICES[speaker])
            while True:  # Like a person, the player starts again if the referee happens to speak at the same moment.
                lines_before, sounds_before = said(page), page.evaluate(SOUNDS)
                wait_for_the_referee()
                card.say(samples)
                if said(page) == lines_before:
                    break
            patience = time.monotonic() + (1 if words.startswith("Book") else 8)  # A book may be known already.
            eventually(partial(has_answered, sounds_before, patience))

    def has_answered(sounds_before, patience):
        time.sleep(0.1)
        return page.evaluate(SOUNDS) > sounds_before or time.monotonic() > patience

    after_a_reload("Who's playing? Say your names in order, whoever starts first.")
    talk(("Grandma", "Noah, Zoe and Grandma."), ("Grandma", "We want the mini game."), ("Zoe", "Yes."))
    # Had it heard its own read-back, it would have read the names back once more.
    assert sum("Go Fish, with mini. Ready?" in line for line in said(page)) == 1, said(page)
    middle = sorted(deal.checkpoints)[len(deal.checkpoints) // 2]
    talk(*deal.lines[:middle])
    after_a_reload("Carry on Go Fish with Noah, Zoe and Grandma?")
    talk(("Zoe", "Yes."), *deal.lines[middle:])
    eventually(lambda: any(f"{deal.winners[0]} wins" in line for line in said(page)))
    assert {player["name"]: len(player["sets"]) for player in shown(page)["players"]} == deal.sets

    # What the browser stored is a saved game like any other.
    write_files({path: text.encode() for path, text in page.evaluate(STORED).items()}, home)
    (game,) = json.loads(gofish("history", "--json").out)["games"]
    assert game["winners"] == list(deal.winners)


@pytest.mark.parametrize(
    "engine",
    [
        pytest.param(engines.firefox, marks=pytest.mark.skipif(not engines.FIREFOX, reason="Firefox is not installed")),
        pytest.param(engines.webkit, marks=pytest.mark.skipif(not engines.WEBKIT, reason="WebKitGTK is not installed")),
    ],
)
def test_a_recorded_call_and_a_game_by_touch(engine, host, card, sound, speakers, tmp_path):
    deal = OF_TWO
    (profile := tmp_path / "profile").mkdir()
    with engine(profile, sound) as browser:

        def sees(part, words):
            text = f"document.querySelector('{part}')?.textContent ?? ''"
            eventually(lambda: time.sleep(0.05) or words in browser.run(text))

        def tap(*labels):
            for label in labels:
                time.sleep(0.45)  # A quicker tap in the same place would be taken for half of a double tap.
                within = "//dialog" if browser.run("document.querySelector('dialog').open") else ""
                named = f"@aria-label = '{label}' or normalize-space() = '{label}'"
                browser.click(f"{within}//button[not(@disabled or @hidden)][{named}]")

        browser.open(host.link)
        tap("Start")
        sees("#hearing", "Listening")
        for number, name in enumerate(deal.names, start=1):
            browser.type(f"//input[@aria-label = 'Player {number}']", f"{name}\ue007")
        sees("#players", deal.names[-1])
        browser.click("//label[.//b = 'Mini']")
        tap("Deal")
        sees("#caption", "It's your turn")
        host.stop()

        laid = dict.fromkeys(deal.names, 0)
        for number, (speaker, words) in enumerate(deal.lines):
            cards = next((name for name in PLURAL.values() if name in words), "")
            if number == min(deal.checkpoints):
                card.say(speakers.say(words, voice=VOICES[speaker]))
            elif number in deal.checkpoints:
                sees("#caption", "It's your turn")
                tap("Ask", cards.capitalize())
            elif words == "Go fish!":
                tap("Go fish")
            elif words.startswith("Yes"):
                tap("Hand over", {"one": "1 card", "two": "2 cards", "three": "3 cards"}[words.split()[-1][:-1]])
            elif "wish" in words:
                tap("Lucky")
            else:
                laid[speaker] += 1
                time.sleep(0.5)
                if browser.run(f"document.querySelectorAll('[aria-label^={speaker}].set').length") < laid[speaker]:
                    tap("Book", speaker, cards.capitalize())
            if number in deal.checkpoints:
                sees("#caption", f"for {cards}")
        sees("#caption", "wins!")
        sees("#headline", deal.winners[0])
        # WebKit gives a drawing with no width of its own 300 pixels, which puts it on top of the name.
        creature, name = (
            f"document.querySelector('.tile .{part}').getBoundingClientRect()" for part in ("creature", "name")
        )
        assert browser.run(f"{creature}.right <= {name}.left")
        (tmp_path / "won.png").write_bytes(browser.screenshot())
