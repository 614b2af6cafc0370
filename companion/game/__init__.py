"""The rules, the moves and the table, as a pure function of the log. No I/O, clock or English."""
