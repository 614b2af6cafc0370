"""Words to moves and commands; events to spoken lines."""
