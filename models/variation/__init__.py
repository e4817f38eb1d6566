"""Varying a theme toward a mood."""
