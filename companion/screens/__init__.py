"""The terminal scoreboard and the table page."""
