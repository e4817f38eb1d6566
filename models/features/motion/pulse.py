"""The dancer's pulse."""

from collections import deque

import numpy as np

from models.features.motion.flow import Flow
from models.features.rhythm import STEPS_PER_OCTAVE, TEMPI_BPM, WINDOW_S, pulse_spectrum
from models.vocabulary import Pulse

RATE_HZ = 30.0


def strongest(spectrum: np.ndarray) -> tuple[float, float]:
    score = spectrum + 0.5 * (np.roll(spectrum, STEPS_PER_OCTAVE) + np.roll(spectrum, -STEPS_PER_OCTAVE))
    best = int(np.argmax(np.where((TEMPI_BPM > 66) & (TEMPI_BPM < 184), score, 0)))
    return float(TEMPI_BPM[best]), float(np.clip((score[best] - 2.5) / 3, 0, 1))


class PulseTracker:
    def __init__(self) -> None:
        self._times_s: deque[float] = deque()
        self._signals: deque[np.ndarray] = deque()
        self._due_s = 0.0
        self.pulse: Pulse | None = None

    def push(self, time_s: float, flow: Flow) -> tuple[float, ...]:
        self._times_s.append(time_s)
        self._signals.append(np.concatenate([flow.grid, flow.effort], axis=2).mean(axis=1).ravel())
        while time_s - self._times_s[0] > WINDOW_S:
            self._times_s.popleft()
            self._signals.popleft()
        if time_s < self._due_s or time_s - self._times_s[0] < 2:
            return ()
        self._due_s = time_s + 0.5
        even_s = np.arange(self._times_s[0], time_s, 1 / RATE_HZ)
        signals = np.stack([np.interp(even_s, self._times_s, each) for each in np.array(self._signals).T], axis=1)
        spectrum = pulse_spectrum(signals, RATE_HZ)
        tempo_bpm, confidence = strongest(spectrum)
        turn = np.angle(signals[:, 4::5].sum(axis=1) @ np.exp(2j * np.pi * tempo_bpm / 60 * (even_s - time_s)))
        beat_s = time_s + (turn / (2 * np.pi) + 0.3) % -1 * 60 / tempo_bpm
        self.pulse = Pulse(tempo_bpm, float(beat_s), confidence) if confidence > 0.1 else None
        return tuple(spectrum.tolist())
