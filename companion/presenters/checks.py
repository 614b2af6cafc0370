"""Words a change to the game as a question, for when the referee is not sure that it was asked for."""

from collections.abc import Sequence

from companion.cards.english import card_name
from companion.game import moves
from companion.game.deck import Deck
from companion.game.log import Alias, Rename
from companion.game.repairs import Edit
from companion.game.rules import Rules
from companion.parsing.commands import Act, Adjust, Choose, Newcomer, Propose, Seats, SkipTurn
from companion.vocabulary import counted, number, set_word
from companion.wording.explanations import price_name
from companion.wording.lines import fragment


def check(act: Act, names: Sequence[str], rules: Rules) -> str:
    """Each kind of change has a line in config/lines.toml, which may use any of the act's players, ranks and counts."""
    player, rank, count = (getattr(act, field, None) for field in ("player", "rank", "count"))
    word = set_word(rules.set_size)
    values = {
        "name": "" if player is None else names[player],
        "ranks": card_name(rank, rules.deck).cards if rank else "",
        "count": number(count or 0),
        "word": getattr(act, "word", ""),
        "set": word,
        "things": counted(count or 0, word),
    }
    key: str
    match act:
        case Adjust(what, how, _, amount):
            key, values["things"] = how, counted(amount, word if what == "sets" else fragment("sip"))
        case Seats(how, _, other):
            key, values["other"] = how, names[other]
        case Propose("limit"):
            key = "limit" if count else "no-limit"
            values["whom"] = fragment("for-whom", name=values["name"]) if values["name"] else ""
        case Propose("deal"):
            key = "deal"
        case Propose(priced):
            key, values["what"] = "price", price_name(priced, rules)
        case Choose(rule=rule, wanted=wanted):
            key, values["what"] = "rule" if wanted else "no-rule", (rule or "").replace("-", " ")
        case Edit():
            key, values["what"] = "edit", edited_to(act, names, rules.deck)
        case moves.Owner(rank=None) | moves.Deny(rank=None) | SkipTurn(player=None):
            key = f"unnamed-{_KEYS[type(act)]}"
        case _:
            key = _KEYS[type(act)]
    return fragment(f"check-{key}", **values)


def edited_to(edit: Edit, names: Sequence[str], deck: Deck) -> str:
    if edit.answer:
        return fragment("a-hand-over" if isinstance(edit.answer, moves.Give) else "a-miss")
    if edit.rank:
        return card_name(edit.rank, deck).many
    return number(edit.count or 0) if edit.player is None else names[edit.player]


_KEYS: dict[type, str] = {
    moves.Turn: "turn",
    moves.Tally: "make",
    moves.Owner: "owner",
    moves.Deny: "deny",
    moves.LastSet: "last-set",
    moves.Giver: "giver",
    moves.Leave: "leave",
    moves.Stop: "stop",
    SkipTurn: "skip",
    Newcomer: "join",
    Rename: "rename",
    Alias: "alias",
}
