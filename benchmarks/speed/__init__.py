"""Races against peers. Each module has `races()`."""
