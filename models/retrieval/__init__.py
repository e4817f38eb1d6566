"""Finding music for movement, a rehearsed phrase, or one medium from another."""
