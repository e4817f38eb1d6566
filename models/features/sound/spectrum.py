"""Short-time spectra of a stream, and the bands they are gathered into."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.fft import rfft

from models.features.sound.frame import ANALYSIS_RATE_HZ, FRAMES_PER_SECOND

FRAME_SAMPLES = ANALYSIS_RATE_HZ // FRAMES_PER_SECOND
HOPS_PER_FRAME = 9
HOP_RATE_HZ = FRAMES_PER_SECOND * HOPS_PER_FRAME
SHORT_WINDOW = 1024  # 46 ms: sharp enough for onsets
LONG_WINDOW = 4096  # 186 ms: fine enough for a bass note


class Spectrogram:
    """Magnitudes of Hann windows, one ending at each hop. A full-scale sine reads 1."""

    def __init__(self, window: int, hop: int) -> None:
        self._hop = hop
        self._taper = (np.hanning(window) * 4 / window).astype(np.float32)
        self._past = np.zeros(window - hop, np.float32)

    def push(self, samples: np.ndarray) -> np.ndarray:
        """Takes a whole number of hops."""
        joined = np.concatenate([self._past, samples])
        self._past = joined[len(samples) :]
        return np.abs(rfft(sliding_window_view(joined, len(self._taper))[:: self._hop] * self._taper))


class Spectra:
    """The two views of a sound: short spectra at every hop, and a long one at every frame."""

    def __init__(self) -> None:
        self._short = Spectrogram(SHORT_WINDOW, FRAME_SAMPLES // HOPS_PER_FRAME)
        self._long = Spectrogram(LONG_WINDOW, FRAME_SAMPLES)

    def push(self, samples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self._short.push(samples), self._long.push(samples)


def _bands() -> tuple[np.ndarray, np.ndarray]:
    """Triangles a semitone apart, or one bin apart where the bins are wider than that."""
    bin_hz = ANALYSIS_RATE_HZ / SHORT_WINDOW
    corners = np.unique(np.round(np.geomspace(20, 10240, 9 * 12 + 1) / bin_hz))
    bins = np.arange(SHORT_WINDOW // 2 + 1)
    triangles = np.stack([np.interp(bins, corners[i : i + 3], [0, 1, 0]) for i in range(len(corners) - 2)], axis=1)
    return corners[1:-1] * bin_hz, triangles.astype(np.float32)


BAND_HZ, BAND_WEIGHTS = _bands()
