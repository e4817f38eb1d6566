"""Media, MIDI files, shows, catalogues and recordings."""
