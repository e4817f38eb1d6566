"""Measurements of speed and accuracy. Run one with `uv run python -m benchmarks.NAME`."""
