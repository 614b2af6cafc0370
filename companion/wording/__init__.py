"""Turns the table, and changes on it, into spoken lines."""
