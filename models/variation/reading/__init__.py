"""Finding the melody, bars, key, phrases and chords of a piece."""
