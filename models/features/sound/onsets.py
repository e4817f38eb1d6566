"""How much new sound begins at each hop, and the moments at which notes start.

Onset strength is the rise of each band's logarithmic level over the louder of its neighbours two hops before, so that
vibrato does not count (Böck and Widmer's SuperFlux). The logarithm bends at a fixed depth below the recent level of
the music, so a recording gives the same strengths at any gain. It hears a hi-hat as well as a snare, so the accent
that beats are found in is half this and half the plain rise, in which loud hits count most.
"""

import aubio
import numpy as np

from models.compiled import compiled
from models.features.sound.frame import ANALYSIS_RATE_HZ
from models.features.sound.spectrum import BAND_HZ, HOP_RATE_HZ

REGISTER_EDGES_HZ = (120, 300, 700, 1600, 4000)  # kick, bass, two of melody, presence, cymbals
REGISTERS = len(REGISTER_EDGES_HZ) + 1
_REGISTER_OF_BAND = np.searchsorted(REGISTER_EDGES_HZ, BAND_HZ)
_POOLING = (np.eye(REGISTERS) / np.bincount(_REGISTER_OF_BAND))[_REGISTER_OF_BAND].astype(np.float32)

LAG_HOPS = 2
KNEE = 0.1  # as a share of the recent mean band
LEVEL_RELEASE = float(np.exp(-1 / (4.0 * HOP_RATE_HZ)))
QUIETEST_LEVEL = 1e-5  # dither is not music
MEAN_HOPS, SPREAD_HOPS = 2 * HOP_RATE_HZ, 4 * HOP_RATE_HZ
LEAST_SPREAD = 0.004  # the ripple of a held tone is not to be blown up into accents
STRONGEST_ACCENT = 4.0  # deviations; one crash must not outweigh a bar of beats
USUAL_MOMENTS = (30.0, 0.02, 0.02**2)  # to start from: their weight in hops, the mean and the variance
STRIDE, ONSET_WINDOW, ONSET_HOP = 3, 128, 105  # unfiltered, so that a cymbal folds down and still counts


class OnsetStrength:
    def __init__(self) -> None:
        self._past = np.zeros((LAG_HOPS, len(BAND_HZ)), np.float32)
        self._level = QUIETEST_LEVEL
        self._moments = np.array([USUAL_MOMENTS] * 2)

    def push(self, bands: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Strength by hop and register, and the accent of each hop, in deviations from the recent mean."""
        joined = np.concatenate([self._past, bands])
        self._past = joined[-LAG_HOPS:]
        ratios, plain, self._level = _rises(joined, self._level)
        strength = np.log(ratios) @ _POOLING
        accent = _deviations(strength.mean(axis=1), self._moments[0]) + _deviations(plain, self._moments[1])
        return strength, accent / 2


class Onsets:
    """aubio's onsets, in seconds from the first sample. It hears every third sample, at a third of the cost."""

    def __init__(self) -> None:
        self._detector = aubio.onset("default", ONSET_WINDOW, ONSET_HOP, ANALYSIS_RATE_HZ // STRIDE)
        self._samples = 0

    def push(self, samples: np.ndarray) -> np.ndarray:
        """Takes whole frames."""
        found = []
        for hop in samples[::STRIDE].copy().reshape(-1, ONSET_HOP):
            self._samples += ONSET_HOP
            if self._detector(hop)[0]:
                # aubio counts samples in 32 bits, which wrap after a week.
                found.append(self._samples - (self._samples - self._detector.get_last()) % 2**32)
        return np.array(found, float) * STRIDE / ANALYSIS_RATE_HZ


@compiled(fastmath=True)
def _rises(bands: np.ndarray, level: float) -> tuple[np.ndarray, np.ndarray, float]:
    hops, count = len(bands) - LAG_HOPS, bands.shape[1]
    ratios, plain = np.empty((hops, count), np.float32), np.empty(hops, np.float32)
    for hop in range(hops):
        before, now = bands[hop], bands[hop + LAG_HOPS]
        total = risen = np.float32(0)
        for band in range(count):
            total += now[band]
        level = max(total / count, level * LEVEL_RELEASE, QUIETEST_LEVEL)
        knee = np.float32(KNEE * level)
        for band in range(count):
            widened = max(before[max(band - 1, 0)], before[band], before[min(band + 1, count - 1)])
            rise = max(now[band] - widened, np.float32(0))
            ratios[hop, band] = 1 + rise / (widened + knee)
            risen += rise
        plain[hop] = risen / (count * level)
    return ratios, plain, level


@compiled(fastmath=True)
def _deviations(signal: np.ndarray, moments: np.ndarray) -> np.ndarray:
    result = np.empty(len(signal), np.float32)
    count, mean, variance = moments[0], moments[1], moments[2]
    for hop in range(len(signal)):
        spread = np.sqrt(variance + LEAST_SPREAD**2)
        result[hop] = min((signal[hop] - mean) / spread, STRONGEST_ACCENT)
        # Capped, so that the first note after a silence does not dwarf the next few seconds.
        step = min(signal[hop] + 1e-12 - mean, 2 * STRONGEST_ACCENT * spread)
        count += 1
        mean += step / min(count, MEAN_HOPS)
        variance += (step**2 + 1e-12 - variance) / min(count, SPREAD_HOPS)
    moments[0], moments[1], moments[2] = count, mean, variance
    return result
