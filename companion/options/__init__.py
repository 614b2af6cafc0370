"""The players' choices: presets, house rules, decks and settings. The store package reads the user's own files."""
