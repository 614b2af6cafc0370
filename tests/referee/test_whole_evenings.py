"""Talk, taps, repairs, comings and goings, water and restarts, in any order. `--hypothesis-profile soak` runs more."""

import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as some
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from companion.cards.changes import DeckChange
from companion.game.log import Fact
from companion.game.moves import Ask
from companion.game.repairs import made_in
from companion.referee.inputs import Typed
from companion.screens.page.messages import pressed
from companion.store.games import Archive
from companion.store.night import Night
from simulation.dealer import NAMES, PLURAL, Deal
from simulation.table import Table

GAMES = [
    ("family", ["mini"]),
    ("family", ["pairs", "quick"]),
    ("drinking", ["mini"]),
    ("drinking", ["mini", "books", "shark"]),
    ("drinking", ["face-tax", "giver-pays"]),
    ("drinking", ["turn-to-asked"]),
    ("get-drunk", ["mini"]),
    ("fish-pond", []),
]
TALK = [
    "{name}, any {ranks}?", "Any {ranks}?", "Go fish.", "No.", "Yes.", "Here you go.", "Here's two.", "Lucky catch!",
    "Book of {ranks}!", "I got a pair!", "{name} has a pair of {ranks}.", "You're fibbing, I can see one.",
    "Go on, {name}.", "{name} is out of cards.", "The pond's empty.", "{name}.", "Two.", "None.", "Count up.",
    "Who won?", "Score?", "Sips?", "Why?", "Ref, let's stop here.", "It's a nine.", "{name} failed.",
    "{name} was last.", "Ref, Daddy is {name}.",
    "{name} is out.", "Two to {name}.", "That was {name}.", "I asked {name}.", "No, I said {ranks}.", "It was two.",
    "Oh wait, I do have one.", "That's not a book.", "That's {name}'s book.", "We meant books.",
]  # fmt: skip
PLAYERS, SEATS, RANKS = some.sampled_from(NAMES[:5]), some.integers(0, 4), some.sampled_from(["2", "3", "7", "K"])
# An open deck learns the dealer's ranks as it would any other cards.
DECKS = some.sampled_from([None, None, DeckChange("pictures"), DeckChange("pictures", 2, size=16)])
MOVES = some.one_of(
    some.sampled_from([{"type": "go_fish"}, {"type": "lucky"}]),
    some.fixed_dictionaries({"type": some.just("give"), "count": some.integers(1, 3)}),
    some.fixed_dictionaries({"type": some.sampled_from(["ask", "book"]), "player": SEATS, "rank": RANKS}),
)


