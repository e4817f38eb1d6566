"""One side of a match, video or music: its features made whole and comparable, and what can be foretold from them."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from models.features.scaling import Scaling
from models.kernels.vector import rbf, squared_distances

NEIGHBOURS = 5
SOFTENING = 0.5  # of the usual length; deep features mean most by their direction, but a few plain ones by size too


@dataclass(frozen=True)
class Side:
    rooted: bool  # counts and activations have long tails, which a square root draws in
    scaling: Scaling
    learned: np.ndarray  # (items, features), scaled and whole
    liking: np.ndarray  # (items,): from kernel values to how much better than usual an item is rated, with any partner
    profiles: np.ndarray  # (kinds, words): the kinds of affect that people gave; none if they gave none
    profile_weights: np.ndarray  # (items, kinds): from kernel values to each kind's log odds

    @property
    def width(self) -> int:
        return self.learned.shape[1]

    def kernel_rows(self, features: np.ndarray) -> np.ndarray:
        scaled = scaled_with_gaps(features, self.rooted, self.scaling)
        return kernel(imputed(scaled, np.isnan(features), self.learned), self.learned)

    def profile_shares(self, kernel_rows: np.ndarray) -> np.ndarray:
        return softmax(kernel_rows @ self.profile_weights, axis=1)


def scaled_with_gaps(features: np.ndarray, rooted: bool, scaling: Scaling) -> np.ndarray:
    """Missing values become 0, which is their column's mean."""
    values = np.sqrt(np.maximum(features, 0)) if rooted else features
    return scaling(np.where(np.isnan(values), scaling.centre, values))


def imputed(scaled: np.ndarray, missing: np.ndarray, learned: np.ndarray, own: bool = False) -> np.ndarray:
    """Fill each gap from the learned items nearest in the features present. With `own`, skip the item itself."""
    if not missing.any():
        return scaled
    distances = squared_distances(scaled, learned) - missing @ (learned**2).T
    if own:
        np.fill_diagonal(distances, np.inf)
    nearest = np.argsort(distances, axis=1)[:, :NEIGHBOURS]
    return np.where(missing, sum(learned[column] for column in nearest.T) / nearest.shape[1], scaled)


def kernel(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    left, right = (side / np.sqrt((side**2).sum(axis=1, keepdims=True) + SOFTENING**2) for side in (left, right))
    return rbf(left, right, width=0.9)
