"""Kernels between vectors. Each takes (n, d) and (m, d), and gives (n, m)."""

import numpy as np


def squared_distances(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.maximum((left**2).sum(axis=1)[:, None] + (right**2).sum(axis=1) - 2 * linear(left, right), 0)


def typical_distance(vectors: np.ndarray) -> float:
    """The root mean square distance between two of the vectors: a width for `rbf` that needs no tuning."""
    return float(np.sqrt(2 * vectors.var(axis=0).sum())) or 1.0


def linear(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return left @ right.T


def rbf(left: np.ndarray, right: np.ndarray, width: float) -> np.ndarray:
    """exp(-distance² / (2 width²))"""
    return np.exp(squared_distances(left, right) / (-2 * width**2))


def polynomial(left: np.ndarray, right: np.ndarray, degree: float, gain: float = 1, offset: float = 1) -> np.ndarray:
    """(gain x·y + offset) ^ degree. A fractional degree is undefined on a negative base, which then counts as 0."""
    base = gain * linear(left, right) + offset
    return (base if degree == int(degree) else np.maximum(base, 0)) ** degree


def sigmoid(left: np.ndarray, right: np.ndarray, gain: float, offset: float) -> np.ndarray:
    """tanh(gain x·y + offset)"""
    return np.tanh(gain * linear(left, right) + offset)
