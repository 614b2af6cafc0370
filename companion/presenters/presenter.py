"""What every presenter must provide, and the wording that all games share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Iterable, Iterator
from itertools import starmap
from typing import ClassVar, Literal, NamedTuple

from companion.game import moves
from companion.game.game import Game
from companion.game.moves import Player
from companion.game.repairs import PlayedMove, latest_moves, made_in
from companion.game.rules import Rules
from companion.game.table import Asked, Flipped, Laid, Wanted
from companion.parsing.commands import Act, Request
from companion.parsing.hints import examples
from companion.presenters.question import Question
from companion.vocabulary import capitalised, counted, listed, number, plural, set_word
from companion.wording.announcements import Changes
from companion.wording.descriptions import describe, describe_set, the_deal
from companion.wording.drinks import Drinks
from companion.wording.explanations import own_terms
from companion.wording.lines import Lines, fragment

Do = Callable[[Act | None], None]  # It carries out an answer. None dismisses a standing question.
ANSWERS: dict[type, str] = {moves.Give: "the-hand-over", moves.GoFish: "the-miss", moves.Lucky: "the-catch"}


class SmallPrint(NamedTuple):
    text: str
    draws: Player | None = None  # It tells this player to take cards from the pond.


class Caption(NamedTuple):
    """What the screens put in large letters, and the kind of move that they should offer."""

    headline: str
    rest: str = ""  # These words read on from the headline.
    players: tuple[Player, ...] = ()  # The caption is about these players.
    awaiting: Literal["ask", "ask_or_catch", "answer", "flip"] | None = None  # The page enables buttons for this.


class Presenter(ABC):
    """Each method that returns a line may return an empty one, if there is nothing to say."""

    SIP: ClassVar[str]  # This is the game's word for the smallest drink.

    def __init__(self, game: Game, say: Lines) -> None:
        self.game, self.say, self.drinks = game, say, Drinks(game, say, self.SIP)

    @staticmethod
    @abstractmethod
    def explain(rules: Rules) -> list[str]:
        """Gives every rule, in a sentence or two each."""

    @staticmethod
    @abstractmethod
    def in_brief(rules: Rules) -> str:
        """Gives as much of the rules as can be said aloud."""

    @staticmethod
    @abstractmethod
    def prices(rules: Rules) -> Iterable[str]: ...

    @classmethod
    def about_the_rules(cls, request: Request, rules: Rules, players: int) -> str:
        if request is Request.HAND_SIZE:
            return capitalised(fragment("deal", cards=number(rules.hand_size(players))))
        if request is Request.PRICES:
            return " ".join(cls.prices(rules)) or fragment("not-in-this-game" if rules.drinks == "none" else "all-free")
        return cls.in_brief(rules)

    @abstractmethod
    def opening(self) -> str: ...

    @abstractmethod
    def announcement(self, changes: Changes) -> str: ...

    @abstractmethod
    def score(self) -> str: ...

    @abstractmethod
    def next_up(self) -> str:
        """Says whom the table is waiting for."""

    @abstractmethod
    def nudge(self) -> str: ...

    @abstractmethod
    def example(self) -> str: ...

    @abstractmethod
    def question(self, about: Wanted, do: Do) -> Question | None: ...

    @abstractmethod
    def _caption_in_play(self) -> Caption: ...

    @abstractmethod
    def _things_to_do(self) -> Iterator[SmallPrint]:
        """Tells the players what to do with the cards before the next move."""

    def _prices(self) -> list[str]:
        """Gives the rules that put a price on the last move."""
        return []

    def present(self, but: Container[Player] = ()) -> dict[Player, str]:
        return {player: self.game.names[player] for player in self.game.table.present if player not in but}

    def answer(self, request: Request, last_move: str) -> str:
        """Answers a question from the table. One that has no answer of its own is told whose turn it is."""
        game, table, say = self.game, self.game.table, self.say
        match request:
            case Request.SIPS if game.rules.drinks == "counted":
                return self.drinks.tally(table)
            case Request.SCORE | Request.SIPS:
                return self.score()
            case Request.WHO_WON | Request.END | Request.IS_OVER if table.winners:
                return say("won", names=listed(game.result().winners))
            case Request.DISPUTE:
                return say("dispute", belief=f"{last_move}. {self._whose_turn()}" if last_move else self._whose_turn())
            case Request.UNCLEAR:
                return say("unclear")
            case Request.WHY if last_move:
                return " ".join([f"{last_move}.", *self._prices(), *([] if table.over else [self._whose_turn()])])
            case Request.WHY:
                return say("nothing-happened")
            case Request.PRICES:
                limits = own_terms(game.rules, game.names, starmap(moves.Limit, game.limits.items()))
                return " ".join([self.about_the_rules(request, game.rules, len(game.begin.names)), *limits])
            case Request.HOW_TO_PLAY | Request.HAND_SIZE:
                return self.about_the_rules(request, game.rules, len(game.begin.names))
            case Request.LAST_MOVES:
                told = (f"{capitalised(self.describe(made))}." for made in reversed(latest_moves(game)))
                return " ".join(told) or say("nothing-happened")
            case Request.SEATING:
                return say("reseated", names=listed(self.present().values()))
            case Request.HELLO:
                return f"{say('hello')} {self._whose_turn()}"
            case Request.IS_OVER | Request.WHO_WON if not table.ended:
                return f"{say('play-on')} {self._whose_turn()}"
            case Request.POND_SIZE | Request.SETS_DOWN:
                return self._on_the_table(request)
            case Request.HELP:
                return say("help", examples=" ".join(examples(game.names[table.turn], game.rules.game)))
        return self._whose_turn()

    def last_ask(self, asker: Player | None) -> str:
        """Says what this player last asked for. Failing that, it gives the latest ask or flip of all."""
        calls = [made for made in made_in(self.game.backwards()) if isinstance(made.move, moves.Ask | moves.Card)]
        theirs = [made for made in calls if getattr(made.move, "asker", None) == asker] or calls
        return f"{self.describe(theirs[0])}." if theirs else self.say("nothing-happened")

    def recall(self, entry: int) -> str:
        """Words the last move that this entry of the log made with the cards, if it made one."""
        for made in made_in(self.game.backwards()):
            if made.entry == entry:
                return fragment(ANSWERS[type(made.move)]) if type(made.move) in ANSWERS else self.describe(made)
        return ""

    def _on_the_table(self, request: Request) -> str:
        return self.say("not-in-this-game")

    def _whose_turn(self) -> str:
        return self.say("game-over") if self.game.table.ended else self.next_up()

    def caption(self) -> Caption:
        table = self.game.table
        if self.game.paused:
            return Caption(fragment("caption-paused"))
        if table.winners:
            rest = fragment("caption-wins" if len(table.winners) == 1 else "caption-share")
            return Caption(listed(self.game.names[player] for player in table.winners), rest, table.winners)
        return Caption(fragment("caption-over")) if table.ended else self._caption_in_play()

    def notes(self) -> Iterator[SmallPrint]:
        """Yields the small print under the caption."""
        game, table = self.game, self.game.table
        if table.tie_broken:
            yield SmallPrint(
                self.say("tie-broken", name=game.names[table.winners[0]], set=set_word(game.rules.set_size))
            )
        if not (table.ended or table.ask or game.paused):
            yield from () if game.under_way else [SmallPrint(the_deal(game, self.say))]
            yield from self._things_to_do()

    def describe(self, made: PlayedMove) -> str:
        """Words a move for the list from which it can be changed."""
        game, say, move = self.game, self.say, made.move
        player = getattr(move, "player", None)
        name = fragment("someone") if player is None else game.names[player]
        match move:
            case moves.Ask(target, rank, asker):
                return describe(Asked(game.table.turn if asker is None else asker, target, rank), game, say)
            case moves.Give(count):
                return say("made-give", cards=counted(count, fragment("card")) if count else plural(fragment("card")))
            case moves.Book(_, rank):
                laid = made.happening.after.table.sets
                maker = next((each.player for each in reversed(laid) if each.rank == rank), game.table.turn)
                return describe_set(Laid(maker if player is None else player, rank), game, say)
            case moves.Card(rank):
                return describe(Flipped(rank), game, say)
            case moves.King(shown=False):
                return say("made-no-king")
            case moves.Treat(_, int(count)):
                return say("made-treat-of", name=name, sips=counted(count, self.SIP))
            case moves.Failed(None) | moves.Slowest(None) | moves.Highest(None):
                name = fragment("nobody")
        return say(f"made-{move.__struct_config__.tag}".replace("_", "-"), name=name)
