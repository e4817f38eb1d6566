"""How much new sound begins at each hop, and the moments at which notes start.

Onset strength is the rise of each band's logarithmic level over the louder of its neighbours two hops before, so that
vibrato does not count (Böck and Widmer's SuperFlux). The logarithm bends at a fixed depth below the recent level of
the music, so a recording gives the same strengths at any gain.
"""

import numpy as np

from models.compiled import compiled
from models.features.sound.spectrum import BAND_HZ, HOP_RATE_HZ

REGISTER_EDGES_HZ = (120, 300, 700, 1600, 4000)  # kick, bass, two of melody, presence, cymbals
REGISTERS = len(REGISTER_EDGES_HZ) + 1
_REGISTER_OF_BAND = np.searchsorted(REGISTER_EDGES_HZ, BAND_HZ)
_POOLING = (np.eye(REGISTERS) / np.bincount(_REGISTER_OF_BAND))[_REGISTER_OF_BAND].astype(np.float32)

LAG_HOPS = 2
KNEE = 0.1  # as a share of the recent mean band
LEVEL_RELEASE = float(np.exp(-1 / (4.0 * HOP_RATE_HZ)))
QUIETEST_LEVEL = 1e-5  # dither is not music
ONSET_MARGIN = 0.07  # above the recent mean strength
ONSET_MEAN_HOPS = 12
ONSET_GAP_HOPS = 4


class OnsetStrength:
    def __init__(self) -> None:
        self._past = np.zeros((LAG_HOPS, len(BAND_HZ)), np.float32)
        self._level = QUIETEST_LEVEL

    def push(self, bands: np.ndarray, echo: np.ndarray | None = None) -> np.ndarray:
        """Strength by hop and register. Only what rises above `echo` counts."""
        joined = np.concatenate([self._past, bands])
        self._past = joined[-LAG_HOPS:]
        before = joined[:-LAG_HOPS] if echo is None else np.maximum(joined[:-LAG_HOPS], echo)
        ratios, self._level = _rises(bands, before, self._level)
        return np.log(ratios) @ _POOLING


@compiled(fastmath=True)
def _rises(bands: np.ndarray, before: np.ndarray, level: float) -> tuple[np.ndarray, float]:
    hops, count = bands.shape
    ratios = np.empty((hops, count), np.float32)
    for hop in range(hops):
        total = 0.0
        for band in range(count):
            total += bands[hop, band]
        level = max(total / count, level * LEVEL_RELEASE, QUIETEST_LEVEL)
        knee = np.float32(KNEE * level)
        for band in range(count):
            widened = max(before[hop, max(band - 1, 0)], before[hop, band], before[hop, min(band + 1, count - 1)])
            ratios[hop, band] = max((bands[hop, band] + knee) / (widened + knee), np.float32(1))
    return ratios, level


class OnsetPicker:
    """Peaks of strength that stand clear of the recent mean, known one hop after they fall."""

    def __init__(self) -> None:
        self._past = np.zeros(ONSET_MEAN_HOPS + 1, np.float32)
        self._hops = 0

    def push(self, strength: np.ndarray) -> np.ndarray:
        recent = np.concatenate([self._past, strength.mean(axis=1)])
        windows = np.lib.stride_tricks.sliding_window_view(recent, ONSET_MEAN_HOPS + 2)
        earlier, peak, later = windows[:, :-2], windows[:, -2], windows[:, -1]
        highest = (peak >= later) & (peak > earlier[:, -ONSET_GAP_HOPS:].max(axis=1))
        hops = self._hops - 1 + np.flatnonzero(highest & (peak > earlier.mean(axis=1) + ONSET_MARGIN))
        self._past = recent[len(strength) :]
        self._hops += len(strength)
        return hops / HOP_RATE_HZ
