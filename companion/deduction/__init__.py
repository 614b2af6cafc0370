"""Works out a game of Go Fish from what was overheard. Start at deduction.py; the chances are in likelihood.py."""
