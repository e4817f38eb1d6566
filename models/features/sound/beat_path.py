"""The best path of beats through a stream of accents, by dynamic programming over when a beat falls and at what period.

A path gains the accent under each beat. It pays for each change of period, and for each hop at an unlikely tempo.
Read as it grows, it foretells the next beat; read at the end, it gives every beat in hindsight.
"""

import numpy as np

from models.compiled import compiled
from models.features.sound.spectrum import HOP_RATE_HZ
from models.features.sound.tempo import PERIODS, USUAL_BPM

BEND_COST = 40.0  # in deviations of accent, times the logarithm of the ratio of two periods
LEAP_COST = 8.0  # the most that any change costs, so that a new tempo is taken up at once
AHEAD = 128  # hops; more than the longest period
LATE_SHARE = 0.4  # a beat also gains this much of the hop before, as periods are whole hops

# Twice the tempo passes twice the accents, so each counts for a little less, or hi-hats would be taken for beats.
_WORTHS = (PERIODS * USUAL_BPM / (60 * HOP_RATE_HZ)) ** 0.5
_BENDS = BEND_COST * np.diff(np.log(PERIODS))


class BeatPath:
    def __init__(self, memory_hops: int) -> None:
        self.hops = 0
        self._scores = np.zeros((AHEAD, len(PERIODS)))  # of paths whose next beat is due at a hop, after a period
        self._links = np.zeros((memory_hops, len(PERIODS)), np.uint8)  # the period before each beat, by the one after
        self._last_accent = 0.0
        self._costs = np.zeros(len(PERIODS), np.float32)

    def push(self, accent: np.ndarray, costs: np.ndarray) -> None:
        _extend(self._scores, self._links, self.hops, accent, self._last_accent, costs)
        self.hops, self._last_accent, self._costs = self.hops + len(accent), float(accent[-1]), costs

    def beats(self) -> np.ndarray:
        """The hops of the best path's beats, as far back as is remembered. The last is yet to come."""
        waits = np.arange(PERIODS[-1])[:, None]
        so_far = self._scores[(self.hops + waits[:, 0]) % AHEAD] + waits * self._costs
        wait, period = divmod(int(np.where(waits < PERIODS, so_far, -np.inf).argmax()), len(PERIODS))
        hops = [self.hops + wait]
        while (hop := hops[-1] - int(PERIODS[period])) >= max(self.hops - len(self._links), 0):
            hops.append(hop)
            period = self._links[hop % len(self._links), period]
        return np.array(hops[::-1])


@compiled()
def _extend(
    scores: np.ndarray, links: np.ndarray, first: int, accent: np.ndarray, last_accent: float, costs: np.ndarray
) -> None:
    count = len(PERIODS)
    for hop in range(first, first + len(accent)):
        best, link = scores[hop % AHEAD], links[hop % len(links)]
        leader = 0
        for period in range(count):
            link[period] = period
            leader = period if best[period] > best[leader] else leader
        leap = best[leader] - LEAP_COST
        # The cost of a change is a sum of steps, so one sweep each way finds the best period to come from.
        for period in range(1, count):
            if best[period - 1] - _BENDS[period - 1] > best[period]:
                best[period], link[period] = best[period - 1] - _BENDS[period - 1], link[period - 1]
        for period in range(count - 2, -1, -1):
            if best[period + 1] - _BENDS[period] > best[period]:
                best[period], link[period] = best[period + 1] - _BENDS[period], link[period + 1]
        gain, last_accent = accent[hop - first] + LATE_SHARE * last_accent, accent[hop - first]
        for period in range(count):
            if leap > best[period]:
                best[period], link[period] = leap, leader
            scores[(hop + PERIODS[period]) % AHEAD, period] = (
                best[period] + gain * _WORTHS[period] - costs[period] * PERIODS[period]
            )
