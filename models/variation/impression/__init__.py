"""Modular networks, from a scene to a mood and from a variation to an impression: average, personal and gate."""
