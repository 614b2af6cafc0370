"""Saved games, history, presets and settings."""
