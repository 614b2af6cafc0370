"""The table page, a live web view of the game for a tablet or a television."""
