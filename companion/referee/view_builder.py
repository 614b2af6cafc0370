"""Draws the view, and the context for understanding, from the referee's state."""

from dataclasses import replace
from functools import lru_cache

from companion.game.game import Game
from companion.game.table import Table
from companion.parsing.context import Context
from companion.referee.plan import Plan
from companion.referee.view import Option, PlayerView, View
from companion.store.rulebook import Rulebook
from companion.wording.descriptions import set_word, sip_word
from companion.wording.praise import praise


def offers(rulebook: Rulebook) -> View:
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


def setup_view(blank: View, plan: Plan) -> View:
    return replace(blank, preset=plan.preset, house=plan.house, players=tuple(map(PlayerView, plan.names)))


def game_view(blank: View, game: Game) -> View:
    table, rules = game.table, game.rules
    kind_words = _praise(game, table) if table.over and rules.drinks == "none" else [""] * len(game.names)
    players = (
        PlayerView(
            name,
            sets=tuple(laid.rank for laid in table.sets if laid.player == seat),
            sips=table.sips[seat] if rules.drinks == "counted" and seat not in game.dry else None,
            finished_drinks=0 if seat in game.dry else table.finished_drinks[seat],
            status="left" if seat in table.left else "out" if seat in table.out and not table.over else "playing",
            winner=seat in table.winners,
            praise=kind_words[seat],
        )
        for seat, name in enumerate(game.names)
    )
    return replace(
        blank,
        phase="over" if table.over else "playing",
        title=rules.title,
        preset=rules.name,
        house=rules.house,
        set_word=set_word(rules),
        sip_word=sip_word(rules),
        players=tuple(players),
        turn=None if table.over else table.ask.asker if table.ask else table.turn,
        asked=table.ask.target if table.ask else None,
        pond=table.pond and (table.pond.fewest, table.pond.most),
        unassigned_sips=table.unassigned_sips if rules.drinks == "counted" else 0,
    )


@lru_cache(maxsize=1)
def _praise(game: Game, _: Table) -> list[str]:
    return praise(game)


def vocabulary(rulebook: Rulebook) -> Context:
    """A context with nothing in it but what the games and house rules are called."""
    return Context(
        games=tuple(
            (called, name)
            for name, preset in rulebook.presets.items()
            for called in preset.label.called or [name.replace("-", " ")]
        ),
        house_rules=tuple((called, name) for name, rule in rulebook.house_rules.items() for called in rule.called),
    )


def setup_context(blank: Context, plan: Plan) -> Context:
    aliases = tuple((word, plan.names.index(name)) for word, name in plan.aliases.items() if name in plan.names)
    return replace(blank, mode="setup", names=plan.names, aliases=aliases)


def game_context(blank: Context, game: Game) -> Context:
    table = game.table
    return replace(
        blank,
        names=game.names,
        mode=game.rules.game,
        aliases=tuple(game.aliases.items()),
        set_word=set_word(game.rules),
        turn=table.turn,
        ask=table.ask,
        fishing=table.fishing,
        missed=table.missed,
        ranks=table.ranks,
    )
