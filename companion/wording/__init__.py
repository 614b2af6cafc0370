"""The table, and changes on it, to spoken lines."""
