"""Simulated players, rooms and sound hardware, for the tests, the benchmarks and training."""
