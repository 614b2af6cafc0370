"""What a table can choose: presets, house rules, decks and settings. The store reads the user's own files."""
