"""The dancer's box, found from where things have moved lately.

Two profiles are kept, of the rows and of the columns that hold movement. People travel sideways quickly but change
height slowly, and often move only a part of themselves, so the columns forget fast and the rows slowly. Neither forgets
while nothing moves, so the box stays on a frozen dancer.
"""

import math

import numpy as np

from models.features.motion.sight.change import Change
from models.vocabulary import Rectangle

_COLUMN_MEMORY_S = 0.3
_ROW_MEMORY_S = 1.0
_HEIGHT_MEMORY_S = 6.0
_COLUMN_TAIL, _ROW_TAIL = 0.04, 0.015  # share of the movement left outside at each end: shadows and strays
_LEAST_HEIGHT = 8.0  # pixels of the stage picture


def _span(profile: np.ndarray, tail: float) -> tuple[float, float]:
    total = np.concatenate([[0], profile.cumsum()])
    low, high = np.interp([tail * total[-1], (1 - tail) * total[-1]], total, np.arange(len(total)))
    return float(low), float(high)


class Box:
    """Its edges and `body_height` are in pixels of the stage picture."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self._rows, self._columns = np.zeros(shape[0]), np.zeros(shape[1])
        self.left = self.top = self.right = self.bottom = self.body_height = 0.0

    def follow(self, change: Change, step_s: float) -> None:
        weight = np.sqrt(change.strength) * change.moved  # A body outweighs its soft shadow.
        rows, columns = weight.sum(axis=1), weight.sum(axis=0)
        # A flick of one hand must not shrink the box to that hand: small movements age the profiles less.
        step_s *= min(1.0, 2 * float(columns.sum()) * _COLUMN_MEMORY_S / max(float(self._columns.sum()), 1e-6))
        self._rows = self._rows * math.exp(-step_s / _ROW_MEMORY_S) + step_s * np.sqrt(rows)
        self._columns = self._columns * math.exp(-step_s / _COLUMN_MEMORY_S) + step_s * columns
        self.top, self.bottom = _span(self._rows, _ROW_TAIL)
        self.left, self.right = _span(self._columns, _COLUMN_TAIL)
        remembered = self.body_height * math.exp(-step_s / _HEIGHT_MEMORY_S)
        self.body_height = max(self.bottom - self.top, remembered, _LEAST_HEIGHT)

    def region(self, margin: float) -> tuple[slice, slice]:
        """The rows and columns of the box, with `margin` body heights all round."""
        extra = margin * self.body_height
        rows = slice(max(0, math.floor(self.top - extra)), math.ceil(self.bottom + extra))
        return rows, slice(max(0, math.floor(self.left - extra)), math.ceil(self.right + extra))

    def within(self, zone: Rectangle) -> Rectangle:
        """The box as shares of a picture of which the stage picture is the zone."""
        left, top, right, bottom = zone
        across, down = (right - left) / len(self._columns), (bottom - top) / len(self._rows)
        edges = left + across * self.left, top + down * self.top, left + across * self.right, top + down * self.bottom
        return edges[0], edges[1], min(edges[2], 1.0), min(edges[3], 1.0)
