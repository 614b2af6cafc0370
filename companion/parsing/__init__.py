"""Parses the words of an utterance into scored meanings."""
