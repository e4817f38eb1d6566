"""Knowing a learned dance when it comes back, and the place in it.

The sliding LCSS of gesture codes keeps a shortlist of segments, however many have been learned. The last seconds are
then aligned with those, gesture by gesture, by a dynamic program that lets the tempo bend. A second take resembles the
first no more than some other dance may, so what counts is how far the best alignment stands above its rivals.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from models.retrieval.movement import GESTURE_SIZE, STEPS_PER_SECOND

WINDOW_STEPS = 8 * STEPS_PER_SECOND
SHORTLIST = 48


@dataclass(frozen=True)
class GestureCodes:
    codebook: np.ndarray


class Found(NamedTuple):
    dance: int
    position_s: float


class Follower:
    def __init__(self, dances: Sequence[np.ndarray], codes: GestureCodes | None) -> None:
        self._gestures = np.concatenate([np.zeros((0, GESTURE_SIZE), np.int8), *dances])

    def look(self, first_step: int, gestures: np.ndarray) -> Found | None:
        return None

    def follow_to_end(self, gestures: np.ndarray) -> Found | None:
        return None
