"""Tells moves from chatter by the company they keep: "any twos?" against "any two pound coins?"."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from companion.language.phrasebook import Company, phrasebook
from companion.language.pieces import Piece

GLUE = {"player", "correction", "aside", "ref"}  # mean nothing by themselves
SCRAPS = {"yes", "no", "number", "rank"}
MOVES = {"ask", "give", "go-fish", "book"}
STARTERS = {"here", "whose", "what", "how"}  # a phrase that begins with one of these begins a sentence
DENIALS = {"not", "never", "no", "without", "say", "says", "said"}
# Neighbours that vouch for each other, whatever else was said: "Yes, two." "Kings, Leo?"
VOUCHING = {("yes", "number"), ("yes", "give"), ("no", "go-fish"), ("rank", "player"), ("player", "rank")}


def trusted(pieces: Sequence[Piece]) -> list[Piece]:
    """The pieces that are likely to have been meant, given the unknown words around them."""
    addressed = any(piece.intent == "ref" for piece in pieces)
    all_known = all(piece.phrase for piece in pieces)
    said = [piece for piece in pieces if piece.intent != "aside" or piece.words[-1].text == "sorry"]
    vouched, corrections = _vouched(said), _corrections(said)
    kept: list[Piece] = []
    framed = False
    for clause in _clauses(pieces):
        framed = framed or any(_frames(clause[at:], phrasebook().past) for at in range(len(clause)))
        for index, piece in enumerate(clause):
            framed = framed or _frames(clause[index:], phrasebook().framing)
            if piece.phrase is None or (piece.phrase.needs_ref and not addressed):
                continue
            before, after = clause[:index], clause[index + 1 :]
            if piece in corrections:
                fits = all(other.phrase for other in before) and _ends_cleanly(piece, after, addressed)
            elif piece.company is Company.ALONE:
                welcome = all_known or piece in vouched or (addressed and piece.intent not in SCRAPS)
                fits = welcome and all(other.phrase for other in clause)
            else:
                fits = _starts_cleanly(piece, before, addressed) and _ends_cleanly(piece, after, addressed)
            if piece.intent in GLUE or (fits and not framed):
                kept.append(piece)
        framed = framed and clause[-1].pause == ","
    return kept


def _vouched(said: Sequence[Piece]) -> set[Piece]:
    return {
        piece
        for pair in pairwise(said)
        if (pair[0].intent, pair[1].intent) in VOUCHING and pair[0].pause in ("", ",")
        for piece in pair
    }


def _corrections(said: Sequence[Piece]) -> set[Piece]:
    """The rank or number in "any fives, no wait, sixes"."""
    found = set()
    moved = correcting = False
    for piece in said:
        if correcting and piece.intent in ("rank", "number"):
            found.add(piece)
        correcting |= moved and piece.intent in ("correction", "aside")
        moved |= piece.intent in MOVES
    return found


def _clauses(pieces: Sequence[Piece]) -> list[list[Piece]]:
    clauses: list[list[Piece]] = [[]]
    for piece in pieces:
        clauses[-1].append(piece)
        if piece.pause:
            clauses.append([])
    return [clause for clause in clauses if clause]


def _frames(pieces: Sequence[Piece], frames: Collection[str]) -> bool:
    text = " ".join(word.text for piece in pieces[:3] for word in piece.words)
    return pieces[0].phrase is None and any(f"{text} ".startswith(f"{frame} ") for frame in frames)


def _starts_cleanly(piece: Piece, before: Sequence[Piece], addressed: bool) -> bool:
    if all(other.phrase for other in before):
        return True
    first, previous = piece.words[0].text, before[-1].words[-1].text
    if piece.intent == "ask" and first in ("any", "do", "got") and piece.company is Company.ANYWHERE:
        # Hardly anything but an ask has "any sevens" in it, except talk about not having them.
        return DENIALS.isdisjoint(word.text for other in before[-3:] for word in other.words)
    long = len(piece.words) > 2 and piece.intent != "give"
    distinctive = piece.company is Company.ANYWHERE or piece.get("rank") or first in STARTERS or long
    if distinctive or (addressed and piece.intent not in MOVES):
        return previous not in phrasebook().embedding or before[-1].intent == "aside"
    return before[-1].intent in ("correction", "ref", "yes")


def _ends_cleanly(piece: Piece, after: Sequence[Piece], addressed: bool) -> bool:
    book = phrasebook()
    strange = [other.words[0].text for other in after if other.phrase is None]
    if not strange or after[0].intent == "ref" or (addressed and len(piece.words) > 2 and piece.intent not in MOVES):
        return True
    if piece.get("rank") and piece.words[-1].text.endswith("s"):
        # Little but cards comes in "sevens", unless they are the subject, or are somewhere else: "in the cricket".
        following = after[0].words[0].text
        return following not in book.verbs and (following not in ("in", "at") or set(strange) <= book.harmless)
    if piece.company is Company.ANYWHERE and after[0].phrase and after[0].intent not in ("number", "rank"):
        return True
    return strange[0] in book.openers or set(strange) <= book.harmless
