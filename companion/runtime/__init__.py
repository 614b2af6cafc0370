"""Loops, playback, threads and real clocks."""
