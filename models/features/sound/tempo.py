"""How well each tempo explains the accents: their autocorrelation at the first few multiples of its period."""

import numpy as np

from models.compiled import compiled
from models.features.sound.spectrum import HOP_RATE_HZ

SLOWEST_BPM, FASTEST_BPM = 50, 216
PERIODS = np.arange(60 * HOP_RATE_HZ // FASTEST_BPM, 60 * HOP_RATE_HZ // SLOWEST_BPM + 1)  # in hops
MULTIPLES = np.array([1, 2, 3, 4])
LAGS = int(PERIODS[-1] * MULTIPLES[-1]) + 2
USUAL_BPM, USUAL_OCTAVES = 115, 0.8  # people tap near this tempo, whatever the notes do
DOUBT = 0.15  # deviations of accent that a hop costs at a tempo that explains nothing

_PRIOR = np.exp(-0.5 * (np.log2(60 * HOP_RATE_HZ / PERIODS / USUAL_BPM) / USUAL_OCTAVES) ** 2).astype(np.float32)


def _comb() -> np.ndarray:
    """A period is known only to half a hop, so each tooth is wider than the last."""
    widths = 0.5 + 0.3 * MULTIPLES
    teeth = np.exp(-0.5 * ((np.arange(LAGS)[:, None, None] - PERIODS[:, None] * MULTIPLES) / widths) ** 2)
    return (teeth / teeth.sum(axis=0)).mean(axis=2).round(6).astype(np.float32)


_COMB = _comb()


@compiled(fastmath=True)
def lag_products(signal: np.ndarray, start: int, end: int) -> np.ndarray:
    """What the hops from `start` to `end` add to the autocorrelation."""
    products = np.zeros(LAGS, np.float32)
    for lag in range(min(LAGS, end)):
        first = max(start, lag)
        now, then = signal[first:end], signal[first - lag : end - lag]
        total = np.float32(0)
        for hop in range(len(now)):
            total += now[hop] * then[hop]
        products[lag] = total
    return products


def regularity(autocorrelation: np.ndarray) -> np.ndarray:
    """For each of `PERIODS`, from 0 for noise to nearly 1 for a metronome."""
    return autocorrelation @ _COMB / (autocorrelation[..., :1] + 1)


def tempo_costs(regularities: np.ndarray) -> np.ndarray:
    """What a hop costs at each of `PERIODS`: nothing at the likeliest."""
    fits = regularities * _PRIOR
    return DOUBT * (1 - fits / np.maximum(fits.max(axis=-1, keepdims=True), 1e-3))
