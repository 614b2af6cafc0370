"""Measures gofish. Run it with: python -m benchmarks"""
