"""The last thing before the speakers: pedalboard's true-peak limiter, as a stream with one fixed delay."""

import numpy as np
from pedalboard import BrickwallLimiter

CEILING_DB = -1.8  # its estimate of peaks between samples can fall a little short
LOOKAHEAD_MS = 3.0
RELEASE_MS = 150.0
# The plugin takes one or two frames for channels, and starts afresh at any piece longer than it has seen.
SHORTEST_PIECE, LONGEST_PIECE = 3, 8192


class Limiter:
    def __init__(self, rate_hz: int) -> None:
        self._rate_hz = rate_hz
        self._plugin = BrickwallLimiter(CEILING_DB, RELEASE_MS, LOOKAHEAD_MS, true_peak=True)
        # It holds back its delay at first, so that is got over with in silence.
        held_back = LONGEST_PIECE - len(self._limit(np.zeros((LONGEST_PIECE, 2), np.float32)))
        self._waiting = np.zeros((0, 2), np.float32)
        self._limited = np.zeros((SHORTEST_PIECE - 1, 2), np.float32)
        self.delay_samples = held_back + len(self._limited)

    def process(self, block: np.ndarray) -> np.ndarray:
        """As many stereo frames as went in, `delay_samples` later."""
        if not np.isfinite(block).all():  # One bad sample of a track would otherwise poison the gain for good.
            block = np.nan_to_num(block, posinf=0, neginf=0)
        waiting, pieces = np.concatenate([self._waiting, block]), [self._limited]
        while len(waiting) >= SHORTEST_PIECE:
            pieces.append(self._limit(waiting[:LONGEST_PIECE]))
            waiting = waiting[LONGEST_PIECE:]
        limited = np.concatenate(pieces)
        self._waiting, self._limited = waiting, limited[len(block) :]
        return limited[: len(block)]

    def _limit(self, piece: np.ndarray) -> np.ndarray:
        return self._plugin.process(piece, self._rate_hz, LONGEST_PIECE, reset=False)
