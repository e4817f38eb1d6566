"""Bringing files into a catalogue: finding them, reading them in workers, and storing each as it comes."""
