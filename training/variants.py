"""Makes more training lines out of the corpus, by changing what should make no difference to a line's meaning."""

import random
import re
from collections.abc import Iterator

from companion.parsing.intents import INTENTS, ONLY_TO_REF
from companion.vocabulary import capitalised, listed
from training.corpus import CONTEXTS, NAMES, QUESTIONS, Line

# Each of these is the fraction of the suitable lines that get one kind of variant.
BARE = 0.5  # It has no capitals or punctuation, as Vosk writes it.
WITH_AN_ASIDE = 0.2  # Some chatter comes before or after it.
MISPLACED = 0.1  # Chatter is said to the referee, or while the referee is waiting for an answer.
FORBIDDEN = 0.4  # An order to change the game is turned into an order not to.
WITHOUT_REF = 0.5  # A request is made without the word "Ref".
LISTS = 800  # This many lists of names are made up, so that an unusual name is not taken for another language.
# The same words have one of these intents only at certain moments.
OF_ONE_MOMENT = {"give", "go_fish", "lucky", "relay", "counting", "amend_give", "amend_count", "amend_miss"}
# These intents are likelier at some moments than at others.
TIMELY = {
    *OF_ONE_MOMENT,
    *("ask", "point", "book", "out", "coach", "challenge", "turn_talk", "turn", "amend_rank", "amend_player"),
    *("card", "failed", "slowest", "highest", "king", "no_king", "treat", "start", "wait", "names", "all_here", "yes"),
}
MOMENTS = ("turn", "turn", "asked", "missed", "pond", "setup", "how_many", "who", "whether")
POND_QUESTIONS = ("who", "who", "whether")
_OF_THE_POND = re.compile("last|slow|high|fail|king")  # In Fish Pond, a reply with one of these is a report.
_ORDER = re.compile(
    r"Ref, (skip|swap|pause|undo|redo|add|take|move|put|delete|remove|rename|start|end|reverse|change)\b"
)
_REF = re.compile(r"^Ref(eree)?, |, Ref(eree)?\b")
_DO_NOT = ("don't", "do not", "no, don't", "please don't", "no need to", "never")
_OF_THE_GAME = re.compile(
    rf"\b({'|'.join(NAMES)}|ref|no|not|yes|one|two|three|four|five|six|seven|eight|nine|ten|\d)", re.I
)


def varied(lines: list[Line]) -> Iterator[Line]:
    chatter = [line.text for line in lines if line.label == "none" and line.context == "turn"]
    asides = [
        text for text in chatter if 2 < len(text.split()) < 8 and text[-1] in ".!" and not _OF_THE_GAME.search(text)
    ]
    for line in [*lines, *_lists_of_names(lines)]:
        chance = random.Random(line.text)
        yield line
        yield from _at_other_moments(line, chance)
        if (INTENTS[line.intent].lead > 0 and (order := _ORDER.match(line.text))) and chance.random() < FORBIDDEN:
            yield line._replace(label="unclear", text=f"Ref, {chance.choice(_DO_NOT)} {line.text[order.start(1) :]}")
        if _is_plain_without_ref(line) and chance.random() < WITHOUT_REF:
            yield line._replace(text=capitalised(_REF.sub("", line.text)))
        if _bare(line.text) != line.text and chance.random() < BARE:
            yield line._replace(text=_bare(line.text))
        if chance.random() < WITH_AN_ASIDE and line.text[-1] in ".?!" and len(line.text.split()) > 2:
            aside = chance.choice(asides)
            yield line._replace(text=chance.choice([f"{aside} {line.text}", f"{line.text} {aside}"]))


def _is_plain_without_ref(line: Line) -> bool:
    """A short line needs the word, and so does "speak up", which is said to people too."""
    about_talk = line.intent in ("louder", "quieter", "slower", "faster", "talk_less", "talk_more", "repeat", "help")
    needs_ref = INTENTS[line.intent].caution == ONLY_TO_REF or about_talk or line.intent in ("why", "dispute", "undo")
    return bool(_REF.search(line.text)) and len(line.text.split()) > 4 and not needs_ref


def _bare(text: str) -> str:
    return " ".join(re.sub(r"[^\w']", " ", text.lower()).split())


def _at_other_moments(line: Line, chance: random.Random) -> Iterator[Line]:
    intent, length = INTENTS[line.intent], len(line.text.split())
    moments = [name for name in MOMENTS if intent.fits(CONTEXTS[name])]
    if line.context in QUESTIONS:
        yield line._replace(context=f"{line.context} after a miss")
        yield from [line._replace(context="setup")] * (line.intent == "yes")
        if line.context in POND_QUESTIONS and not _OF_THE_POND.search(line.text):
            yield line._replace(context=f"{line.context} in the pond")
    elif line.context == "pond" and line.intent != "none":
        yield line._replace(context=f"{chance.choice(POND_QUESTIONS)} in the pond")
    elif line.intent == "none":
        if line.context == "turn" and length > 3 and chance.random() < 2 * MISPLACED:
            elsewhere = line._replace(context=chance.choice(["setup", *QUESTIONS]))
            yield chance.choice([elsewhere, Line("turn", "unclear", f"Ref, {line.text}")])
    elif line.context == "setup":
        if "turn" in moments and line.intent != "turn":  # "Leo goes first" means something else in play.
            yield Line(chance.choice(["turn", "missed"]), line.label, f"Ref, {line.text}")
    elif line.intent not in OF_ONE_MOMENT and length > 2:
        # A table often plays on while it is being asked for a count, and "Leo, six please" is then no count.
        yield from [line._replace(context="how_many")] * (line.intent == "ask" and length < 6)
        yield Line(chance.choice(moments), line.label, chance.choice([line.text, _bare(line.text)]))


def _lists_of_names(lines: list[Line]) -> Iterator[Line]:
    chance = random.Random(0)
    lists = (line.text for line in lines if line.intent == "names")
    names = sorted(
        {name for text in lists for name in re.findall(r"(?<=, )[A-Z]\w+(?=,| and)|(?<=and )[A-Z]\w+", text)}
    )
    for _ in range(LISTS):
        some = chance.sample(names, chance.randint(1, 5))
        yield Line("setup", "names", chance.choice([f"{listed(some)}.", ", ".join(some), " ".join(some)]))
