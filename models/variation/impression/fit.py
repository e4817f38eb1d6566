"""Fit the average network's hidden layer to listeners' ratings.

Each rated scale gets a few neurons. Every weight keeps the sign that a linear fit gives its cue, so the network can
bend and level off, but more of a cue never turns back into less of a mood. A search would find any such fold.
"""

from collections.abc import Mapping

import numpy as np
from scipy.optimize import least_squares

from models.variation.features import Features
from models.variation.impression.average import Listeners, Neuron, standardised

BIASES = (-1.0, 0.0, 1.0)  # where each neuron of a scale starts
DECAY = 0.3  # of the weights
CUES = ("major", "notes_per_second", "register", "level_db", "staccato")


def fit_listeners(rows: np.ndarray, circumstances: np.ndarray, odds: Mapping[str, np.ndarray]) -> Listeners:
    """From rows of `Features` and their log odds on some scales. What `circumstances` explain is set aside."""
    cues = standardised(rows)[:, [Features._fields.index(name) for name in CUES]]
    return Listeners(tuple(neuron for scale in odds for neuron in _fit(scale, cues, circumstances, odds[scale])))


def _fit(scale: str, cues: np.ndarray, circumstances: np.ndarray, odds: np.ndarray) -> list[Neuron]:
    slopes = np.linalg.lstsq(np.hstack([cues, circumstances]), odds)[0][: len(CUES)]
    unexplained = np.eye(len(odds)) - circumstances @ np.linalg.pinv(circumstances)

    def errors(flat: np.ndarray) -> np.ndarray:
        neurons = flat.reshape(len(BIASES), -1)
        answers = np.tanh(cues @ (neurons[:, 2:] * np.sign(slopes)).T + neurons[:, 1]) @ neurons[:, 0]
        return np.append(unexplained @ (answers - odds), DECAY * flat)

    start = np.array([[1, bias, *abs(slopes) / 2] for bias in BIASES])
    lowest = np.tile([0, -np.inf, *[0] * len(CUES)], len(BIASES))
    fitted = least_squares(errors, start.ravel(), bounds=(lowest, np.inf)).x.reshape(start.shape)
    fitted[:, 2:] *= np.sign(slopes)
    return [
        Neuron(scale, strength, bias, dict(zip(CUES, weights, strict=True)))
        for strength, bias, *weights in (fitted.round(4) + 0.0).tolist()
    ]
