"""Builds what the screens are shown. Players are in seating order."""

from dataclasses import replace
from functools import lru_cache

from companion.game.game import Game
from companion.game.table import Table
from companion.referee.view import Option, PlayerView, View
from companion.store.rulebook import Rulebook
from companion.wording.descriptions import set_word, sip_word
from companion.wording.praise import praise


def blank_view(rulebook: Rulebook) -> View:
    """A view with nothing in it but what set-up can choose from."""
    presets = rulebook.presets
    grown_up = {name for name, preset in presets.items() if preset.rules.drinks != "none"}
    house = []
    for name, rule in rulebook.house_rules.items():
        fitting = tuple(preset for preset in presets if rulebook.fitting(preset, [name]))
        house.append(
            Option(name, name.replace("-", " ").capitalize(), rule.about, grown_up.issuperset(fitting), fitting)
        )
    return View(
        presets=tuple(
            Option(name, each.rules.title, each.label.about, name in grown_up) for name, each in presets.items()
        ),
        house_rules=tuple(house),
    )


def game_view(blank: View, game: Game) -> View:
    table, rules, seat = game.table, game.rules, game.table.seating.index
    kind_words = _praise(game, table) if table.over and rules.drinks == "none" else [""] * len(game.names)
    players = (
        PlayerView(
            game.names[player],
            sets=tuple(laid.rank for laid in table.sets if laid.player == player),
            sips=table.sips[player] if rules.drinks == "counted" and player not in game.dry else None,
            finished_drinks=0 if player in game.dry else table.finished_drinks[player],
            status="left" if player in table.left else "out" if player in table.out and not table.over else "playing",
            winner=player in table.winners,
            praise=kind_words[player],
        )
        for player in table.seating
    )
    return replace(
        blank,
        phase="paused" if game.paused else "over" if table.over else "playing",
        over=table.over,
        title=rules.title,
        preset=rules.name,
        house=rules.house,
        set_word=set_word(rules),
        sip_word=sip_word(rules),
        players=tuple(players),
        turn=None if table.over else seat(table.ask.asker if table.ask else table.turn),
        asked=seat(table.ask.target) if table.ask and table.ask.target is not None else None,
        pond=table.pond and (table.pond.fewest, table.pond.most),
        unassigned_sips=table.unassigned_sips if rules.drinks == "counted" else 0,
    )


@lru_cache(maxsize=1)
def _praise(game: Game, _: Table) -> list[str]:
    return praise(game)
