"""The emotion in music, and how well a piece matches a video."""
