"""Measurements of accuracy and speed: `python -m benchmarks.NAME --help`."""
