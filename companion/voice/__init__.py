"""Turns the referee's lines and sound cues into audio samples."""
