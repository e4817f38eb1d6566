"""Voices and mixer: MIDI in, stereo samples out."""
