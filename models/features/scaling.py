"""Descriptions put on a common footing, so that a kernel hears every part of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

FARTHEST = 3.0  # times the usual length; a polynomial kernel would explode on an item far from all the others


@dataclass(frozen=True)
class Scaling:
    centre: np.ndarray
    gain: np.ndarray

    def __call__(self, vectors: np.ndarray) -> np.ndarray:
        scaled = (vectors - self.centre) * self.gain
        return scaled / np.maximum(np.linalg.norm(scaled, axis=-1, keepdims=True) / FARTHEST, 1)


def fit_scaling(vectors: np.ndarray, parts: Sequence[tuple[int, float]], damping: float = 0) -> Scaling:
    """Standardise the columns, and weigh each part, given as (columns, weight), so that the usual length is 1.

    Where a part's columns share a unit, `damping` adds that much of their mean spread to each one's own, so that
    the nearly empty bins of a histogram are not blown up.
    """
    spreads = np.split(vectors.std(axis=0, dtype=float), np.cumsum([size for size, _ in parts])[:-1])
    gains = []
    for spread, (_, weight) in zip(spreads, parts, strict=True):
        varies = spread > 1e-9 * spread.max()
        gain = np.divide(1, spread + damping * spread.mean(), out=np.zeros_like(spread), where=varies)
        gains.append(gain * weight / (np.linalg.norm(gain * spread) or 1))
    return Scaling(vectors.mean(axis=0, dtype=float), np.concatenate(gains) / np.linalg.norm([w for _, w in parts]))
