"""The tempo that a pulse spectrum speaks for, and how clearly."""

import numpy as np

from models.features.rhythm import STEPS_PER_OCTAVE, TEMPI_BPM

# A beat shows at its own rate, in left and right taking turns, and in the overtones of a sharp hit.
_VOTES = {1: 1.0, 0.5: 0.5, 2: 0.6, 1.5: 0.25, 3: 0.25, 4: 0.25}
_COMB = sum(
    weight * np.eye(len(TEMPI_BPM), k=round(STEPS_PER_OCTAVE * np.log2(ratio))) for ratio, weight in _VOTES.items()
)
_CANDIDATES = np.flatnonzero((TEMPI_BPM > 75) & (TEMPI_BPM < 182))  # Any other tempo is half or twice one of these.
_CHANCE, _CERTAIN = 0.55, 2.8  # scores


def strongest(spectrum: np.ndarray) -> tuple[float, float]:
    """A tempo, right but for its octave, and a confidence that is 0 where chance would explain it."""
    scores = _COMB @ (spectrum - 1)
    best = _CANDIDATES[scores[_CANDIDATES].argmax()]
    below, peak, above = scores[best - 1 : best + 2]
    offset = np.clip((above - below) / max(2 * (2 * peak - above - below), 1e-9), -0.5, 0.5)
    confidence = np.clip((peak - _CHANCE) / (_CERTAIN - _CHANCE), 0, 1)
    return float(TEMPI_BPM[best] * 2 ** (offset / STEPS_PER_OCTAVE)), float(confidence)
