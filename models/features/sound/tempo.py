"""How well each tempo explains the onsets."""

import numpy as np

from models.compiled import compiled
from models.features.sound.spectrum import HOP_RATE_HZ

TEMPI_BPM = np.geomspace(50, 220, 300)
PERIODS = 60 * HOP_RATE_HZ / TEMPI_BPM  # in hops
MULTIPLES = (1, 2, 3, 4)
LAGS = int(PERIODS[0] * max(MULTIPLES)) + 2
_PRIOR = np.exp(-0.5 * (np.log2(TEMPI_BPM / 115) / 0.8) ** 2)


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


def salience(autocorrelation: np.ndarray) -> np.ndarray:
    likeness = autocorrelation / (autocorrelation[0] + 1e-9)
    return np.mean([np.interp(PERIODS * m, np.arange(LAGS), likeness) for m in MULTIPLES], axis=0) * _PRIOR
