"""What the parser and the recognisers are told about the rules and the game."""

from dataclasses import replace

from companion.game.game import Game
from companion.game.table import Hit
from companion.options.decks import shipped_decks
from companion.options.rulebook import Rulebook
from companion.parsing.context import Context
from companion.wording.descriptions import set_word


def blank_context(rulebook: Rulebook) -> Context:
    """A context with nothing in it but what the games and house rules are called."""
    return Context(
        games=tuple(
            (called, name)
            for name, preset in rulebook.presets.items()
            for called in preset.label.called or [name.replace("-", " ")]
        ),
        decks=tuple((called, (name,)) for name, deck in shipped_decks().items() for called in deck.called),
        house_rules=tuple((called, name) for name, rule in rulebook.house_rules.items() for called in rule.called),
    )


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
        uncounted=any(isinstance(event, Hit) and event.count is None for event in table.events),
        ranks=table.ranks,
        pictures=game.rules.deck.pictures,
    )
