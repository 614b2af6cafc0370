"""Builds what the screens are shown. Players are in seating order."""

from collections.abc import Collection
from dataclasses import replace
from typing import Literal

from companion.game.deck import Rank
from companion.game.game import Game
from companion.game.latest_moves import latest_moves
from companion.game.moves import Player
from companion.options.decks import pictures, shipped_decks
from companion.options.rulebook import Rulebook
from companion.referee.plan import Plan
from companion.referee.view import CardView, Form, MoveView, Option, PlayerView, View
from companion.vocabulary import capitalised, listed, plural
from companion.wording.captions import caption, describe_made, notes
from companion.wording.descriptions import set_word, sip_word
from companion.wording.drinks import has_a_tally
from companion.wording.lines import fragment
from companion.wording.praise import praise


def blank_view(rulebook: Rulebook) -> View:
    """A view with nothing in it but what set-up can choose from."""
    presets = rulebook.presets
    grown_up = {name for name, preset in presets.items() if preset.rules.drinks != "none"}
    house = []
    for name, rule in rulebook.house_rules.items():
        fitting = tuple(preset for preset in presets if rulebook.fitting(preset, [name]))
        house.append(Option(name, _title(name), rule.about, grown_up.issuperset(fitting), fitting))
    return View(
        presets=tuple(
            Option(name, each.rules.title, each.label.about, name in grown_up) for name, each in presets.items()
        ),
        house_rules=tuple(house),
    )


def _title(name: str) -> str:
    return name.replace("-", " ").capitalize()


def setup_view(blank: View, plan: Plan, last: Plan | None, rulebook: Rulebook, on_water: Collection[Player]) -> View:
    rules = rulebook.preset(plan.preset).rules
    chosen = pictures(plan.cards) if plan.cards else rules.deck.pictures
    with_pictures = tuple(name for name, preset in rulebook.presets.items() if preset.rules.game == "go-fish")
    # A deck is named by its pictures, so that one of the table's own can be among them.
    decks: dict[tuple[Rank, ...], str] = {} if rules.deck.pictures else {(): fragment("playing-cards")}
    decks |= {deck.cards: _title(name) for name, deck in shipped_decks().items()}
    decks |= {own: fragment("own-deck") for own in (rules.deck.pictures, chosen) if own not in decks}
    form = Form(
        automatic=rulebook.automatic(rules, len(plan.names)),
        deck=",".join(chosen),
        decks=tuple(
            Option(",".join(cards), title, capitalised(", ".join(cards)), False, with_pictures)
            for cards, title in decks.items()
        ),
        last_table=_in_brief(last, rulebook) if last else "",
        problem=plan.problem(rulebook),
    )
    players = (PlayerView(name, drinking=seat not in on_water) for seat, name in enumerate(plan.names))
    return replace(plan.view(blank), players=tuple(players), form=form)


def _in_brief(plan: Plan, rulebook: Rulebook) -> str:
    return fragment("last-table", names=listed(plan.names), game=rulebook.preset(plan.preset).rules.title)


def game_view(blank: View, game: Game) -> View:
    table, rules, seat = game.table, game.rules, game.table.seating.index
    kind_words = praise(game) if table.over and rules.drinks == "none" else [""] * len(game.names)
    players = (
        PlayerView(
            game.names[player],
            sets=tuple(laid.rank for laid in table.sets_of(player)),
            guesses=tuple(place for place, laid in enumerate(table.sets_of(player)) if laid.guessed),
            sips=table.sips[player] if rules.drinks == "counted" and has_a_tally(game, player) else None,
            finished_drinks=table.finished_drinks[player],
            status="left" if player in table.left else "out" if player in table.out and not table.over else "playing",
            winner=player in table.winners,
            praise=kind_words[player],
            at_least=player in table.belief.may_have_more,
            drinking=player not in game.dry,
        )
        for player in table.seating
    )
    headline, rest, featured = caption(game)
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
        headline=headline,
        caption=rest,
        featured=tuple(map(seat, featured)),
        notes=tuple(notes(game)),
        card=table.ask.rank if table.ask else table.to_beat,
        cards=tuple(
            CardView(rank, plural(rank), _emoji(rank) if rules.deck.pictures else "", rank in table.ranks)
            for rank in rules.ranks
        ),
        awaiting=_awaiting(game),
        moves=tuple(
            MoveView(
                made.happening.step.entry, made.place, str(made.move.__struct_config__.tag), describe_made(made, game)
            )
            for made in latest_moves(game)
        ),
    )


def _awaiting(game: Game) -> Literal["ask", "ask_or_catch", "answer", "flip"] | None:
    table = game.table
    if table.ended or game.paused:
        return None
    if game.rules.game == "fish-pond":
        return "flip"
    return "answer" if table.ask else "ask_or_catch" if table.fishing else "ask"


def _emoji(picture: Rank) -> str:
    from rich.emoji import Emoji  # a large table, which playing cards do without

    name = picture.replace(" ", "_")
    drawn = (Emoji.replace(code).removeprefix(code) for code in (f":{name}:", f":{name}_face:"))
    return next(filter(None, drawn), "")
