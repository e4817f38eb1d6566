"""Learning one side of a match from its distinct items."""

import numpy as np
from scipy.special import log_softmax
from sklearn.cluster import KMeans

from models.affect.match.side import Side, imputed, kernel, scaled_with_gaps
from models.affect.words import WORDS
from models.features.scaling import fit_scaling

DAMPING = 0.1
PROFILE_RIDGE, LIKING_RIDGE = 0.2, 1.0
MOST_KINDS = 12
FEWEST_OF_A_KIND = 3  # on average; with fewer there is nothing to generalise from
SHARPNESSES = np.geomspace(0.1, 40, 30)


def fit_side(features: np.ndarray, ratings: np.ndarray, words: np.ndarray) -> tuple[Side, np.ndarray, np.ndarray]:
    """From each item's features, mean rating and rated words: the side, its Gram matrix and each item's group.

    Items of one kind of affect share a group. An item whose affect nobody gave has a group to itself.
    """
    missing = np.isnan(features)
    rooted = not (features < 0).any()
    scaling = fit_scaling(_filled(np.sqrt(features) if rooted else features), [(features.shape[1], 1)], DAMPING)
    scaled = scaled_with_gaps(features, rooted, scaling)
    learned = imputed(scaled, missing, scaled, own=True).astype(np.float32)
    gram = kernel(learned, learned).astype(float)
    liking = np.linalg.solve(gram + LIKING_RIDGE * np.eye(len(gram)), ratings - ratings.mean())

    groups, profiles = np.arange(len(gram)), np.zeros((0, len(WORDS)))
    weights = np.zeros((len(gram), 0))
    given = np.flatnonzero(~np.isnan(words).all(axis=1))
    if len(given) >= 2 * FEWEST_OF_A_KIND:
        kinds, profiles = _kinds(words[given])
        weights = np.zeros((len(gram), len(profiles)))
        weights[given] = _log_odds_weights(gram[np.ix_(given, given)], kinds)
        groups[given] = len(gram) + kinds
    return Side(rooted, scaling, learned, liking, profiles, weights), gram, groups


def _kinds(words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each item's kind, and each kind's profile. Emotions given by name are kinds already; ratings are clustered."""
    filled = _filled(words)
    profiles, kinds = np.unique(filled, axis=0, return_inverse=True)
    if len(profiles) > (most := min(MOST_KINDS, len(words) // FEWEST_OF_A_KIND)):
        clusters = KMeans(most, n_init=3, random_state=0).fit(filled)
        profiles, kinds = clusters.cluster_centers_, clusters.labels_
    return kinds.ravel(), np.where(np.isnan(words).all(axis=0), np.nan, profiles)


def _log_odds_weights(gram: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """Kernel ridge regression on the kinds, made as sharp as its leave-one-out predictions deserve."""
    chosen = np.eye(kinds.max() + 1, dtype=bool)[kinds]
    targets = chosen - 1 / chosen.shape[1]
    inverse = np.linalg.inv(gram + PROFILE_RIDGE * np.eye(len(gram)))
    weights = inverse @ targets
    left_out = targets - weights / inverse.diagonal()[:, None]
    return weights * max(SHARPNESSES, key=lambda sharpness: log_softmax(sharpness * left_out, axis=1)[chosen].sum())


def _filled(values: np.ndarray) -> np.ndarray:
    present = ~np.isnan(values)
    return np.where(present, values, np.nansum(values, axis=0) / np.maximum(present.sum(axis=0), 1))
