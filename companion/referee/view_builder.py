"""Builds what the screens are shown, and what the parser is told of the games on offer."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

from companion.cards.changes import PLAYING_CARDS
from companion.cards.english import card_name, is_of_words, singular_of
from companion.cards.lists import written
from companion.errors import Problem
from companion.game.deck import Deck, Rank, playing_cards
from companion.game.game import Game, with_terms
from companion.game.moves import Player
from companion.game.repairs import latest_moves
from companion.game.rules import Rules
from companion.options.rulebook import Rulebook
from companion.parsing.context import Context
from companion.presenters import presenter_of
from companion.presenters.question import Question
from companion.referee.plan import Plan
from companion.referee.view import (
    LAST_DECK,
    OWN_DECK,
    CardView,
    ChoiceView,
    DeckForm,
    Form,
    MoveView,
    NoteView,
    Noun,
    Option,
    PlayerView,
    PriceView,
    Prompt,
    QuestionView,
    Terms,
    View,
)
from companion.vocabulary import capitalised, listed, plural, set_word
from companion.wording.drinks import has_a_tally
from companion.wording.explanations import price_name
from companion.wording.lines import Lines, fragment
from companion.wording.praise import praise


def blank_context(rulebook: Rulebook) -> Context:
    """Returns a context with nothing in it but what the games, the decks and the house rules are called."""
    return Context(
        games=tuple(
            (called, name)
            for name, preset in rulebook.presets.items()
            for called in preset.label.called or [name.replace("-", " ")]
        ),
        decks=tuple(rulebook.decks.spoken_names()),
        house_rules=tuple((called, name) for name, rule in rulebook.house_rules.items() for called in rule.called),
    )


def blank_view(rulebook: Rulebook) -> View:
    """Returns a view with nothing in it but what set-up can choose from."""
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
    deck = plan.deck_in_use(rulebook)
    offered = _decks_on_offer(deck, last.deck if last else None, rulebook)
    form = Form(
        automatic=rulebook.automatic(rules, len(plan.names)),
        deck=next(option.name for option, each in offered if each == deck),
        decks=tuple(option for option, _ in offered),
        own_deck=_deck_form(deck, rulebook),
        last_table=_in_brief(last, rulebook) if last else "",
        problem=plan.problem(rulebook),
    )
    players = (
        PlayerView(name, drinking=seat not in on_water, limit=plan.limits.get(name, plan.limits.get(None)))
        for seat, name in enumerate(plan.names)
    )
    terms = None
    with suppress(Problem):  # A deal that is too big for the table must stay on show, so that it can be changed.
        terms = _terms(with_terms(plan.usual_rules(rulebook), plan.terms), len(plan.names), plan.limits.get(None))
    return replace(plan.view(blank), players=tuple(players), form=form, terms=terms)


def _decks_on_offer(chosen: Deck, last: Deck | None, rulebook: Rulebook) -> list[tuple[Option, Deck]]:
    decks = {PLAYING_CARDS: (fragment("playing-cards"), playing_cards())}
    decks |= {name: (named.title, named.deck) for name, named in rulebook.decks.all.items()}
    for name, line, deck in (LAST_DECK, "last-deck", last), (OWN_DECK, "own-deck", chosen):
        if deck and all(deck != other for _, other in decks.values()):
            decks[name] = fragment(line), deck
    with_sets = tuple(name for name, preset in rulebook.presets.items() if preset.rules.has_sets)
    return [(Option(name, title, _about(deck), False, with_sets), deck) for name, (title, deck) in decks.items()]


def _about(deck: Deck) -> str:
    if deck == playing_cards():
        return ""
    cards = ", ".join(kind.name for kind in deck.cards)
    return " ".join(filter(None, [f"{cards}." if cards else fragment("deck-learnt-in-play"), deck.question]))


def _deck_form(deck: Deck, rulebook: Rulebook) -> DeckForm:
    if deck.of_playing_cards:
        return DeckForm()
    cards, title = "\n".join(map(written, deck.cards)), rulebook.decks.own_title(deck.name)
    size = deck.total_kinds * deck.each if deck.open and deck.total_kinds else None
    return DeckForm(cards, deck.each, deck.open, size, deck.question, deck.yes, deck.no, title)


def _terms(rules: Rules, players: int, limit: int | None) -> Terms:
    prices = (PriceView(of, capitalised(price_name(of, rules)), sips) for of, sips in rules.prices.items())
    return Terms(rules.hand_size(players), tuple(prices), rules.drinks == "counted", limit)


def _in_brief(plan: Plan, rulebook: Rulebook) -> str:
    return fragment("last-table", names=listed(plan.names), game=rulebook.preset(plan.preset).rules.title)


def game_view(blank: View, game: Game) -> View:
    table, rules, seat = game.table, game.rules, game.table.seating.index
    presenter = presenter_of(rules)(game, Lines())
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
            limit=game.limits.get(player, game.limits.get(None)),
        )
        for player in table.seating
    )
    headline, rest, featured, awaiting = presenter.caption()
    return replace(
        blank,
        phase="paused" if game.paused else "over" if table.over else "playing",
        over=table.over,
        title=rules.title,
        preset=rules.name,
        house=rules.house,
        set_size=rules.set_size if rules.has_sets else 0,
        counts_sips=rules.drinks == "counted",
        set_noun=_noun(set_word(rules.set_size)),
        sip_noun=_noun(presenter.SIP) if rules.drinks == "counted" else blank.sip_noun,
        players=tuple(players),
        turn=None if table.over else seat(table.ask.asker if table.ask else table.turn),
        asked=seat(table.ask.target) if table.ask and table.ask.target is not None else None,
        pond=table.pond and (table.pond.fewest, table.pond.most),
        unassigned_sips=table.unassigned_sips if rules.drinks == "counted" else 0,
        headline=headline,
        caption=rest,
        featured=tuple(map(seat, featured)),
        notes=tuple(NoteView(text, None if draws is None else seat(draws)) for text, draws in presenter.notes()),
        card=table.ask.rank if table.ask else table.to_beat,
        cards=tuple(_card_view(rank, game.deck, rank in table.ranks) for rank in game.deck.ranks),
        playing_cards=rules.own_deck is None,
        open_deck=rules.deck.open,
        awaiting=awaiting,
        terms=_terms(rules, len(game.begin.names), game.limits.get(None)),
        moves=tuple(
            MoveView(made.entry, made.place, str(made.move.__struct_config__.tag), presenter.describe(made))
            for made in latest_moves(game)
        ),
    )


def question_view(question: Question, number: int) -> QuestionView:
    spoken = tuple(choice.words for choice in question.choices if choice.words)
    return QuestionView(number, question.about, question.text, spoken, question.player, question.rank)


def prompt(question: Question, players: Sequence[PlayerView] = ()) -> Prompt:
    text, seats = question.written or question.text, {player.name: seat for seat, player in enumerate(players)}
    choices = tuple(
        ChoiceView(label, rare, warning, None if reply.player is None else seats.get(label), reply.yes)
        for label, reply, _, rare, warning in question.choices
    )
    # A question that repeats changes its words with each answer, and the next tap may come before they are shown.
    key = question.about if question.repeats else text
    return Prompt(text, choices, key, question.repeats, seats.get(question.player or ""))


def _noun(word: str) -> Noun:
    return Noun(word, plural(word))


def _card_view(rank: Rank, deck: Deck, in_play: bool) -> CardView:
    name = card_name(rank, deck)
    # A picture would give away a word that is to be read.
    has_a_picture = not (deck.of_playing_cards or is_of_words(deck) or len(rank) < 3 or rank.isdecimal())
    return CardView(rank, name.many, name.written, _emoji(rank) if has_a_picture else "", in_play)


def _emoji(picture: Rank) -> str:
    from rich.emoji import Emoji  # Its table is large, and a game with playing cards never needs it.

    names = (name.replace(" ", "_") for name in (picture, singular_of(picture)))
    drawn = (Emoji.replace(code).removeprefix(code) for name in names for code in (f":{name}:", f":{name}_face:"))
    return next(filter(None, drawn), "")
