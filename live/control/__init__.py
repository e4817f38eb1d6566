"""One table of commands, and the keys, OSC and MIDI bound onto it."""
