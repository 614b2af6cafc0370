"""The registry of intents: everything that can be meant, with its slots, its act and how much care it needs.

A label in training/corpus and an entry in config/phrases.toml each name one of these.
"""

from collections.abc import Callable, Container, Mapping
from functools import partial
from math import inf
from typing import Any, NamedTuple

from companion.game import moves
from companion.game.log import Alias, Dry, Rename
from companion.game.repairs import Edit
from companion.parsing import commands
from companion.parsing.commands import SPEAKER, Act, Adjust, Choose, Newcomer, Remark, Reply, Request, Seats, Unsure
from companion.parsing.context import Context, Expected
from companion.parsing.grammar import Mode

Value = str | int | None
# Unless it is said to the referee, an intent must be this many nats likelier than chatter. Chatter is far commoner at
# a real table than in the corpus.
EXPECTED, USUAL, RARE, ONLY_TO_REF = 0.5, 1.5, 2.0, inf

# These are leads. What changes the game must be clear, and what is hard to take back is never done on a guess.
CLEAR, BEYOND_DOUBT, NEVER_ENOUGH = 2.0, 4.0, inf


class Slot(NamedTuple):
    mention: str  # It is filled by a mention of a player, a rank, a count, a word, a game or a rule.
    unsaid: tuple[Value, ...] = ()  # It may also take these values, which need no mention.
    within: Container[Value] | None = None


class Intent(NamedTuple):
    make: Callable[..., Act | None]  # It is given the slots, and any other fields of a phrase, by name.
    slots: Mapping[str, Slot] = {}  # A corpus label lists their values in this order.
    caution: float = RARE
    modes: Container[Mode] = ("go-fish", "fish-pond", "setup")
    answers: Container[Expected | None] | None = None  # It is a reply, so the referee must have asked for one of these.
    lead: float = -inf  # Unless it leads every other intent by this many nats, or is in plain words, it needs a yes.

    def fits(self, context: Context) -> bool:
        return context.mode in self.modes and (self.answers is None or context.expects in self.answers)


def _request(request: Request, caution: float = RARE, **care: Any) -> Intent:
    return Intent(lambda **_: request, caution=caution, **care)


def _change(make: Callable[..., Act], slots: Mapping[str, Slot], caution: float = RARE, **care: Any) -> Intent:
    return Intent(make, slots, caution, lead=CLEAR, **care)


def _count_of_sets(player: Value = None, count: int = 0) -> Act:
    return moves.Tally(player, count) if isinstance(player, int) else Reply(count=count, for_another=player == "them")


GO_FISH: set[Mode] = {"go-fish"}
POND: set[Mode] = {"fish-pond"}
SET_UP: set[Mode] = {"setup"}
PLAY, CALLS = GO_FISH | POND, GO_FISH | SET_UP
MAYBE_NAMED = {"player": Slot("player", (None,))}
PERSON, ANYONE = {"player": Slot("player", (SPEAKER,))}, {"player": Slot("player", (SPEAKER, None))}
TWO_PEOPLE = PERSON | {"other": PERSON["player"]}
RANK, MAYBE_RANK = {"rank": Slot("rank")}, {"rank": Slot("rank", (None,))}
NUMBER, HOW_MANY = {"count": Slot("count", (0,))}, {"count": Slot("count", (1,), range(1, 100))}
CARDS = {"count": Slot("count", (None,), (1, 2, 3))}
WORD = {"word": Slot("word")}

