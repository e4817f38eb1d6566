"""Everything that touches time, files, devices or people."""
