"""Approximate pronunciations of English words, taken from the dictionary or else guessed from the spelling.

A sound is a string with one character for each phoneme. Capitals A E I O U are the long vowels, W is "ow", Y is "oy", 3
is "er", T is "th", S is "sh", C is "ch" and N is "ng".
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from rapidfuzz.distance import Levenshtein

from companion.parsing.dictionary import pronunciation

# An ARPAbet phoneme that is not listed here is written as its first letter, in lower case.
_PHONEMES = {
    "AA": "o", "AO": "o", "AH": "u", "AH0": "a", "AW": "W", "AY": "I", "ER": "3", "EY": "A", "IY": "E", "OW": "O",
    "OY": "Y", "UW": "U", "CH": "C", "DH": "T", "NG": "N", "SH": "S", "TH": "T", "ZH": "S",
}  # fmt: skip

_CONSONANT = "[b-df-hj-np-tv-z]"
_RULES = [
    (re.compile(pattern), sound)
    for pattern, sound in [
        ("^kn|^gn", "n"), ("^wr", "r"), ("wh", "w"), ("mb$", "m"), ("ph", "f"),
        ("eigh", "A"), ("igh", "I"), ("ough|augh", "o"), ("(?<=[aeiou])h(?![aeiouy])", ""),
        ("(?<=[sxz])es$|(?<=[cs]h)es$", "is"), ("(?<=[sc]h)ed$|(?<=[kp])ed$", "t"),
        ("air|are(?=s?$)", "er"), ("ore(?=s?$)|oor|oar", "or"), ("ere$|ear|eer", "Er"),
        ("c(?=[eiy])", "s"), ("dge|(?<!g)ge$", "j"),
        *((f"{vowel}(?={_CONSONANT}e[sd]?$)", vowel.upper()) for vowel in "aeiou"),
        (f"(?<=[AEIOU]{_CONSONANT})e(?=[sd]?$)", ""),
        ("t?ch", "C"), ("sh|ti(?=on)", "S"), ("th", "T"), ("ng", "N"), ("qu", "kw"), ("x", "ks"), ("ck|c|q", "k"),
        ("ee|ea|ie(?=s?$)|ey$", "E"), ("a[iy]|ei", "A"), ("oo|ew|ue|eu|ui", "U"), ("oa|ow|oe", "O"),
        ("ou", "W"), ("o[iy]", "Y"), ("a[uw]", "o"), ("[eiu]r(?=[^aeiouAEIOU])|[iu]r$|(?<=..)er$", "3"),
        ("(?<=^.)y(?=$|[aeo])|(?<=^..)(?<![aeiou].)y$", "I"), ("(?<=.)[yi]$|[ei](?=[aoO])", "E"), ("o$", "O"),
        ("(?<=^.)e$", "E"), ("(?<=[^aeiouAEIOU])y(?![aeiouAEIOU])", "i"), ("(?<=...)e$", ""),
        ("z$", "s"), (r"(.)\1+", r"\1"),
    ]
]  # fmt: skip

# The phonemes within each group are easily confused with each other.
_FAMILIES = ["aeAiEI", "ouOUWY3", "pbtdkg", "fvTh", "szSCj", "mnN", "lrwy"]
_WITH_FAMILIES = {ord(phoneme): f"{chr(0x100 + n)}{phoneme}" for n, kind in enumerate(_FAMILIES) for phoneme in kind}
_SPELLED = str.maketrans(
    dict(zip("AEIOUWY3TSCN", ["ay", "ee", "ie", "o", "oo", "ow", "oy", "er", "th", "sh", "ch", "ng"], strict=True))
)


def plain(text: str) -> str:
    """Return the text in lower case and without accents."""
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


@lru_cache(maxsize=8192)
def sound(word: str) -> str:
    if listed := pronunciation(word):
        phonemes = (_PHONEMES.get(each) or _PHONEMES.get(each[:2]) or each[0].lower() for each in listed)
        # A final "z" becomes "s", so that all plurals end in the same phoneme.
        return re.sub("z$", "s", "".join(phonemes))
    for pattern, phoneme in _RULES:
        word = pattern.sub(phoneme, word)
    return word


def homophones(one: Sequence[str], other: Sequence[str]) -> bool:
    """Whether two sequences of words sound the same.

    The dictionary is used if it has them all, since it is more exact.
    """
    if all(map(pronunciation, [*one, *other])):
        return _unstressed(one) == _unstressed(other)
    return "".join(map(sound, one)) == "".join(map(sound, other))


def _unstressed(words: Sequence[str]) -> list[str]:
    return [phoneme.rstrip("012") for word in words for phoneme in pronunciation(word)]


def blurred(phonemes: str) -> str:
    """Prefix each phoneme with its group's mark, so that confusing similar phonemes costs half an edit."""
    return phonemes.translate(_WITH_FAMILIES)


def likeness(one: str, other: str) -> float:
    """Return the similarity of two sounds, from 0 to 1."""
    return Levenshtein.normalized_similarity(blurred(one), blurred(other))


def sound_alikes(word: str) -> list[str]:
    """Return other spellings of a word for a recogniser that lacks it, whole and in syllables ("pree ya")."""
    phonemes = sound(plain(word))
    syllables = re.findall("[^aeiouAEIOUWY3]*[aeiouAEIOUWY3](?:[^aeiouAEIOUWY3]+$)?", phonemes)
    spellings = [plain(word), phonemes.translate(_SPELLED), " ".join(syllables).translate(_SPELLED)]
    return [*spellings, re.sub(r"\b(\w?)a\b", r"\1ah", spellings[-1])]
