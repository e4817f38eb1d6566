"""Loops of filtered noise, made once, so that playing noise costs no more than reading it."""

import numpy as np

from models.synth.instrument import Noise
from models.synth.state import HIGHEST_HZ, NOISE_SAMPLES, SLICE

METAL_SPREAD = 2.2  # at `metal = 1`, the deviation of the log of each line's amplitude


class NoiseLoops:
    def __init__(self, rate_hz: int) -> None:
        self._frequencies_hz = np.fft.rfftfreq(NOISE_SAMPLES, 1 / rate_hz)[1:]
        self._rows: dict[tuple[tuple[float, float], float], int] = {}

    def row(self, noise: Noise) -> int:
        return self._rows.setdefault((noise.band_hz, noise.metal), len(self._rows))

    def table(self) -> np.ndarray:
        """A row for each loop, as strong as a full sine, running one slice past its end so that no read wraps."""
        random = np.random.default_rng(0)
        phases = np.exp(2j * np.pi * random.random(len(self._frequencies_hz)))
        lines = np.minimum(random.standard_normal(len(self._frequencies_hz)), 2.5)
        table = np.zeros((len(self._rows), NOISE_SAMPLES + SLICE), np.float32)
        squares = self._frequencies_hz**2
        for ((low_hz, high_hz), metal), row in self._rows.items():
            band = 1 / np.sqrt((1 + (low_hz**2 / squares) ** 3) * (1 + (squares / high_hz**2) ** 3))
            band *= self._frequencies_hz < max(HIGHEST_HZ, high_hz)
            loop = np.fft.irfft(np.append(0, band * phases * np.exp(METAL_SPREAD * metal * lines)))
            table[row] = np.resize(loop / (loop.std() * np.sqrt(2)), table.shape[1])
        return table
