"""The conductor owns the cue list, and blends cue, dancer, room and catalogue into one intent."""
