"""Measurements of speed and accuracy. Run each from the top of the project: `python -m benchmarks.NAME`."""
