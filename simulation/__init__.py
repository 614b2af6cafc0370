"""A table with nobody at it, for the tests and benchmarks: dealt cards, synthetic voices, a sound card."""
