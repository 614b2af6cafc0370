"""Ranks the readings of an utterance and decides whether to act, ask or ignore."""
