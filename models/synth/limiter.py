"""The last thing before the speakers: pedalboard's true-peak limiter, as a stream with one fixed delay."""

import numpy as np
from pedalboard import BrickwallLimiter

CEILING_DB = -1.8  # its estimate of peaks between samples can fall a little short
LOOKAHEAD_MS = 3.0
RELEASE_MS = 150.0
LONGEST_PIECE = 8192


class Limiter:
    def __init__(self, rate_hz: int) -> None:
        self._rate_hz = rate_hz
        self._plugin = BrickwallLimiter(CEILING_DB, RELEASE_MS, LOOKAHEAD_MS, true_peak=True)
        # The plugin holds back its delay at first, and starts afresh at any block longer than it has seen.
        # One longest piece of silence gets both over with.
        self.delay_samples = LONGEST_PIECE - len(self.process(np.zeros((LONGEST_PIECE, 2), np.float32)))

    def process(self, block: np.ndarray) -> np.ndarray:
        """As many stereo frames as went in, `delay_samples` later."""
        if len(block) > LONGEST_PIECE:
            starts = range(0, len(block), LONGEST_PIECE)
            return np.concatenate([self.process(block[start : start + LONGEST_PIECE]) for start in starts])
        if not np.isfinite(block).all():  # One bad sample of a track would otherwise poison the gain for good.
            block = np.nan_to_num(block, posinf=0, neginf=0)
        return self._plugin.process(block, self._rate_hz, LONGEST_PIECE, reset=False) if len(block) else block
