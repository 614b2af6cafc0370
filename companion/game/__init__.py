"""The rules, the moves, the log and the table. Everything here is exact: it computes no chances, and has no I/O."""
