"""Plays dealt games with the messages that the page sends, and checks the view against the cards after every tap."""

import json
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from companion.referee.view import View
from companion.screens.page.messages import pressed
from simulation.dealer import NAMES, RANKS, Deal, Done
from simulation.table import Table

GAMES = [
    *[("family", players, ()) for players in (2, 3, 4, 6)],
    *[("drinking", players, ()) for players in (2, 3, 6, 8)],
    ("get-drunk", 4, ()),
    ("fish-pond", 4, ()),
    ("family", 3, ("mini",)),
    ("family", 3, ("pairs",)),
    ("family", 4, ("turn-to-asked", "quick")),
    ("drinking", 4, ("books", "face-tax")),
    ("drinking", 5, ("giver-pays", "face-tax")),
]
ACE_HIGH = [*RANKS[1:], RANKS[0]]


class Finger:
    """Taps the page's buttons, without a browser."""

    def __init__(self, table: Table) -> None:
        self._table = table

    @property
    def view(self) -> View:
        return self._table.referee.view

    def tap(self, command: str, **fields: object) -> None:
        self._table.give(pressed(json.dumps({"command": command, **fields})))
        self._table.wait(0.5)

    def answer(self, label: object) -> None:
        prompt = self.view.prompt
        assert prompt, f"the player wanted to answer {label}, but no question is on the screen"
        self.tap("answer", question=prompt.key, choice=[choice.label for choice in prompt.choices].index(str(label)))


def play_by_touch(seed: int) -> int:
    """Plays one of GAMES, chosen and dealt by the seed. Returns the number of taps that were checked."""
    preset, players, house = GAMES[seed % len(GAMES)]
    finger = Finger(Table(NAMES[:players], preset, house))
    if preset == "fish-pond":
        return len(list(_fish_pond(finger, NAMES[:players], random.Random(seed))))
    return len(list(_go_fish(finger, Deal(seed, players, preset, house))))


def _go_fish(finger: Finger, deal: Deal) -> Iterator[View]:
    asks = [at for at, move in enumerate(deal.moves) if move.kind == "ask"]
    for start, end in pairwise([0, *asks, len(deal.moves)]):
        exchange, next_asker = deal.moves[start:end], [move.player for move in deal.moves[end : end + 1]]
        for at, move in enumerate(exchange):
            if move.kind == "book" and len(_sets(finger.view)) >= len(move.laid):
                continue  # The referee has deduced this set, so it is on the screen already.
            if not finger.view.over and not (move.kind != "ask" and _counting(finger.view) and start):
                _tap(finger, deal, move)
                _check(finger.view, deal, exchange[at:], exchange[0], next_asker)
                yield finger.view
        while not start and _counting(finger.view):  # After the deal, the players who are still asked have no pairs.
            finger.answer(0)
    while finger.view.prompt and "quick" in deal.house:  # A quick game ends with cards left, so sets are counted.
        asked = finger.view.prompt.text
        name = asked.partition(",")[0]
        last = next(maker for maker in reversed(deal.makers) if maker in deal.winners)
        finger.answer(deal.sets[name] if _counting(finger.view) else last if "level" in asked else "Yes")
    shown = finger.view.players
    assert {each.name: len(each.sets) for each in shown} == deal.sets
    assert {each.name: each.sips or 0 for each in shown} == deal.final_sips
    assert [each.name for each in shown if each.winner] == deal.winners


def _counting(view: View) -> bool:
    """Whether the screen is asking how many sets a player has."""
    return view.prompt is not None and "how many" in view.prompt.text


def _sets(view: View) -> list[tuple[str, str | None]]:
    return [(player.name, rank) for player in view.players for rank in player.sets]


def _tap(finger: Finger, deal: Deal, move: Done) -> None:
    seat = deal.names.index
    match move.kind:
        case "ask":
            finger.tap("ask", player=seat(move.other), rank=move.rank)
        case "give":
            finger.tap("give", count=move.count)
        case "book":
            another = (move.player, move.rank) in _sets(finger.view)
            finger.tap("book", player=seat(move.player), rank=move.rank, another=another)
        case _:
            finger.tap(move.kind)


def _check(view: View, deal: Deal, rest: Sequence[Done], ask: Done, next_asker: list[str]) -> None:
    """Asserts that the view shows the true state of the game.

    `rest` is the move that was just tapped, followed by the moves that come before the next ask. The view may already
    show the sets that the tapped move completes, but nothing else from later moves.
    """
    move, *later = rest
    while later and later[0].kind == "book" and len(move.laid) < len(_sets(view)):
        move = later.pop(0)
    assert Counter(_sets(view)) == Counter(move.laid), (move, _sets(view))
    assert not any(player.guesses or player.at_least for player in view.players), move
    down, copies = Counter(rank for _, rank in move.laid), deal.deck // len(view.cards)
    assert all(card.in_play == (down[card.rank] * deal.size < copies) for card in view.cards), move
    if view.over:
        return
    if deal.preset == "drinking":
        assert {each.name: each.sips for each in view.players} == {name: move.sips.get(name, 0) for name in deal.names}
    assert view.turn is not None
    turn = view.players[view.turn].name
    if move.kind == "ask":
        assert turn == move.player, move
    elif not later:
        assert [turn] == next_asker or not next_asker, (move, turn, next_asker)
    elif ask.kind == "ask":  # A lucky catch or a set is still to be tapped, so the turn may not be final yet.
        left = deal.names[(deal.names.index(ask.player) + 1) % len(deal.names)]
        passed = ask.other if "turn-to-asked" in deal.house else left
        assert turn in ([passed, *next_asker] if move.kind == "go_fish" else [ask.player, *next_asker]), (move, turn)


def _fish_pond(finger: Finger, names: list[str], chance: random.Random) -> Iterator[View]:
    pond = ACE_HIGH * 4
    chance.shuffle(pond)
    hands = [[pond.pop() for _ in range(5)] for _ in names]
    sips, leader, worth = [0] * len(names), 0, ACE_HIGH.index

    def checked() -> View:
        assert [each.sips for each in finger.view.players] == sips
        assert finger.view.turn == leader or finger.view.over
        return finger.view

    while True:
        finger.tap("card", rank=(card := pond.pop()))
        yield checked()
        played = []
        for seat, hand in enumerate(hands):
            beating = [rank for rank in hand if worth(rank) >= worth(card)]
            played.append(hand.pop(hand.index(min(beating, key=worth))) if beating else pond.pop())
            if worth(played[-1]) < worth(card):
                finger.tap("failed", player=seat)
                sips[seat] += 1
                yield checked()
        winner, best = next((seat for seat, hand in enumerate(hands) if not hand), None), max(played, key=worth)
        if winner is not None:
            finger.tap("out", player=winner)
        elif worth(best) >= worth(card):
            finger.answer(names[leader := played.index(best)])
        else:
            finger.answer("Nobody")
        yield checked()
        finger.answer(names[slowest := chance.randrange(len(names))])
        sips[slowest] += 2
        yield checked()
        if winner is not None:
            break
        king = "K" in (card, *played)
        if finger.view.prompt:
            finger.answer("Yes" if king else "No")
            yield checked()
        assert any("Pass your hands" in note.text for note in finger.view.notes) == king
        hands = hands[king:] + hands[:king]
        pond += [card, *played]
        chance.shuffle(pond)
    for seat in chance.choices([seat for seat in range(len(names)) if seat != winner], k=4):
        finger.answer(names[seat])
        sips[seat] += 1
        yield checked()
    assert ([each.name for each in finger.view.players if each.winner], finger.view.prompt) == ([names[winner]], None)
