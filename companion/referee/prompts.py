"""A question as a screen shows it, and the reply that each of its buttons stands for."""

from msgspec.structs import replace

from companion.game.deck import COURT
from companion.game.moves import LastSet
from companion.parsing.commands import Reply
from companion.parsing.context import Context
from companion.referee.inputs import Answer
from companion.referee.questions import Question
from companion.referee.view import Choice, Prompt
from companion.vocabulary import capitalised, plural
from companion.wording.lines import fragment

COUNTS = 6  # shown at once, around the likeliest


def prompt(question: Question) -> Prompt:
    text, repeats = question.written or question.text, question.about == "prize"
    # Each drink that is given out changes the prize's words, and the next tap may come before they are shown.
    return Prompt(text, tuple(_choices(question)), question.about if repeats else text, repeats)


def _choices(question: Question) -> list[Choice]:
    if question.about == "carry_on":
        return [Choice(fragment("carry-on")), Choice(fragment("new-game"), warning=fragment("game-is-lost"))]
    if question.expects == "count":
        first = max(0, question.likely - COUNTS // 2)
        return [Choice(str(count), rare=not first <= count < first + COUNTS) for count in range(question.most + 1)]
    if question.about == "rank":
        taxed = set(map(plural, COURT))
        return [Choice(capitalised(ranks), rare=ranks not in taxed) for ranks in question.choices]
    labels = map(capitalised, question.choices) if question.expects == "rank" else question.choices
    nobody = [fragment("nobody")] if question.about in ("highest", "slowest", "shark", "prize") else []
    unknown = [fragment("not-sure")] if isinstance(question.act, LastSet) else []
    return [Choice(label) for label in (*labels, *nobody, *unknown)]


def reply_to(question: Question, answer: Answer, context: Context) -> Reply | None:
    """None if the answer was to another question."""
    shown, at, tapped = prompt(question), answer.choice, Reply(tapped=True)
    if answer.question != shown.key or at not in range(len(shown.choices)):
        return None
    match question.expects:
        case "yes" | "ready":
            return replace(tapped, yes=at == 0)
        case "count":
            return replace(tapped, count=at)
        case "rank":
            return replace(tapped, rank={plural(rank): rank for rank in context.deck}.get(question.choices[at]))
        case "player" if at < len(question.choices) and question.choices[at] in context.names:
            return replace(tapped, player=context.names.index(question.choices[at]))
    return tapped
