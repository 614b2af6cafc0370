"""The table page: a live picture for a tablet or a television."""
