"""The catalogue: one SQLite file that describes music, dances and pictures, and holds what was learned from them."""
