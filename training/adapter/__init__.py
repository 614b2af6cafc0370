"""Trains the adapters in config/adapters. README.md has the method."""
