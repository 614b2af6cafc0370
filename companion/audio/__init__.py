"""Devices, files, playback, echo, and cutting sound into utterances."""
