"""Measurements of a whole running show."""
