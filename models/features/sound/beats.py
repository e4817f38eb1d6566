"""Beats."""

import numpy as np

from models.compiled import compiled
from models.features.sound.spectrum import HOP_RATE_HZ
from models.features.sound.tempo import LAGS, PERIODS, lag_products, salience
from models.vocabulary import Pulse

TIGHTNESS = 100.0


@compiled(fastmath=True)
def beat_chain(accent: np.ndarray, period: float) -> np.ndarray:
    shortest, longest = int(period * 0.75), int(period * 1.33) + 1
    costs = TIGHTNESS * np.log(np.arange(shortest, longest) / period) ** 2
    scores = np.zeros(len(accent))
    links = np.full(len(accent), -1)
    for hop in range(len(accent)):
        best = 0.0 if hop < period else -1e9
        for gap in range(shortest, min(longest, hop + 1)):
            score = scores[hop - gap] - costs[gap - shortest]
            if score > best:
                best, links[hop] = score, hop - gap
        scores[hop] = best + accent[hop]
    first = max(len(accent) - int(period), 0)
    hop = first + np.argmax(scores[first:])
    chain = np.zeros(len(accent), np.bool_)
    while hop >= 0:
        chain[hop] = True
        hop = links[hop]
    return chain


def find_beats(strength: np.ndarray) -> tuple[np.ndarray, float | None, float]:
    accent = strength.mean(axis=1)
    accent = (accent - accent.mean()) / (accent.std() + 1e-9)
    fits = salience(lag_products(accent, 0, len(accent)))
    beats_s = np.flatnonzero(beat_chain(accent, PERIODS[fits.argmax()])) / HOP_RATE_HZ
    if len(beats_s) < 4 or fits.max() <= 0:
        return np.zeros(0), None, 0.0
    span = min(16, len(beats_s) // 2)
    return beats_s, float(60 * span / np.median(beats_s[span:] - beats_s[:-span])), float(min(fits.max(), 1))


class BeatFollower:
    def __init__(self) -> None:
        self._recent = np.zeros((0, 6), np.float32)
        self._hops = 0
        self._last_s = -9.0

    def push(self, strength: np.ndarray) -> tuple[tuple[float, ...], Pulse | None]:
        self._recent = np.concatenate([self._recent, strength])[-2 * LAGS :]
        self._hops += len(strength)
        beats_s, tempo_bpm, confidence = find_beats(self._recent)
        if tempo_bpm is None or confidence < 0.1:
            return (), None
        beat_s = float(beats_s[-1] + (self._hops - len(self._recent)) / HOP_RATE_HZ)
        fresh = (beat_s,) if beat_s - self._last_s > 40 / tempo_bpm else ()
        self._last_s = beat_s if fresh else self._last_s
        return fresh, Pulse(tempo_bpm, beat_s, confidence)
