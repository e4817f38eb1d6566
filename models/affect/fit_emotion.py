"""Training the emotion model, and judging it on music that it has not heard.

Targets are a row for each piece and a column for each emotion: 0 or 1, or a share of listeners, or NaN if unknown.
The second level learns from decisions that the first made on pieces held out from it, or it would trust them too much.
"""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np
from sklearn.svm import SVC

from models.affect.emotion import EmotionModel, Space
from models.affect.relevance import fit_relevance
from models.kernels.probability_product import Gaussians, probability_product

BACKGROUND = "calm"
COMPONENTS = 24
BLUR = 20.0
PENALTY = 1.0
FOLDS = 5
PRESENT = 0.5  # a piece has an emotion if at least half its listeners feel it


def fit_emotion(
    pieces: Sequence[np.ndarray], names: Sequence[str], targets: np.ndarray, groups: np.ndarray
) -> EmotionModel:
    """From each piece's `clip_features`. Pieces of one group, such as an album, are held out together."""
    space = _fit_space(pieces)
    gaussians = space.gaussians(pieces)
    gram = probability_product(gaussians, gaussians)
    sides = _sides(names, targets)
    decisions = np.zeros(sides.shape)
    for held in folds(groups):
        weights, offsets = _fit_machines(gram, sides * ~held[:, None])
        decisions[held] = gram[held] @ weights + offsets
    weights, offsets = _fit_machines(gram, sides)
    centre, spread = decisions.mean(axis=0), decisions.std(axis=0) + 1e-9
    kept = weights.any(axis=1)
    return EmotionModel(
        tuple(names),
        space,
        Gaussians(gaussians.means[kept], gaussians.variances[kept]),
        weights[kept] / spread,
        (offsets - centre) / spread,
        fit_relevance((decisions - centre) / spread, targets),
    )


def held_out_probabilities(
    pieces: Sequence[np.ndarray], names: Sequence[str], targets: np.ndarray, groups: np.ndarray
) -> np.ndarray:
    result = np.zeros(targets.shape)
    for held in folds(groups):
        model = fit_emotion(list(compress(pieces, ~held)), names, targets[~held], groups[~held])
        result[held] = model.probabilities(list(compress(pieces, held)))
    return result


def folds(groups: np.ndarray) -> Iterator[np.ndarray]:
    """Masks of about equal size, which part no group."""
    _, members, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    shuffled = np.random.default_rng(0).permutation(len(sizes))
    fold_of, filled = np.zeros(len(sizes), int), np.zeros(FOLDS)
    for group in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        fold_of[group] = filled.argmin()
        filled[fold_of[group]] += sizes[group]
    return (fold_of[members] == fold for fold in np.flatnonzero(filled))


def _fit_space(pieces: Sequence[np.ndarray]) -> Space:
    clips, shares = np.concatenate(pieces), np.concatenate([np.full(len(rows), 1 / len(rows)) for rows in pieces])
    covariance = np.cov(clips, rowvar=False, aweights=shares)
    spread = np.sqrt(np.diag(covariance)) + 1e-6
    _, axes = np.linalg.eigh(covariance / np.outer(spread, spread))
    return Space(np.average(clips, axis=0, weights=shares), spread, axes[:, -COMPONENTS:], BLUR)


def _sides(names: Sequence[str], targets: np.ndarray) -> np.ndarray:
    """For each machine, 1 for its emotion's pieces, -1 for those it is weighed against, and 0 for the rest."""
    present, absent = targets >= PRESENT, targets < PRESENT
    if BACKGROUND not in names:
        return present.astype(int) - absent
    calm = present[:, [list(names).index(BACKGROUND)]]
    return present.astype(int) - np.where(np.array(names) == BACKGROUND, absent, absent & calm)


def _fit_machines(gram: np.ndarray, sides: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    weights, offsets = np.zeros(sides.shape), np.zeros(sides.shape[1])
    for machine, side in enumerate(sides.T):
        if side.max() > 0 > side.min():
            used = np.flatnonzero(side)
            fitted = SVC(C=PENALTY, kernel="precomputed", class_weight="balanced").fit(
                gram[np.ix_(used, used)], side[used]
            )
            weights[used[fitted.support_], machine], offsets[machine] = fitted.dual_coef_[0], fitted.intercept_[0]
    return weights, offsets
