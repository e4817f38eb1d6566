"""Thin drivers. Their calls can hang for good, so only worker processes import them."""
