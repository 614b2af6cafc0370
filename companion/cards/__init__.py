"""A table's own cards: how a deck is given, and what each card is called in a sentence."""
