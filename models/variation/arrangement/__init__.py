"""Turning a planned phrase into notes for seven parts."""
