"""What the music does, from samples."""
