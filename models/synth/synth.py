"""The built-in synth: MIDI in, stereo out.

A slice is made only once all its messages are known, so the sound runs one slice behind them. In return every note
starts on its own sample, and the sound is the same however it is cut into blocks.
"""

import math
from collections.abc import Mapping
from operator import itemgetter

import numpy as np

from models.synth import channel as midi
from models.synth.instrument import Drum, Instrument
from models.synth.mixer import DESK, SMOOTHING_S, mix_slices
from models.synth.noise import NoiseLoops
from models.synth.programs import voice_drums, voice_programs
from models.synth.reverb import build_hall
from models.synth.state import CURRENT, SLICE, TARGET
from models.synth.voices import Voices

SILENCE_FADE_S = 0.005


class Synth:
    def __init__(self, instruments: Mapping[str, Instrument], rate_hz: int) -> None:
        loops = NoiseLoops(rate_hz)
        self._programs = voice_programs(instruments.values(), loops, rate_hz)
        self._drums = voice_drums(instruments.values(), loops, rate_hz)
        self._voices = Voices(rate_hz)
        self._channels = [midi.Channel() for _ in range(16)]
        self._pedalled: list[set[int]] = [set() for _ in self._channels]
        self._controls = np.array([[channel.controls()] * 2 for channel in self._channels], np.float32)
        self._hall, self._ring = build_hall(rate_hz)
        smoothing = 1 - math.exp(-SLICE / (SMOOTHING_S * rate_hz))
        self._machinery = (
            *(self._voices.records, self._voices.layers, self._controls, smoothing, loops.table()),
            *(self._hall, self._ring, np.zeros(1, DESK)),
        )
        fade_samples = SLICE * math.ceil(SILENCE_FADE_S * rate_hz / SLICE)
        self._silence_fade = np.cos(np.linspace(0, np.pi / 2, fade_samples, dtype=np.float32))[:, None] ** 2
        self._queue: list[tuple[int, bytes]] = []  # by the sample at which each is due
        self._played = self._made = 0  # samples handed out, and samples mixed
        self._ahead = np.zeros((SLICE, 2), np.float32)  # mixed, but not yet handed out
        self._fading = self._ahead[:0]  # the last of a silenced sound
        mix_slices(*self._machinery, self._fading)  # Compile now, not when sound is due.

    def send(self, message: bytes, offset_samples: int = 0) -> None:
        """Queue a MIDI message for that sample of the next block, or beyond it."""
        if midi.is_playable(message):
            self._queue.append((self._played + max(offset_samples, 0), message))

    def render(self, frames: int) -> np.ndarray:
        """The next block, as float32 (frames, 2). It is the caller's to keep or change."""
        self._played += frames
        end = self._played - self._played % SLICE
        block = np.empty((len(self._ahead) + end - self._made, 2), np.float32)
        block[: len(self._ahead)] = self._ahead
        fresh = unmixed = block[len(self._ahead) :]
        if self._queue:
            self._queue.sort(key=itemgetter(0))
            due = [entry for entry in self._queue if entry[0] < end]
            del self._queue[: len(due)]
            for sample, message in due:
                unmixed = self._mix(unmixed, sample - sample % SLICE)
                self._obey(message, sample % SLICE)
        self._mix(unmixed, end)
        if len(self._fading):
            fresh[: len(self._fading)] += self._fading[: len(fresh)]
            self._fading = self._fading[len(fresh) :]
        self._ahead = block[frames:]
        return block[:frames]

    def silence(self) -> None:
        """Cut every voice and the hall within a few milliseconds. Queued notes are dropped; later ones play."""
        last = np.empty((len(self._silence_fade), 2), np.float32)
        mix_slices(*self._machinery, last)
        last *= self._silence_fade
        last[: len(self._fading)] += self._fading
        self._fading = last
        self._queue = [entry for entry in self._queue if entry[1][0] & 0xF0 != midi.NOTE_ON]
        self._voices.clear()
        self._ring[:] = self._hall["filtered"] = 0

    def _mix(self, unmixed: np.ndarray, until_sample: int) -> np.ndarray:
        count = until_sample - self._made
        if count:
            mix_slices(*self._machinery, unmixed[:count])
            self._made = until_sample
        return unmixed[count:]

    def _obey(self, message: bytes, delay_samples: int) -> None:
        kind, number = message[0] & 0xF0, message[0] & 0x0F
        channel = self._channels[number]
        if kind == midi.NOTE_ON and message[2]:
            self._start(number, message[1], message[2], delay_samples)
        elif kind in (midi.NOTE_ON, midi.NOTE_OFF):
            self._lift(number, {message[1]})
        elif kind == midi.PROGRAM:
            channel.program = message[1]
        else:
            if kind == midi.PITCH_BEND:
                channel.bend = (message[2] * 128 + message[1]) / 8192 - 1
            else:
                self._control(number, message[1], message[2])
            self._controls[number, TARGET] = channel.controls()

    def _start(self, number: int, note: int, velocity: int, delay_samples: int) -> None:
        if number == midi.DRUM_CHANNEL and self._drums:
            voicing, row = self._drums[note]
        else:
            voicing, row = self._programs[self._channels[number].program], note
        if isinstance(voicing.sound, Drum):
            self._voices.cut(number, voicing.sound.chokes)
        if self._voices.is_silent(number):  # There is nothing to click, so the controls need not glide.
            self._controls[number, CURRENT] = self._controls[number, TARGET]
        self._pedalled[number].discard(note)
        self._voices.start(voicing, row, number, note, velocity, delay_samples)

    def _lift(self, number: int, notes: set[int]) -> None:
        if self._channels[number].pedal_down:
            self._pedalled[number] |= notes
        elif number != midi.DRUM_CHANNEL or not self._drums:
            self._voices.release(number, notes)

    def _control(self, number: int, controller: int, value: int) -> None:
        channel = self._channels[number]
        if controller == midi.SOUND_OFF:
            self._voices.cut(number)
        elif controller == midi.RESET_CONTROLLERS:
            channel.reset_controllers()
        elif controller >= midi.NOTES_OFF:  # The mode changes above it end all notes too.
            self._lift(number, set(range(128)))
        else:
            channel.controllers[controller] = value
        if self._pedalled[number] and not channel.pedal_down:
            self._lift(number, self._pedalled[number])
            self._pedalled[number].clear()
