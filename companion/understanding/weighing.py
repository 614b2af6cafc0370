"""Ranks the meanings of an utterance by sound, by the recogniser's scores and by the game, and decides."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from companion.engines.protocol import Hearing
from companion.parsing.commands import Act, Names, has_call
from companion.parsing.context import Context
from companion.parsing.parser import Meaning, parse
from companion.parsing.words import words
from companion.understanding.candidates import (
    alike,
    begins_a_call,
    mentions_cards,
    sentences,
    shortlist,
    with_other_ranks,
)
from companion.understanding.meaning import Understood, understand_text
from companion.understanding.priors import surprise

LONGEST_CALL = 16  # words; anything longer is taken as it was transcribed
SHORT = 8  # words
SHORTLIST = 5
KEPT, KEPT_WITHIN = 4, 6.0  # how many meanings are passed on, and how far behind the best
Costs = dict[tuple[Act, ...], float]  # of each meaning; no acts is chatter


@dataclass(frozen=True)
class Thresholds:
    """In nats, on one engine's scale."""

    sure: float  # a transcript this confident is not questioned, if it is a move word for word
    sound: float  # the cost of sounding nothing like the transcript
    chatter: float  # the cost of being idle talk, for a transcript that sounds like a move
    card_talk: float  # on top, when it has a word like "sevens" in it
    stray_word: float  # the cost of leaving a word unexplained
    unheard: float  # no phrasing that costs more than this is believed
    per_word: float  # on top, for each word of the transcript
    clear: float  # a smaller lead earns a closer listen
    margin: float  # the lead that a move needs to be acted on
    guess_margin: float  # and over other moves, if no transcript had it word for word
    doubt: float  # a move that trails by less is asked about


THRESHOLDS = {
    "whisper": Thresholds(
        sure=-0.9, sound=10, chatter=12, card_talk=3, stray_word=5.5, unheard=15, per_word=1,
        clear=3, margin=0.3, guess_margin=1.5, doubt=2,
    ),
    # Reasoned, not measured. Listening again would tell it nothing new.
    "vosk": Thresholds(
        sure=0, sound=15, chatter=10, card_talk=3, stray_word=3, unheard=float("inf"), per_word=0,
        clear=0, margin=0.5, guess_margin=1.5, doubt=3,
    ),
}  # fmt: skip


@dataclass
class Listening:
    """One pass over the sound."""

    hearing: Hearing
    context: Context
    limits: Thresholds

    def __post_init__(self) -> None:
        self.text = " ".join(sentences(self.hearing.guesses[0]))
        self.literal = parse(self.text, self.context)
        self.confident = self.hearing.confidence is not None and self.hearing.confidence > self.limits.sure
        self._costs: dict[str, float] = {}

    @property
    def plain(self) -> bool:
        """Whether the transcript can be taken at its word."""
        whole = bool(self.literal.acts or self.literal.stray) and not self.literal.unknown
        naming = any(isinstance(act, Names) for act in self.literal.acts) and not self.context.names
        return not self.text or (self.confident and whole) or naming or len(words(self.text)) > LONGEST_CALL

    def rivals(self) -> list[str]:
        return shortlist([self.text, *self.hearing.guesses[1:]], self.context, SHORTLIST)

    def weigh(self, phrasings: Sequence[str]) -> None:
        if fresh := [each for each in dict.fromkeys([self.text, *phrasings]) if each not in self._costs]:
            self._costs |= map(
                lambda each, score: (each, self._penalty(each) - score), fresh, self.hearing.score(fresh)
            )

    def _penalty(self, phrasing: str) -> float:
        parsed, limits = parse(phrasing, self.context), self.limits
        if not parsed.acts:
            return 0 if parsed.stray else limits.chatter + limits.card_talk * mentions_cards(phrasing, self.context)
        unlike = 1 - alike(phrasing, self.text)
        return limits.sound * unlike + limits.stray_word * bool(parsed.unknown) + surprise(parsed.acts, self.context)

    def best(self, count: int) -> list[str]:
        """The likeliest phrasings that are moves."""
        return [each for each in sorted(self._costs, key=self._costs.__getitem__) if parse(each, self.context).acts][
            :count
        ]

    def costs(self) -> Costs:
        costs: Costs = {(): self.limits.unheard + self.limits.per_word * len(words(self.text))}
        for phrasing, cost in self._costs.items():
            acts = parse(phrasing, self.context).acts
            costs[acts] = min(cost, costs.get(acts, cost))
        return costs


def understand(listen: Callable[[bool], Hearing], context: Context, limits: Thresholds) -> Understood:
    """`listen` is told whether to listen closely."""
    setting_up = (
        context.mode == "setup"
    )  # no list of phrasings can help with new names, and only listening closely does
    first = Listening(listen(setting_up), context, limits)
    rivals = [] if first.plain else first.rivals()
    if rivals:
        first.weigh(rivals)
    meanings = _ranked(first.costs()) if rivals else understand_text(first.text, context).meanings
    if first.plain or setting_up or not _in_doubt(first, meanings):
        return _decide([first], meanings)

    second = Listening(listen(True), context, limits)
    if not second.text:
        return _decide([second], [Meaning(())])
    second.weigh([*first.best(2), *second.rivals()[:2]])
    leader = second.best(1)
    if leader and has_call(parse(leader[0], context).acts) and _guessed(leader[0], [first, second]):
        # No transcript had the rank, so its sound is a poor guide: let the engine try them all.
        first.weigh(with_other_ranks(leader[0], context))
    finalists = [*first.best(3), *second.best(2)]
    for listening in (first, second):
        listening.weigh(finalists)
    one, other = first.costs(), second.costs()
    return _decide([first, second], _ranked({acts: (one[acts] + other[acts]) / 2 for acts in one if acts in other}))


def _guessed(phrasing: str, passes: Sequence[Listening]) -> bool:
    return all(parse(phrasing, each.context).acts != each.literal.acts for each in passes)


def _in_doubt(first: Listening, meanings: Sequence[Meaning]) -> bool:
    if not first.limits.clear:
        return False
    if _lead(meanings) < first.limits.clear and not first.literal.stray:
        return True
    if meanings[0].acts:
        return meanings[0].acts != first.literal.acts
    return len(words(first.text)) < SHORT and (not first.confident or begins_a_call(first.text, first.context))


def _ranked(costs: Costs) -> tuple[Meaning, ...]:
    least = min(costs.values())
    ranked = sorted((Meaning(acts, cost - least) for acts, cost in costs.items()), key=lambda meaning: meaning.cost)
    return tuple(meaning for meaning in ranked[:KEPT] if meaning.cost <= KEPT_WITHIN)


def _lead(meanings: Sequence[Meaning]) -> float:
    return meanings[1].cost if len(meanings) > 1 else KEPT_WITHIN


def _decide(passes: Sequence[Listening], meanings: Sequence[Meaning]) -> Understood:
    last, acts = passes[-1], meanings[0].acts
    if acts:
        said = next((each for each in passes if each.literal.acts == acts), None)
        moves = [meaning for meaning in meanings if meaning.acts]
        clear = _lead(meanings) >= last.limits.margin and (said or _lead(moves) >= last.limits.guess_margin)
        return Understood((said or last).text, tuple(meanings), "act" if clear else "ask")
    if last.literal.stray and not last.literal.acts:
        return understand_text(last.text, last.context)
    return Understood(last.text, tuple(meanings), "ask" if _lead(meanings) < last.limits.doubt else "ignore")