class Evening(RuleBasedStateMachine):
    @initialize(game=some.sampled_from(GAMES), seed=some.integers(0, 999), players=some.integers(2, 3), deck=DECKS)
    def deal(self, game, seed, players, deck):
        self.folder = tempfile.TemporaryDirectory()
        self.home = Path(self.folder.name)
        self.table = self.switch_on(NAMES[:players], *game, deck=deck if game in GAMES[:3] else None)
        self.script = Deal(seed, players, game[0].replace("fish-pond", "family"), game[1], loose=True).lines
        self.on_water = {}  # each name, with the most that their tally may be in each game

    def switch_on(self, *game, deck=None):
        return Table(*game, deck=deck, archive=Archive(self.home / "games", pytest.fail), night=Night(self.home))

    def teardown(self):
        if hasattr(self, "table"):
            self.the_save_replays()
            self.table.referee.close()
            self.folder.cleanup()

    @property
    def view(self):
        return self.table.referee.view

    def tap(self, command, **fields):
        self.table.give(pressed(json.dumps({"command": command, **fields})))

    def shown(self):
        players = self.view.players
        return {
            "turn": self.view.turn,
            "sets": [each.sets for each in players],
            "sips": [each.sips or 0 for each in players],
        }

    def tapped_asks(self, but):
        game = self.table.game
        asks = [made for made in made_in(game.backwards()) if isinstance(made.move, Ask) and made.entry != but]
        return {(ask.entry, ask.move.rank) for ask in asks if isinstance(game.log.entries[ask.entry], Fact)}

    def settled(self):
        """A repair first ends any count, and straight after "same again" it may be meant for the last game."""
        question = self.table.referee._talk.question
        return self.table.game.under_way and not (question and question.about == "sets")

    def the_save_replays(self):
        game = self.table.game
        saved = [
            each for each in Archive(self.home / "games", pytest.fail).games() if list(each.entries) == game.log.entries
        ]
        assert game.table in [each.replay().table for each in saved]

    # Play

    @rule(lines=some.integers(1, 25), voices=some.booleans())
    def play_on(self, lines, voices):
        said, self.script = self.script[:lines], self.script[lines:]
        self.table.say(*(f"{speaker}: {words}" if voices else words for speaker, words in said), pause=1)

    @rule(line=some.sampled_from(TALK), name=PLAYERS, rank=RANKS, pause=some.sampled_from([0, 1, 4, 12]))
    def talk(self, line, name, rank, pause):
        self.table.say(line.format(name=name, ranks=PLURAL[rank]), pause=pause)

    @rule(move=MOVES)
    def tap_a_move(self, move):
        self.tap(move["type"], **{key: value for key, value in move.items() if key != "type"})
        self.table.wait(0.5)

    @precondition(lambda self: self.view.prompt)
    @rule(choice=some.integers(0, 3))
    def answer(self, choice):
        self.tap("answer", question=self.view.prompt.key, choice=choice)
        self.table.wait(0.5)

    # Repairs

    @precondition(settled)
    @rule(seat=SEATS, aloud=some.booleans())
    def mend_the_turn(self, seat, aloud):
        seat, before = seat % len(self.view.players), self.shown()
        player, ended = self.view.players[seat], self.table.game.table.ended
        all_down = len(self.table.game.table.sets) == self.table.game.rules.total_sets
        self.table.give(Typed(f"Ref, it's {player.name}'s turn.")) if aloud else self.tap("turn", player=seat)
        if all_down and self.table.game.table.ended:  # The turn may show who made the last set, and so end the game.
            assert self.shown()["sets"] == before["sets"]
        else:
            assert self.shown() == (before if ended or player.status == "left" else before | {"turn": seat})

    @precondition(lambda self: self.settled() and any(player.sets for player in self.view.players))
    @rule(which=some.integers(0, 25), to=some.none() | SEATS)
    def move_a_set_or_take_it_away(self, which, to):
        before = self.shown()
        laid = [(seat, rank) for seat, ranks in enumerate(before["sets"]) for rank in ranks]
        (seat, rank), to = laid[which % len(laid)], to and to % len(before["sets"])
        self.tap("set_change", player=seat, rank=rank, new_player=to, new_rank=None if to is None else rank)
        laid.remove((seat, rank))
        after = self.shown()
        now = [(seat, rank) for seat, ranks in enumerate(after["sets"]) for rank in ranks]
        assert sorted(now, key=str) == sorted(laid + [(to, rank)] * (to is not None), key=str)
        assert None in (before["turn"], after["turn"]) or after["turn"] == before["turn"]

    @precondition(lambda self: self.settled() and self.view.set_size)
    @rule(seat=SEATS, by=some.sampled_from([-1, 1]))
    def change_a_score(self, seat, by):
        before, table, total = self.shown(), self.table.game.table, self.table.game.rules.total_sets
        seat, counts = seat % len(before["sets"]), list(map(len, before["sets"]))
        counts[seat] = max(0, counts[seat] + by)
        self.tap("tally", player=seat, count=counts[seat])
        after = self.shown()
        assert len(after["sets"][seat]) == min(counts[seat], total)
        if len(table.sets) < total:  # Once all are down, a set has to come from somebody, and may go back to them.
            assert list(map(len, after["sets"])) == counts
        assert None in (before["turn"], after["turn"]) or after["turn"] == before["turn"]

    @precondition(lambda self: self.view.moves)
    @rule(which=some.integers(0, 5), moves=some.lists(MOVES, max_size=1))
    def change_a_move(self, which, moves):
        made = self.view.moves[which % len(self.view.moves)]
        before, people = self.tapped_asks(but=made.entry), [(each.name, each.drinking) for each in self.view.players]
        self.tap("change", entry=made.entry, place=made.place, moves=moves)
        assert before <= self.tapped_asks(but=made.entry) or self.table.game.table.ended
        assert [(each.name, each.drinking) for each in self.view.players] == people
        self.table.wait(0.5)

    @rule(command=some.sampled_from(["undo", "undo", "redo", "rematch"]))
    def press(self, command):
        self.tap(command)
        self.table.wait(0.5)

    # Who is there, and who is drinking

    @rule(name=PLAYERS)
    def join(self, name):
        self.tap("newcomer", word=name)

    @rule(seat=SEATS)
    def leave(self, seat):
        self.tap("leave", player=seat)

    @precondition(settled)
    @rule(how=some.sampled_from(["swap", "after", "before", "reverse"]), seat=SEATS, other=SEATS)
    def reseat(self, how, seat, other):
        def standing():
            return self.table.game.table.turn, {each.name: (each.sets, each.sips) for each in self.view.players}

        before = standing()
        self.tap("seats", how=how, player=seat, other=other)
        assert standing() == before

    @precondition(settled)
    @rule(seat=some.none() | SEATS)
    def skip(self, seat):
        before = self.shown()
        self.tap("skipturn", player=seat)
        assert self.shown()["sets"] == before["sets"]

    @precondition(settled)
    @rule(seat=SEATS, name=some.sampled_from(["Priya", "Hugo", "Maya"]))
    def rename(self, seat, name):
        before, drinking = self.shown(), [each.drinking for each in self.view.players]
        self.tap("rename", player=seat, word=name)
        assert self.shown()["sets"] == before["sets"]
        assert not any(now.drinking > then for now, then in zip(self.view.players, drinking, strict=True))

    @precondition(settled)
    @rule(seat=SEATS, how=some.sampled_from(["add", "remove", "make"]), count=some.integers(1, 9))
    def adjust_sips(self, seat, how, count):
        before = self.shown()
        self.tap("adjust", what="sips", how=how, player=seat, count=count)
        after = self.shown()
        assert (after["turn"], after["sets"]) == (before["turn"], before["sets"])
        assert all(after["sips"][other] == sips for other, sips in enumerate(before["sips"]) if other != seat)

    @precondition(settled)
    @rule(
        what=some.sampled_from(["miss", "card", "set", "limit"]), count=some.integers(0, 12), seat=some.none() | SEATS
    )
    def agree_on_a_price_or_a_limit(self, what, count, seat):
        before = self.shown()
        self.tap("propose", what=what, count=count or (None if what == "limit" else 0), player=seat)
        assert self.shown() == before

    @rule(seat=SEATS, dry=some.booleans())
    def stop_or_start_drinking(self, seat, dry):
        seat, before, result = seat % len(self.view.players), self.shown(), self.table.result
        name = self.view.players[seat].name
        self.tap("dry", player=seat, dry=dry)
        assert (self.shown(), self.table.result) == (before, result)
        if dry:
            self.on_water.setdefault(name, {})
        else:
            self.on_water.pop(name, None)
            assert self.view.players[seat].drinking

    @precondition(lambda self: self.table.game.begun and not self.table.game.table.ended)
    @rule()
    def restart(self):
        saved = (each.replay() for each in Archive(self.home / "games", pytest.fail).games())
        if next(game for game in saved if game.begun).log.entries != self.table.game.log.entries:
            return  # The last game is being put right, and it is the rematch that would be offered.
        self.table.referee.close()
        self.the_save_replays()
        before, self.table = self.table.game, self.switch_on(None)
        if before.announced:  # The table had said to stop, and was switched off during the count.
            self.table.say("Same again.", "Ready.")
            assert set(self.table.game.names) <= set(before.names)
            return
        self.table.say("Yes.", pause=0)
        assert self.view.phase != "setup"
        assert self.table.game.log.entries[: len(before.log.entries)] == before.log.entries
        assert self.table.game.result() == before.result()
        for most in (most for most in self.on_water.values() if before in most):
            most[self.table.game] = most[before]

    @invariant()
    def nobody_on_water_is_charged(self):
        for player in self.view.players:
            if (most := self.on_water.get(player.name)) is not None:
                assert (player.drinking, player.drinks_now) == (False, "")
                assert (player.sips or 0) <= most.setdefault(self.table.game, player.sips or 0)


TestEvenings = Evening.TestCase
TestEvenings.settings = settings(max_examples=settings().max_examples // 4, stateful_step_count=50)
