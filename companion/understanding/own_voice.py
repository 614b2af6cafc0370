"""Recognises the referee's own words when they come back through the microphone."""

from rapidfuzz import fuzz

from companion.understanding.candidates import sound_of

OWN_VOICE = 80  # A transcript is an echo if it matches a part of the referee's line by at least this percentage.


def is_own_voice(heard: str, said: str) -> bool:
    part, whole = sound_of(heard), sound_of(said)
    return len(part) <= len(whole) + 8 and fuzz.partial_ratio(part, whole) >= OWN_VOICE
