"""Optical flow in a close view of the dancer, who is always drawn at one size, so near and far measure alike."""

from dataclasses import dataclass

import cv2
import numpy as np

from models.features.motion.box import Box
from models.features.motion.change import compare
from models.features.motion.frame import FLOW_COLUMNS, FLOW_ROWS
from models.features.motion.pyramid import Pyramid

_CELL = 12  # pixels of the close view, down one row of the grid
_MARGIN = 8
_WIDEST = 160
_NARROWEST_BOX = 0.45  # of its height
_BODY_AREA = 0.3  # of a body's height squared


@dataclass(frozen=True)
class Flow:
    """All in body heights a second."""

    grid: np.ndarray  # (rows, columns, 2): right and up
    effort: np.ndarray  # (rows, columns, 3): unsigned across, unsigned up and down, and the root of the speed
    speed: float
    travel: float
    rise: float


NO_FLOW = Flow(np.zeros((FLOW_ROWS, FLOW_COLUMNS, 2)), np.zeros((FLOW_ROWS, FLOW_COLUMNS, 3)), 0.0, 0.0, 0.0)


class FlowMeter:
    def __init__(self) -> None:
        self._search = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self._search.setFinestScale(0)
        self._search.setGradientDescentIterations(8)

    def measure(self, earlier: Pyramid, later: Pyramid, shake: np.ndarray, box: Box) -> Flow:
        height = max(box.bottom - box.top, box.body_height / 2)
        width = max(box.right - box.left, _NARROWEST_BOX * height)
        rows = FLOW_ROWS * _CELL
        columns = min(_WIDEST, 8 * round(rows * width / height / 8))
        across, down = width / columns, height / rows
        left = (box.left + box.right - width) / 2 - (_MARGIN - 0.5) * across - 0.5
        top = (box.top + box.bottom - height) / 2 - (_MARGIN - 0.5) * down - 0.5
        to_stage = np.array([[across, 0, left], [0, down, top], [0, 0, 1]])
        size = (columns + 2 * _MARGIN, rows + 2 * _MARGIN)
        before, after = earlier.view(shake @ to_stage, size), later.view(to_stage, size)

        change = compare(before, after)
        relit = cv2.convertScaleAbs(before * change.gain)
        backward = self._search.calc(after, relit, None)  # type: ignore[call-overload]
        per_second = 1 / (box.body_height * (later.time_s - earlier.time_s))
        moved = change.moved.astype(np.float32)
        right, up = backward[..., 0] * moved * (-across * per_second), backward[..., 1] * moved * (down * per_second)
        speed = cv2.magnitude(right, up)

        # The mean over what moves, but over no less than a body, so that one hand is not a whole dancer.
        area = max(float(moved.sum()), _BODY_AREA * box.body_height**2 / (across * down))
        grid = _cells([right, up])
        effort = _cells([np.abs(right), np.abs(up), np.sqrt(speed)])
        return Flow(grid, effort, float(speed.sum()) / area, float(right.sum()) / area, float(up.sum()) / area)


def _cells(fields: list[np.ndarray]) -> np.ndarray:
    inside = cv2.merge(fields)[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN]
    return cv2.resize(inside, (FLOW_COLUMNS, FLOW_ROWS), interpolation=cv2.INTER_AREA)
