"""How well a video and a piece go together: learned feature fusion beside a distance in affect."""
