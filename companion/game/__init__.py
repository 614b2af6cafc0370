"""The rules, the moves, the log and the table. Everything here is exact: it has no chances, I/O, clock or English."""
