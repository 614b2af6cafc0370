"""Ranks the meanings of an utterance and decides whether to act, ask or ignore."""
