"""A question of the referee's. It carries all that there is to know about it, so nothing else has to recognise it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from companion.cards.english import card_name
from companion.game.deck import Deck, Rank
from companion.game.moves import Player
from companion.parsing.commands import Reply
from companion.parsing.context import Expected
from companion.vocabulary import capitalised
from companion.wording.lines import fragment

Action = Callable[[], None]


class Choice(NamedTuple):
    """An answer that can be tapped. A tap on it stands for this reply."""

    label: str
    reply: Reply
    words: str = ""  # This is how to say it. A choice without words is offered only on a screen.
    rare: bool = False  # A screen may keep it behind "Other".
    warning: str = ""  # A screen asks this before it sends the choice.


def nothing(*_: object) -> None:
    pass


@dataclass(frozen=True, eq=False)
class Question:
    about: str  # This names the question for programs that read `--states`.
    text: str
    expects: Expected | None = None
    choices: tuple[Choice, ...] = ()
    on_reply: Callable[[Reply], None] = nothing
    default: Action = nothing  # This is what happens if nobody answers.
    delay: float = 0.0  # The table has this many seconds to give the answer unasked.
    optional: bool = False  # The game can do without the answer, so questions like this one are rationed.
    standing: bool = False  # It stays on the screens after its time is up, because no later move will settle it.
    for_anyone: bool = False  # Any player may answer, even one who owes the answer to an ask.
    insists: bool = False  # If it is overtaken before its answer, it is asked once more.
    aloud: bool = True  # Otherwise it is only shown.
    repeats: bool = False  # The same answer may be meant several times running.
    written: str = ""  # A screen shows this, if the spoken words make no sense without those before them.
    player: str | None = None  # The question is about this player.
    rank: Rank | None = None

    def is_answered_by(self, reply: Reply) -> bool:
        """Speech takes time to recognise, so a spoken reply may be to an earlier question of another kind."""
        answer = {"player": reply.player, "count": reply.count, "rank": reply.rank}.get(self.expects or "", reply.yes)
        return answer is not None


YES_OR_NO = tuple(Choice(fragment(word), Reply(yes=word == "yes"), fragment(word)) for word in ("yes", "no"))


def yes_or_no(about: str, text: str, yes: Action, no: Action = nothing, default: Action = nothing) -> Question:
    return Question(about, text, "yes", YES_OR_NO, lambda reply: yes() if reply.yes else no(), default)


def which_player(
    about: str,
    text: str,
    players: Mapping[Player, str],
    then: Callable[[Player], None],
    nobody: tuple[str, Action] | None = None,
) -> Question:
    """`nobody` is the label and the effect of one more button, for when none of the players is the answer."""
    label, otherwise = nobody or ("", nothing)
    choices = [Choice(name, Reply(player=player), name) for player, name in players.items()]
    choices += [Choice(label, Reply())] if nobody else []

    def on_reply(reply: Reply) -> None:
        if reply.player is None:
            otherwise()
        else:
            then(reply.player)

    return Question(about, text, "player", tuple(choices), on_reply)


def which_rank(
    about: str, text: str, ranks: Iterable[Rank], deck: Deck, then: Callable[[Rank | None], None]
) -> Question:
    names = {rank: card_name(rank, deck).many for rank in ranks}
    choices = (Choice(capitalised(name), Reply(rank=rank), name) for rank, name in names.items())
    return Question(about, text, "rank", tuple(choices), lambda reply: then(reply.rank))
