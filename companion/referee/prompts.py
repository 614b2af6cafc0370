"""A question as a screen shows it, and the reply that each of its buttons stands for."""

from msgspec.structs import replace

from companion.parsing.commands import Reply
from companion.parsing.context import Context
from companion.referee.inputs import Answer
from companion.referee.questions import Question
from companion.referee.view import Choice, Prompt
from companion.vocabulary import capitalised, plural
from companion.wording.lines import fragment

COUNTS = 6  # shown at once, around the likeliest


def prompt(question: Question) -> Prompt:
    return Prompt(question.written or question.text, tuple(_choices(question)))


def _choices(question: Question) -> list[Choice]:
    if question.about == "carry_on":
        return [Choice(fragment("carry-on")), Choice(fragment("new-game"), warning=fragment("game-is-lost"))]
    if question.expects == "count":
        first = max(0, question.likely - COUNTS // 2)
        return [Choice(str(count), rare=not first <= count < first + COUNTS) for count in range(question.most + 1)]
    labels = map(capitalised, question.choices) if question.expects == "rank" else question.choices
    nobody = [fragment("nobody")] if question.about in ("highest", "slowest", "shark", "prize") else []
    return [Choice(label) for label in (*labels, *nobody)]


def reply_to(question: Question, answer: Answer, context: Context) -> Reply | None:
    """None if the answer was to another question."""
    shown, at, tapped = prompt(question), answer.choice, Reply(tapped=True)
    if answer.question != shown.text or at not in range(len(shown.choices)):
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
