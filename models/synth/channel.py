"""What one MIDI channel remembers, and what its controllers mean."""

import math

DRUM_CHANNEL = 9
VOLUME, PAN, EXPRESSION, PEDAL, BRIGHTNESS, REVERB = 7, 10, 11, 64, 74, 91
SOUND_OFF, RESET_CONTROLLERS, NOTES_OFF = 120, 121, 123
NOTE_OFF, NOTE_ON, CONTROL, PROGRAM, PITCH_BEND = 0x80, 0x90, 0xB0, 0xC0, 0xE0
LENGTHS = {NOTE_OFF: 3, NOTE_ON: 3, CONTROL: 3, PROGRAM: 2, PITCH_BEND: 3}
BEND_SEMITONES = 2
BRIGHTNESS_STEPS_PER_OCTAVE = 64


def is_playable(message: bytes) -> bool:
    """Whether it is a whole message of a kind that the synths act on."""
    return len(message) > 1 and LENGTHS.get(message[0] & 0xF0) == len(message) and max(message[1:]) < 128


class Channel:
    def __init__(self) -> None:
        self.program = 0
        self.controllers = {VOLUME: 100, PAN: 64, BRIGHTNESS: 64, REVERB: 40}
        self.reset_controllers()

    def reset_controllers(self) -> None:
        """As General MIDI asks, this leaves the mix alone: volume, pan, brightness and reverb."""
        self.controllers |= {EXPRESSION: 127, PEDAL: 0}
        self.bend = 0.0  # from -1 to 1

    @property
    def pedal_down(self) -> bool:
        return self.controllers[PEDAL] >= 64

    def controls(self) -> tuple[float, float, float, float, float]:
        """Factors on the left, the right, the reverb send, the cutoff and the pitch."""
        values = self.controllers
        gain = (values[VOLUME] * values[EXPRESSION] / 127**2) ** 2
        angle = max(values[PAN] - 1, 0) / 126 * math.pi / 2
        return (
            gain * math.cos(angle),
            gain * math.sin(angle),
            gain * values[REVERB] / 127,
            2 ** ((values[BRIGHTNESS] - 64) / BRIGHTNESS_STEPS_PER_OCTAVE),
            2 ** (self.bend * BEND_SEMITONES / 12),
        )
