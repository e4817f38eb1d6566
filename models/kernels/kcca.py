"""Regularised kernel canonical correlation analysis.

The textbook eigenproblem inverts singular matrices, and breaks on kernels that are not positive definite. Instead,
each centred Gram matrix is factored into explicit features (by pivoted Cholesky, or on its positive eigenvalues if it
is indefinite), the features are whitened with a ridge, and the singular vectors of their cross product are the
canonical directions. Given only some columns of a Gram matrix, the same steps are Nyström's low-rank method.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg
from scipy.sparse.linalg import svds

from models.kernels.vector import squared_distances

ROUNDING = 1e-9  # of the largest kernel value; less variance than this is rounding error
WEAKEST_CORRELATION = 1e-5
LARGEST_DENSE_SVD = 400  # above this rank, Lanczos iteration finds the leading directions sooner


@dataclass(frozen=True)
class Projection:
    """From an item's kernel values against the training items to its canonical coordinates."""

    weights: np.ndarray  # (training items, dimensions)
    offset: np.ndarray  # centres with the training means

    def __call__(self, kernel_rows: np.ndarray) -> np.ndarray:
        return kernel_rows @ self.weights - self.offset


@dataclass(frozen=True)
class Kcca:
    left: Projection
    right: Projection
    correlations: np.ndarray  # falling

    def distances(self, left_rows: np.ndarray, right_rows: np.ndarray) -> np.ndarray:
        """From where each left item predicts its partner to each right item."""
        predicted, found = self.left(left_rows) * self.correlations, self.right(right_rows)
        return np.sqrt(squared_distances(predicted, found))

    def similarities(self, left_rows: np.ndarray, right_rows: np.ndarray) -> np.ndarray:
        """Cosines between left and right items, with each dimension weighted by its correlation."""
        return self.direction(self.left(left_rows)) @ self.direction(self.right(right_rows)).T

    def direction(self, coordinates: np.ndarray) -> np.ndarray:
        weighted = coordinates * self.correlations
        return weighted / np.maximum(np.linalg.norm(weighted, axis=-1, keepdims=True), ROUNDING)


def fit_kcca(
    left_gram: np.ndarray,
    right_gram: np.ndarray,
    regularisation: float = 0.01,
    share: float = 0.95,
    most_dimensions: int = 64,
) -> Kcca:
    """Fit to n pairs. Each Gram matrix is (n, n), or (n, m) against the first m items for a low-rank fit.

    `regularisation` is added to the covariance of each side's features. Of the `most_dimensions` leading directions,
    the fewest that hold `share` of their summed correlation are kept: none, if either side never varies.
    """
    left, right = _Whitened(left_gram, regularisation), _Whitened(right_gram, regularisation)
    left_turn, correlations, right_turn = _leading_directions(left.values.T @ right.values, most_dimensions)
    before = np.cumsum(correlations) - correlations
    kept = (before < share * correlations.sum()) & (correlations > WEAKEST_CORRELATION)
    return Kcca(left.projection(left_turn[:, kept]), right.projection(right_turn[:, kept]), correlations[kept])


class _Whitened:
    def __init__(self, gram: np.ndarray, regularisation: float) -> None:
        count, landmarks = gram.shape
        gram = gram.astype(np.float64, copy=False)
        self._means = gram.mean(axis=0)
        centred = gram - gram[:landmarks].mean(axis=0)
        centred -= centred.mean(axis=1, keepdims=True)
        self._factor = _Factor(centred[:landmarks], ROUNDING * np.abs(gram).max())
        features = np.vstack([self._factor.features, self._factor.features_of(centred[landmarks:])])
        features -= features.mean(axis=0)
        features /= np.sqrt(count)
        covariance = features.T @ features
        covariance[np.diag_indices_from(covariance)] += regularisation
        self._root = linalg.cholesky(covariance.T, lower=True, overwrite_a=True, check_finite=False)
        # Whitened values lie within 1, so single precision serves, at twice the speed.
        root, features = self._root.astype(np.float32), features.astype(np.float32)
        self.values = linalg.solve_triangular(root, features.T, lower=True, overwrite_b=True, check_finite=False).T

    def projection(self, turn: np.ndarray) -> Projection:
        weights = self._factor.weights_for(linalg.solve_triangular(self._root, turn, lower=True, trans="T"))
        weights -= weights.mean(axis=0)
        return Projection(weights, self._means @ weights)


class _Factor:
    """Features whose inner products are the positive part of a centred Gram matrix."""

    def __init__(self, gram: np.ndarray, floor: float) -> None:
        triangle, order, rank, _ = linalg.lapack.dpstrf(gram, tol=floor, lower=True)
        rank = rank if gram.diagonal().max() > floor else 0  # LAPACK takes a first pivot however small it is
        triangle = np.tril(triangle[:, :rank])
        self.features = triangle[np.argsort(order)]
        self._pivots, self._triangle = order[:rank] - 1, triangle[:rank]
        self._inverse: np.ndarray | None = None
        unexplained = gram.diagonal() - np.einsum("ij,ij->i", self.features, self.features)
        if unexplained.min() < -floor * len(gram):
            values, vectors = linalg.eigh(gram, driver="evd")
            positive = values > floor * len(gram)
            self.features = vectors[:, positive] * np.sqrt(values[positive])
            self._inverse = self.features / values[positive]

    def features_of(self, rows: np.ndarray) -> np.ndarray:
        if self._inverse is not None:
            return rows @ self._inverse
        return linalg.solve_triangular(self._triangle, rows[:, self._pivots].T, lower=True, check_finite=False).T

    def weights_for(self, directions: np.ndarray) -> np.ndarray:
        """The weights on a row of the Gram matrix that give its features' share of each direction."""
        if self._inverse is not None:
            return self._inverse @ directions
        weights = np.zeros((len(self.features), directions.shape[1]))
        weights[self._pivots] = linalg.solve_triangular(self._triangle, directions, lower=True, trans="T")
        return weights


def _leading_directions(cross: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    if min(cross.shape) > max(LARGEST_DENSE_SVD, 4 * count):
        left, values, right = svds(cross, count, tol=1e-3, v0=np.ones(min(cross.shape), cross.dtype))
    else:
        left, values, right = np.linalg.svd(cross, full_matrices=False)
    order = np.argsort(-values)[:count]
    return left[:, order], values[order].astype(np.float64), right[order].T
