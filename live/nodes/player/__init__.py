"""The player owns musical time. All that it tells the synth is MIDI, so an outside synth gets the same."""
