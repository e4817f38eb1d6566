"""A relevance vector machine (Tipping): logistic regression in which each weight has a prior of its own.

Training alternates between the most probable weights, by Newton's method, and the priors that make the data most
likely. Most priors close on zero and their basis functions are dropped. The basis is a constant, the inputs themselves,
and radial functions around training points. Targets may be shares as well as 0 or 1.
"""

from dataclasses import dataclass

import numpy as np

MOST_CENTRES = 40
WIDTH = 4.0  # of a radial function, squared, in variances of an input
ROUNDS = 60
NEWTON_STEPS = 2  # each round starts from the weights of the last
CLOSED = 1e4  # a prior this precise leaves its weight nothing
LOOSEST = 0.02  # classes that separate would otherwise drive their weights without bound


@dataclass(frozen=True)
class RelevanceMachine:
    """Several outputs over one basis."""

    centres: np.ndarray
    weights: np.ndarray  # (basis functions, outputs)

    def probabilities(self, inputs: np.ndarray) -> np.ndarray:
        return _logistic(_basis(inputs, self.centres) @ self.weights)


def fit_relevance(inputs: np.ndarray, targets: np.ndarray) -> RelevanceMachine:
    """From inputs of about unit variance, and a column of targets for each output, with NaN where unknown."""
    centres = inputs[:: -(-len(inputs) // MOST_CENTRES)]
    basis = _basis(inputs, centres)
    weights = np.column_stack(
        [_sparse_weights(basis[np.isfinite(target)], target[np.isfinite(target)]) for target in targets.T]
    )
    kept = np.count_nonzero(weights, axis=1) > 0
    kept[: -len(centres)] = True
    return RelevanceMachine(centres[kept[-len(centres) :]], weights[kept])


def _logistic(values: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(values / 2)


def _basis(inputs: np.ndarray, centres: np.ndarray) -> np.ndarray:
    radial = np.exp(-((inputs[:, None] - centres) ** 2).mean(axis=2) / WIDTH)
    return np.column_stack([np.ones(len(inputs)), inputs, radial])


def _sparse_weights(basis: np.ndarray, target: np.ndarray) -> np.ndarray:
    weights, precisions = np.zeros(basis.shape[1]), np.ones(basis.shape[1])
    for _ in range(ROUNDS):
        alive = precisions < CLOSED
        columns, weight, precision = basis[:, alive], weights[alive], precisions[alive]
        for _ in range(NEWTON_STEPS):
            chance = _logistic(columns @ weight)
            covariance = np.linalg.inv((columns.T * chance * (1 - chance)) @ columns + np.diag(precision))
            weight = weight + covariance @ (columns.T @ (target - chance) - precision * weight)
        determined = 1 - precision * np.diag(covariance)
        weights[alive], precisions[alive] = weight, np.maximum(determined / (weight**2 + 1e-12), LOOSEST)
    return np.where(precisions < CLOSED, weights, 0.0)
