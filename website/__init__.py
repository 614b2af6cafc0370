"""Builds the folder of static files from which gofish runs in a browser. docs/hosting.md says how to use it."""
