"""The colour of each frame, whatever its level."""

import numpy as np
from scipy.fft import dct

from models.features.sound.pitches import PITCHES
from models.features.sound.spectrum import BAND_HZ, BAND_WEIGHTS, HOPS_PER_FRAME

CEPSTRA = 13
TIMBRE_NAMES = (
    *(f"mfcc_{number}" for number in range(1, CEPSTRA + 1)),
    *("centroid_hz", "spread_hz", "rolloff_hz", "flatness", "tonalness", "roughness", "pitch", "pitch_spread"),
)
MEL_BANDS = 24
ROLLOFF_SHARE = 0.85
DEPTH = 1e-3  # 60 dB: what lies deeper under the frame's own level is the codec's, not the music's
TINY = 1e-12

_BAND_BINS = BAND_WEIGHTS.sum(axis=0)
_HZ = BAND_HZ.astype(np.float32)


def _mel_weights() -> np.ndarray:
    mels = np.log1p(BAND_HZ / 700)
    centres, step = np.linspace(0, mels[-1], MEL_BANDS + 2, retstep=True)
    return np.maximum(1 - np.abs(mels[:, None] - centres[1:-1]) / step, 0).astype(np.float32)


def _roughness_of_pairs() -> np.ndarray:
    """Plomp and Levelt's dissonance between two partials, in Sethares's formula."""
    hz = 440 * 2 ** ((PITCHES - 69) / 12)
    apart = np.abs(hz[:, None] - hz) * 0.24 / (0.021 * np.minimum(hz[:, None], hz) + 19)
    return (np.exp(-3.5 * apart) - np.exp(-5.75 * apart)).astype(np.float32)


_MEL_WEIGHTS, _ROUGHNESS = _mel_weights(), _roughness_of_pairs()
_COSINES = dct(np.eye(MEL_BANDS, dtype=np.float32), norm="ortho")[:, 1 : CEPSTRA + 1]


def timbre_of(bands: np.ndarray, pitches: np.ndarray) -> np.ndarray:
    """A row of `TIMBRE_NAMES` for each frame, from its hops' bands and its pitches."""
    amplitude = bands.reshape(-1, HOPS_PER_FRAME, len(_HZ)).sum(axis=1) / HOPS_PER_FRAME + TINY
    total = amplitude.sum(axis=1)
    share = amplitude / total[:, None]
    centroid_hz = share @ _HZ
    spread_hz = np.sqrt(np.maximum(share @ _HZ**2 - centroid_hz**2, 0))
    rolloff_hz = _HZ[(share.cumsum(axis=1) >= ROLLOFF_SHARE).argmax(axis=1)]
    flatness = np.exp(np.log(share * (_BAND_BINS.sum() / _BAND_BINS) + DEPTH) @ _BAND_BINS / _BAND_BINS.sum())

    pitched = pitches.sum(axis=1) + TINY
    notes = pitches / pitched[:, None]
    roughness = ((notes @ _ROUGHNESS) * notes).sum(axis=1) / ((notes**2).sum(axis=1) + TINY)
    pitch = notes @ PITCHES
    pitch_spread = np.sqrt(np.maximum(notes @ PITCHES**2 - pitch**2, 0))

    cepstra = np.log(share @ _MEL_WEIGHTS + DEPTH) @ _COSINES
    rest = [centroid_hz, spread_hz, rolloff_hz, flatness, pitched / total, roughness, pitch, pitch_spread]
    return np.column_stack([cepstra, *rest]).astype(np.float32)