INTENTS: dict[str, Intent] = {
    "none": Intent(lambda: None, caution=0),
    # Play
    "ask": Intent(moves.Ask, MAYBE_NAMED | RANK, USUAL, CALLS),
    "point": Intent(moves.Ask, MAYBE_NAMED, USUAL, GO_FISH),
    "give": Intent(lambda count, player=None, rank=None: moves.Give(count, player), CARDS, RARE, GO_FISH),
    "go_fish": Intent(lambda **_: moves.GoFish(), {}, RARE, GO_FISH),
    "lucky": Intent(lambda **_: moves.Lucky(), {}, USUAL, GO_FISH),
    "book": Intent(moves.Book, MAYBE_NAMED | MAYBE_RANK, USUAL, CALLS),
    "out": Intent(moves.Out, ANYONE, USUAL, PLAY),
    "pond_empty": Intent(moves.PondEmpty, {}, USUAL, GO_FISH),
    "card": Intent(moves.Card, RANK, USUAL, POND),
    "failed": Intent(moves.Failed, {"player": Slot("player", (SPEAKER, None, "all"))}, USUAL, POND),
    "slowest": Intent(moves.Slowest, ANYONE, USUAL, POND),
    "highest": Intent(moves.Highest, ANYONE | MAYBE_RANK, USUAL, POND),
    "king": Intent(partial(moves.King, True), {}, USUAL, POND),
    "no_king": Intent(partial(moves.King, False), {}, USUAL, POND),
    "treat": Intent(moves.Treat, PERSON | {"count": Slot("count", (None,))}, USUAL, POND),
    # Remarks
    "coach": Intent(partial(Remark, "coaching"), {}, USUAL, GO_FISH),
    "relay": Intent(partial(Remark, "relayed_ask"), MAYBE_NAMED | MAYBE_RANK, USUAL, GO_FISH),
    "challenge": Intent(partial(Remark, "challenge"), {}, USUAL, GO_FISH),
    "turn_talk": Intent(partial(Remark, "turn_talk"), ANYONE, USUAL, PLAY),
    "counting": Intent(partial(Remark, "counting"), {"count": Slot("count")}, USUAL, GO_FISH),
    "names": Intent(lambda: None, modes=SET_UP),  # The names themselves are open words, which introductions.py reads.
    # Replies
    "yes": Intent(partial(Reply, yes=True), {}, EXPECTED, answers=("yes", "ready")),
    "no": Intent(partial(Reply, yes=False), {}, EXPECTED, answers=("yes",)),
    "number": Intent(
        _count_of_sets, {"player": Slot("player", (SPEAKER, None, "them"))} | NUMBER, EXPECTED, answers=("count",)
    ),
    "player": Intent(Reply, ANYONE, EXPECTED, answers=("player",)),
    "rank": Intent(Reply, RANK, EXPECTED, answers=("rank",)),
    # Repairs
    "turn": _change(moves.Turn, PERSON, USUAL),
    "tally": _change(moves.Tally, PERSON | NUMBER, USUAL, modes=GO_FISH),
    "owner": _change(moves.Owner, PERSON | MAYBE_RANK, USUAL, modes=GO_FISH),
    "deny": _change(moves.Deny, MAYBE_RANK, USUAL, modes=GO_FISH),
    "last_set": _change(moves.LastSet, PERSON, RARE, modes=GO_FISH),
    "giver": _change(moves.Giver, PERSON, RARE, modes=GO_FISH),
    "amend": Intent(Edit, modes=PLAY),
    "amend_rank": _change(Edit, RANK, USUAL, modes=PLAY),
    "amend_player": _change(Edit, PERSON, USUAL, modes=GO_FISH),
    "amend_count": _change(Edit, {"count": Slot("count", (), (1, 2, 3))}, USUAL, modes=GO_FISH),
    "amend_give": _change(lambda count: Edit(answer=moves.Give(count)), CARDS, USUAL, modes=GO_FISH),
    "amend_miss": _change(lambda: Edit(answer=moves.GoFish()), {}, USUAL, modes=GO_FISH),
    "add_sets": _change(partial(Adjust, "sets", "add"), PERSON | HOW_MANY, RARE, modes=GO_FISH),
    "remove_sets": _change(partial(Adjust, "sets", "remove"), PERSON | HOW_MANY, RARE, modes=GO_FISH),
    "add_sips": _change(partial(Adjust, "sips", "add"), PERSON | HOW_MANY, ONLY_TO_REF, modes=PLAY),
    "remove_sips": _change(partial(Adjust, "sips", "remove"), PERSON | HOW_MANY, RARE, modes=PLAY),
    "set_sips": _change(partial(Adjust, "sips", "make"), PERSON | NUMBER, RARE, modes=PLAY),
    # The players
    "dry": Intent(Dry, PERSON, USUAL, lead=BEYOND_DOUBT),
    "maybe_dry": Intent(lambda player: Unsure(Dry(player)), PERSON, USUAL),
    "dry_newcomer": Intent(commands.DryNewcomer),
    "wet": Intent(partial(Dry, dry=False), PERSON, USUAL, lead=NEVER_ENOUGH),
    "leave": Intent(moves.Leave, PERSON, USUAL, lead=NEVER_ENOUGH),
    "maybe_leave": Intent(lambda player: Unsure(moves.Leave(player)), PERSON, USUAL, PLAY),
    "join": _change(Newcomer, WORD | {"after": ANYONE["player"]}),
    "skip": _change(commands.SkipTurn, ANYONE, RARE, modes=PLAY),
    "swap": _change(partial(Seats, "swap"), TWO_PEOPLE),
    "sit_after": _change(partial(Seats, "after"), TWO_PEOPLE),
    "sit_before": _change(partial(Seats, "before"), TWO_PEOPLE),
    "reverse": _change(partial(Seats, "reverse"), {}),
    "rename": _change(Rename, PERSON | WORD),
    "alias": _change(Alias, PERSON | WORD, ONLY_TO_REF),
    "pronounce": _change(commands.Pronounce, ANYONE | WORD),
    # The game and its rules
    "choose": Intent(Choose),
    "game": _change(Choose, {"game": Slot("game")}),
    "rule": _change(Choose, {"rule": Slot("rule")}),
    "drop_rule": _change(partial(Choose, wanted=False), {"rule": Slot("rule")}),
    "deal": _change(partial(commands.Propose, "deal"), {"count": Slot("count")}),
    "price": _change(partial(commands.Propose, "price"), NUMBER),
    **{
        f"{priced}_price": _change(partial(commands.Propose, priced), NUMBER)
        for priced in ("miss", "card", "court_card", "set", "slowest", "prize")
    },
    "limit": _change(partial(commands.Propose, "limit"), ANYONE | {"count": Slot("count", (None,), range(1, 100))}),
    "stop": Intent(moves.Stop, {}, ONLY_TO_REF, PLAY, lead=NEVER_ENOUGH),
    # Requests without slots need an entry of their own only if they are not rare, or need more care.
    "last_ask": Intent(commands.LastAsk, ANYONE, RARE, PLAY),
    **{request.name.lower(): _request(request) for request in Request},
    **{each: _request(Request[each.upper()], USUAL) for each in ("score", "sips", "whose_turn", "who_won", "why")},
    **{each: _request(Request[each.upper()], modes=SET_UP) for each in ("wait", "all_here")},
    "start": _request(Request.START, modes=SET_UP, lead=BEYOND_DOUBT),
    **{
        each: _request(Request[each.upper()], ONLY_TO_REF)
        for each in ("unclear", "foreign", "hello", "thanks", "complaint", "peek", "resume", "delete_game")
    },
    **{each: _request(Request[each.upper()], ONLY_TO_REF, lead=NEVER_ENOUGH) for each in ("quit", "new_game")},
    "pause": _request(Request.PAUSE, ONLY_TO_REF, lead=CLEAR),
    "redo": _request(Request.REDO, lead=CLEAR),
    "undo": _request(Request.UNDO, USUAL, lead=NEVER_ENOUGH),
    "end": _request(Request.END, USUAL, modes=GO_FISH),
}
