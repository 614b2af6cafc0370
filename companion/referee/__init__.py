"""The one loop that joins hearing, the game and the voice."""
