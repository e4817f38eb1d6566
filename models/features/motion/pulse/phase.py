"""Where the beat falls: on the jolt that comes back with it.

A jolt is a change in the body's movement. Stopping counts for more than starting, and being pushed up for more than
falling, so a bounce has its beat at the bottom. The jolts are folded over two beats: if only every other beat has one,
the dancer is counting half as fast.
"""

import numpy as np

from models.features.motion.pulse.signals import RATE_HZ

_LOST = np.array([1.0, 0.55, 1.0, 1.45])  # weight of movement lost to the right, upward, to the left and downward
_GAINED = np.array([0.95, 1.25, 0.95, 0.45])
_MEMORY_S = 3.0
_OVERTONES = np.arange(1, 7)  # of two beats
_ROUNDING = np.array([1, 1, 0.7, 0.5, 0.3, 0.2])  # so that a broad jolt peaks in its middle
_PLACES = 128
_FOLD = _ROUNDING * np.exp(2j * np.pi * np.outer(np.arange(_PLACES) / _PLACES, _OVERTONES))
_WEAK_BEAT = 0.55  # of the strong one
_LEAST_REGULAR = 0.3  # share of the jolts' variance in the fold; with less, a weak beat may be chance
_SLOWEST_BPM = 55.0


def find_beat(headings: np.ndarray, tempo_bpm: float) -> tuple[float, float]:
    """From `Flow.headings` at `RATE_HZ`: the tempo in its octave, and how long before the last sample a beat fell."""
    change = headings[2:] - headings[:-2]
    jolts = np.maximum(-change, 0) @ _LOST + np.maximum(change, 0) @ _GAINED
    ages_s = np.arange(len(jolts), 0, -1) / RATE_HZ
    weights = np.exp(-ages_s / _MEMORY_S)
    weights /= weights.sum()
    jolts -= weights @ jolts
    two_beats_s = 120 / tempo_bpm
    folded = (_FOLD @ (np.exp(-2j * np.pi * np.outer(_OVERTONES, ages_s) / two_beats_s) @ (weights * jolts))).real
    beats = (folded - folded.min()).reshape(2, -1)
    place = int(beats.sum(axis=0).argmax())
    weak, strong = sorted(beats[:, place])
    regular = 4 * folded.var() > _LEAST_REGULAR * (weights @ jolts**2)  # The fold has half the jolts' size.
    if regular and weak < _WEAK_BEAT * strong and tempo_bpm / 2 > _SLOWEST_BPM:
        return tempo_bpm / 2, float(folded.argmax()) / _PLACES * two_beats_s
    return tempo_bpm, place / _PLACES * two_beats_s
