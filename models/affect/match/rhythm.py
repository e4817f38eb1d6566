"""How well a dancer's pulse and a piece's beat agree, with the piece at its own speed.

A dancer steps on every beat or every other, while a band is busiest between the beats. So both pulse spectra are
folded into one octave of tempo before they are correlated. Where either has no pulse to speak of, the fit stays even.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from models.features.rhythm import STEPS_PER_OCTAVE

EVEN = 0.5
EVEN_CORRELATION, STEEPNESS = 0.3, 5  # unrelated pulses correlate within about 0.2 of nothing
SURE_CONFIDENCE = 0.3
LEAST_TRUST = 0.3  # a pulse too faint to name still says something


class Rhythm(NamedTuple):
    spectrum: np.ndarray  # on `TEMPI_BPM`
    tempo_bpm: float | None
    confidence: float


def rhythm_fit(dance: Rhythm, piece: Rhythm) -> float:
    """From 0 to 1."""
    folded = [each.spectrum[:-1].reshape(-1, STEPS_PER_OCTAVE).mean(axis=0) for each in (dance, piece)]
    if not all(np.ptp(spectrum) for spectrum in folded):
        return EVEN
    trust = np.interp([dance.confidence, piece.confidence], [0, SURE_CONFIDENCE], [LEAST_TRUST, 1]).prod()
    return float(EVEN + trust * (expit(STEEPNESS * (np.corrcoef(folded)[0, 1] - EVEN_CORRELATION)) - EVEN))
