"""What a table's choice of deck comes to, at set-up or in play: the deck, what to warn of, and saving it."""

from collections.abc import Callable, Iterator

from companion.cards.changes import ChooseDeck, with_more, without
from companion.cards.english import asking_for
from companion.errors import Problem
from companion.game.deck import Deck
from companion.game.moves import Ask
from companion.game.rules import Rules
from companion.options.decks import Decks
from companion.parsing.card_names import sounding_alike
from companion.parsing.context import Context
from companion.parsing.parser import parse
from companion.presenters.question import yes_or_no
from companion.referee.conversation import Conversation
from companion.referee.host import Host
from companion.vocabulary import listed
from companion.wording.descriptions import about_the_deck
from companion.wording.lines import Lines, fragment


def chosen(choice: ChooseDeck, deck: Deck, last: Deck | None, decks: Decks) -> Deck:
    """Returns `deck` as the choice changes it. Raises a problem that gives the cause, if that cannot be played."""
    if choice.as_last_time and last is None:
        raise Problem(fragment("no-last-deck"))
    deck = decks.changed(last if last and choice.as_last_time else deck, choice.change)
    deck = with_more(deck, choice.adding) if choice.adding else deck
    return without(deck, choice.without) if choice.without else deck


def check(before: Deck, rules: Rules, say: Lines) -> str:
    """Words a change of deck as a question. One that puts the playing cards away must say so."""
    if before.of_playing_cards and rules.deck.open and not rules.deck.cards:
        return say("check-own-deck")
    return say("check-deck", deck=about_the_deck(rules))


def cautions(deck: Deck, names: tuple[str, ...]) -> Iterator[str]:
    """Warns of any cards that the referee would not follow, which it finds by trying an ask for every one."""
    if deck.of_playing_cards:
        return
    if alike := [f"{one} and {other}" for one, other in sounding_alike(deck)]:
        yield fragment("cards-sound-alike", cards=", and ".join(alike))
    context = Context(names, own_deck=deck, ranks=deck.ranks)
    unheard = [
        kind.name
        for rank, kind in deck.by_rank.items()
        if not any(isinstance(act, Ask) and act.rank == rank for act in parse(asking_for(rank, deck), context).acts)
    ]
    if unheard:
        yield fragment("cards-unheard", cards=listed(unheard))


def save(deck: Deck, title: str, host: Host, talk: Conversation, then: Callable[[Deck], None]) -> None:
    """`then` is given the deck, under its new name if it was saved. Another deck is never replaced without a yes."""
    decks = host.rulebook.decks

    def write() -> None:
        try:
            saved = decks.save(title, deck, host.keep_deck)
        except Problem as problem:
            return talk.tell(str(problem))
        talk.say("deck-saved", title=title)
        return then(saved)

    if not title:
        return talk.say("deck-needs-a-name")
    try:
        replaces = decks.replaces(title, deck)
    except Problem as problem:
        return talk.tell(str(problem))
    if not replaces:
        return write()
    return talk.ask(
        yes_or_no("replace_deck", talk.lines("confirm-replace-deck", title=title), write, lambda: then(deck))
    )
