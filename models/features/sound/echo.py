"""Takes Terpsi's own sound out of what the microphone hears.

The way from speakers to microphone is a filter, cut into partitions one frame long and learned in the frequency domain
by a Kalman filter (Enzner and Vary), which learns slowly while someone else plays. It follows the waveform, not the
notes, so a musician is kept even when playing Terpsi's chord on Terpsi's beat. Two things change the whole filter at
once, and are followed apart: the volume, and the drift between the clocks of two sound cards.
"""

import numpy as np
from scipy.fft import irfft, rfft

from models.features.sound.spectrum import FRAME_SAMPLES

PARTITIONS = 14  # frames of delay and reverberation
OPENING_FRAMES = 10  # of sound, over which the first guess at the echo's strength is made
LEVEL_FRAMES = 50
STRONGEST_COUPLING = 100.0  # power heard over power played
# Doubt gained in each frame: for a moving room, against the filter; for a new path, against the coupling.
ROOM_CHANGE, PATH_CHANGE = 2e-3, 6e-4
CERTAINTY = 0.3  # overlapping frames of music repeat each other, so each teaches less than theory says
STEER, DRIFT_STEER = 0.3, 0.05  # shares of an error in volume or timing mended in a frame
TINY = 1e-12

_BINS = FRAME_SAMPLES + 1
_ANGLES = np.linspace(0, np.pi, _BINS, dtype=np.float32)  # of each bin, for a delay of one sample
_SHAPE = 0.7 ** np.maximum(np.arange(PARTITIONS, dtype=np.float32) - 2, 0)[:, None]  # any delay to 0.3 s, then a decay
_SHAPE /= _SHAPE.sum()


def _power(spectrum: np.ndarray) -> np.ndarray:
    return spectrum.real**2 + spectrum.imag**2


def _spectrum(frame: np.ndarray) -> np.ndarray:
    return rfft(np.concatenate([np.zeros_like(frame), frame]))


class EchoCanceller:
    def __init__(self) -> None:
        self._last = np.zeros(FRAME_SAMPLES, np.float32)
        self._played = np.zeros((PARTITIONS, _BINS), np.complex64)  # newest first
        self._filter = np.zeros((PARTITIONS, _BINS), np.complex64)
        self._doubt = np.zeros((PARTITIONS, _BINS), np.float32)
        self._rest_power = np.zeros(_BINS, np.float32)
        self._levels = np.zeros(2)
        self._drift = 0.0  # samples a frame
        self._frames = 0

    def push(self, heard: np.ndarray, played: np.ndarray) -> np.ndarray:
        """Takes one frame of each, and gives what was heard without the echo."""
        self._played = np.roll(self._played, 1, axis=0)
        self._played[0] = rfft(np.concatenate([self._last, played]))
        self._last = played
        echo = irfft((self._filter * self._played).sum(axis=0))[FRAME_SAMPLES:]
        rest = heard - echo
        if played @ played > TINY * FRAME_SAMPLES:
            self._unsettle(heard, played)
            error = _spectrum(rest)
            self._learn(error)
            self._steer(_spectrum(echo), error)
        return rest if rest @ rest < 2 * (heard @ heard) else heard  # a filter gone wrong must not add an echo

    def _unsettle(self, heard: np.ndarray, played: np.ndarray) -> None:
        self._frames += 1
        self._levels += ([heard @ heard, played @ played] - self._levels) / min(self._frames, LEVEL_FRAMES)
        coupling = min(float(self._levels[0] / self._levels[1]), STRONGEST_COUPLING)
        unknown = coupling * (1 / OPENING_FRAMES if self._frames <= OPENING_FRAMES else PATH_CHANGE)
        self._doubt += ROOM_CHANGE * _power(self._filter) + unknown * _SHAPE
        np.minimum(self._doubt, STRONGEST_COUPLING, out=self._doubt)

    def _learn(self, error: np.ndarray) -> None:
        self._rest_power += (_power(error) + TINY - self._rest_power) / 3
        power = _power(self._played)
        # The error fills half a window, hence the twos.
        step = self._doubt / ((self._doubt * power).sum(axis=0) + 2 * self._rest_power)
        taps = irfft(self._filter + 2 * step * self._played.conj() * error)
        self._filter = rfft(taps[:, :FRAME_SAMPLES], 2 * FRAME_SAMPLES)
        self._doubt *= 1 - CERTAINTY * step * power

    def _steer(self, echo: np.ndarray, error: np.ndarray) -> None:
        """The error's part in phase with the echo is volume, and its part across is timing. Weak evidence is damped."""
        weights = 1 / (0.1 * _power(echo) + self._rest_power)
        agreement, strength = weights * error * echo.conj(), weights * _power(echo)
        gain = float(agreement.real.sum() / (strength.sum() + 100))
        slip = float(agreement.imag @ _ANGLES / (strength @ _ANGLES**2 + 10))
        self._drift = float(np.clip(self._drift + DRIFT_STEER * slip, -1, 1))
        self._filter *= (1 + STEER * gain) * np.exp(1j * (self._drift + STEER * slip) * _ANGLES)
