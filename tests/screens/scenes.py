"""Every phase of an evening, as the page is shown it, for a table of any size."""

import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

from companion.cards.changes import DeckChange
from companion.game.moves import Ask, Book, Tally
from companion.referee.inputs import Button
from companion.referee.view import Loading, View
from companion.store.games import Archive
from simulation.dealer import Deal
from simulation.table import Table

NAMES = ["Christopher", "Leo", "Grandma", "Maya", "Oliver", "Nina", "Alexandria", "Rosa", "Hugo", "Priya"]
NOTICE = "The microphone has stopped; check its cable, and I will carry on when it is back."
DOINGS = "walking running driving hurrying cycling skipping wandering marching riding flying sailing rowing going"
PLACES = ["the swimming pool", "the supermarket", "a birthday party", "Grandmother's house"]
LONG_NAMES = (
    "floccinaucinihilipilification",
    *(f"{doing} to {place}"[:30] for place in PLACES for doing in DOINGS.split()),
)[:52]


def _played(deal, lines, **options):
    table = Table(deal.names, deal.preset, deal.house - {"two-decks"}, **options)
    table.say(*deal.words[:lines])
    return table


def _go_fish(players, folder):
    archive = Archive(folder, print)
    deal = Deal(1, players, "drinking", names=NAMES)
    yield "deal", Table(deal.names, "drinking").referee.view
    table = _played(deal, sorted(deal.checkpoints)[len(deal.checkpoints) * 3 // 4], archive=archive, dry=["Leo"])
    yield "turn", replace(table.referee.view, notices=(NOTICE,))
    table.say(deal.words[sorted(deal.checkpoints)[len(deal.checkpoints) * 3 // 4]], pause=0.25)
    yield "ask", table.referee.view
    table.say("Go fish")
    yield "drink", table.referee.view
    table.say("I'm driving")
    yield "who", table.referee.view
    table.say("Ref, count up")
    yield "count", table.referee.view
    table.say("Ref, pause")
    yield "paused", table.referee.view
    table.give(Button.SET_UP)
    yield "set-up", table.referee.view
    table.referee.close()
    again = Table(None, archive=archive)
    yield "offered", again.referee.view
    again.referee.close()
    table = _played(deal, None)
    table.count_up(deal.sets)
    yield "over", table.referee.view


def _family(players):
    table = Table(NAMES[:players], deck=DeckChange("sea-creatures"))
    table.say("Leo has a book of whales", "Leo has a book of starfish", "Leo, any seahorses?")
    yield "pictures", table.referee.view
    table.say("How do we play?")
    yield "rules", table.referee.view
    table = _played(deal := Deal(1, players, names=NAMES), None)
    table.count_up(deal.sets)
    yield "family-over", table.referee.view
    table = Table(NAMES[:players], house=["pairs"])
    table.say("Leo has a pair of twos", "Christopher: Any kings?", "Christopher: Leo, any nines?", "Leo: Go fish")
    yield "guess", table.referee.view
    table = Table(NAMES[:players], house=["shared-wins"])
    for seat in range(players):
        table.give(Tally(seat, 2))
    table.say("Ref, let's stop here")
    yield "shared-win", table.referee.view


def _words(players):
    table = Table(NAMES[:players], deck=DeckChange(LONG_NAMES))
    for at, name in enumerate(LONG_NAMES[:7]):
        table.give(Book(at % 2, name.lower()))
    table.give(Ask(1, LONG_NAMES[7].lower()))
    yield "long-ask", table.referee.view
    table.say("Go fish")
    yield "long-turn", table.referee.view
    table.give(Button.SET_UP)
    yield "long-set-up", table.referee.view


def _fish_pond(players):
    table = Table(NAMES[:players], "fish-pond")
    table.say("It's a queen")
    yield "to-beat", table.referee.view
    table.say("Leo had the highest, a king", "Christopher was last")
    yield "pass", table.referee.view
    table.say("Leo is out")
    yield "prize", table.referee.view


@cache
def scenes(players):
    """The family game seats six at most, and Fish Pond eight."""
    table = Table(None)
    opening = {"loading": View(loading=Loading("Fetching Whisper base", 40)), "empty-form": table.referee.view}
    table.say(", ".join(NAMES[: min(players, 6)]))
    with tempfile.TemporaryDirectory() as folder:
        found = [*_go_fish(players, Path(folder)), *_family(min(players, 6)), *_fish_pond(min(players, 8))]
    found += _words(min(players, 6))
    return {name: replace(view, level=0.5) for name, view in [*opening.items(), ("ready", table.referee.view), *found]}
