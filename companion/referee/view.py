"""What a screen may know: a frozen picture of the referee."""

from dataclasses import dataclass
from typing import Literal, NamedTuple


class Noun(NamedTuple):
    one: str
    many: str

    def counted(self, count: int) -> str:
        return f"{count} {self.one if count == 1 else self.many}"


NO_NOUN = Noun("", "")


@dataclass(frozen=True)
class PlayerView:
    name: str
    sets: tuple[str | None, ...] = ()  # Each set is given by its rank, or by None if that was not heard.
    sips: int | None = None  # It is None in a game that counts no sips.
    finished_drinks: int = 0
    status: Literal["playing", "out", "left"] = "playing"
    winner: bool = False
    praise: str = ""  # Each player gets a kind word when a family game is over.
    guesses: tuple[int, ...] = ()  # These index the sets that nobody called and the cards do not force.
    at_least: bool = False  # They may well have more sets than these.
    drinking: bool = True
    drinks_now: str = ""  # Words such as "2 sips" are shown here for a few seconds.
    limit: int | None = None  # This is the most sips that they may be given.
    said_as: str = ""  # The referee pronounces their name as this is spelled.


OWN_DECK, LAST_DECK = "+own", "+last"  # These are the names of the decks on offer that have none of their own.


@dataclass(frozen=True)
class CardView:
    rank: str
    name: str  # This is what is asked for, such as "sevens" or "rice".
    written: str  # This is what is on the card.
    emoji: str  # It is empty unless the card is a picture that has an emoji.
    in_play: bool


@dataclass(frozen=True)
class MoveView:
    """One of the latest moves, which can be changed by a tap."""

    entry: int
    place: int
    kind: str  # This is the move's tag in a saved game.
    text: str


@dataclass(frozen=True)
class Option:
    """A preset, a house rule or a deck that set-up can choose."""

    name: str
    title: str
    about: str
    grown_up: bool  # It involves drinking.
    presets: tuple[str, ...] = ()  # A house rule or a deck goes with only these presets.


@dataclass(frozen=True)
class QuestionView:
    number: int  # Questions are numbered, so that one that is asked again can be told from one still open.
    about: str
    text: str
    choices: tuple[str, ...]
    player: str | None
    rank: str | None


@dataclass(frozen=True)
class NoteView:
    text: str
    draws: int | None = None  # It tells this player to take cards from the pond.


@dataclass(frozen=True)
class ChoiceView:
    label: str
    rare: bool = False  # A screen may keep it behind "Other".
    warning: str = ""  # A screen asks this before it sends the choice.
    player: int | None = None  # The choice is this player.
    yes: bool | None = None  # The choice is a yes, or a no.


@dataclass(frozen=True)
class Prompt:
    """A question to be answered by touch, whether or not it has been spoken yet."""

    text: str
    choices: tuple[ChoiceView, ...]
    key: str  # A screen sends this back with the answer.
    repeats: bool = False  # The same answer may be meant several times running.
    player: int | None = None  # The question is about this player.


@dataclass(frozen=True)
class PriceView:
    of: str
    title: str
    sips: int


@dataclass(frozen=True)
class Terms:
    """What a table may set for itself, as it now stands."""

    deal: int
    prices: tuple[PriceView, ...]
    has_drinks: bool
    limit: int | None  # This is everyone's limit.


@dataclass(frozen=True)
class DeckForm:
    """The deck as it stands, in the words that would give it again."""

    cards: str = ""  # Each card is on a line of its own.
    each: int = 4
    open: bool = False
    size: int | None = None
    question: str = ""
    yes: str = ""
    no: str = ""
    title: str = ""  # It is empty unless the user has saved the deck.


@dataclass(frozen=True)
class Form:
    """What set-up needs, beside the players and the rules."""

    automatic: tuple[str, ...] = ()  # The number of players turns these house rules on.
    deck: str = ""  # This is the name of the option that is chosen.
    decks: tuple[Option, ...] = ()
    own_deck: DeckForm = DeckForm()
    deck_problem: str = ""  # This says why the deck that was last sent was refused.
    last_table: str = ""
    problem: str = ""  # This says why the game cannot be dealt as it stands.
    can_go_back: bool = False


@dataclass(frozen=True)
class Loading:
    title: str
    percent: int | None = None


@dataclass(frozen=True)
class View:
    phase: Literal["setup", "playing", "paused", "over"] = "setup"
    over: bool = False  # This stays true if a finished game is paused.
    game: int = 0  # This changes whenever another game comes on show.
    title: str = "Go Fish"
    preset: str = "family"
    house: tuple[str, ...] = ()
    set_size: int = 0  # It is 0 during set-up, and in a game without sets.
    counts_sips: bool = False
    set_noun: Noun = NO_NOUN
    sip_noun: Noun = NO_NOUN
    players: tuple[PlayerView, ...] = ()
    turn: int | None = None  # This is an index into `players`.
    asked: int | None = None  # This player should answer now.
    pond: tuple[int, int] | None = None  # These are the fewest and the most cards that it can hold.
    unassigned_sips: int = 0
    headline: str = "Go Fish"
    caption: str = ""  # These words read on from the headline.
    featured: tuple[int, ...] = ()  # The headline is about these players.
    notes: tuple[NoteView, ...] = ()  # These tell of the deal, of refills, or of why a tie was won.
    card: str | None = None  # This rank is being asked for, or is to be beaten.
    cards: tuple[CardView, ...] = ()  # There is one for each rank that is known to be in the deck.
    playing_cards: bool = True
    open_deck: bool = False  # A move may name a card that is not among `cards` yet.
    awaiting: Literal["ask", "ask_or_catch", "answer", "flip"] | None = None
    moves: tuple[MoveView, ...] = ()  # The latest comes first.
    last_move: str = ""  # An example is "Maya asked Leo for sevens".
    said: str = ""  # This is the referee's latest line.
    subtitle: str = ""  # This is what it is saying, without anything that is shown elsewhere.
    question: QuestionView | None = None  # It has asked this aloud, and is waiting for the answer.
    prompt: Prompt | None = None
    transcript: str = ""  # The recogniser's own words appear only if the user asked for them.
    notices: tuple[str, ...] = ()  # Each says what is wrong, and the cure.
    level: float | None = None  # This is the microphone's level from 0 to 1, if there is a microphone.
    presets: tuple[Option, ...] = ()
    house_rules: tuple[Option, ...] = ()
    terms: Terms | None = None
    repeats_asks: bool = False
    form: Form | None = None  # It is None except during set-up.
    offered: "View | None" = None  # This saved game could be carried on.
    loading: Loading | None = None  # This is shown until the referee is ready.
