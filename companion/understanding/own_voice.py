"""Tells the referee's own words, come back through the microphone, from a player's."""

from rapidfuzz import fuzz

from companion.understanding.candidates import sound_of

OWN_VOICE = 80  # percent alike


def is_own_voice(heard: str, said: str) -> bool:
    part, whole = sound_of(heard), sound_of(said)
    return len(part) <= len(whole) + 8 and fuzz.partial_ratio(part, whole) >= OWN_VOICE
