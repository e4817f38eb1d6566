"""How right the answers are, on the shared data."""
