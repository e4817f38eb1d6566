"""Optical flow in a close view of the dancer, who is always drawn at one size, so near and far measure alike."""

from dataclasses import dataclass

import cv2
import numpy as np

from models.features.motion.box import Box
from models.features.motion.frame import FLOW_COLUMNS, FLOW_ROWS
from models.features.motion.sight.pair import Pair

FIELD_SHAPE = (2 * FLOW_ROWS, 2 * FLOW_COLUMNS, 2)

_VIEW_ROWS, _MARGIN = 84, 6  # pixels of the close view; together just enough for the search to use three scales
_NARROWEST_VIEW, _WIDEST_VIEW = 40, 128
_OUTLINE_AREA = 0.12  # of a body's height squared: what changes when all of a plain figure moves


@dataclass(frozen=True)
class Flow:
    """All in body heights a second."""

    time_s: float  # midway between the two pictures
    field: np.ndarray  # `FIELD_SHAPE`: right and up, in cells over the box
    headings: np.ndarray  # the whole body's movement to the right, upward, to the left and downward
    speed: float

    @classmethod
    def none(cls, time_s: float) -> "Flow":
        return cls(time_s, np.zeros(FIELD_SHAPE, np.float32), np.zeros(4), 0.0)

    @property
    def grid(self) -> np.ndarray:
        return cv2.resize(self.field, (FLOW_COLUMNS, FLOW_ROWS), interpolation=cv2.INTER_AREA)


class FlowMeter:
    def __init__(self) -> None:
        self._search = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self._search.setFinestScale(0)
        self._search.setGradientDescentIterations(8)

    def measure(self, pair: Pair, box: Box) -> Flow:
        height = max(box.bottom - box.top, box.body_height / 2)
        width = max(box.right - box.left, height * _NARROWEST_VIEW / _VIEW_ROWS)
        columns = min(_WIDEST_VIEW, FIELD_SHAPE[1] * round(_VIEW_ROWS * width / height / FIELD_SHAPE[1]))
        across, down = width / columns, height / _VIEW_ROWS
        left = (box.left + box.right - width) / 2 - (_MARGIN - 0.5) * across - 0.5
        top = (box.top + box.bottom - height) / 2 - (_MARGIN - 0.5) * down - 0.5
        to_stage = np.array([[across, 0, left], [0, down, top], [0, 0, 1]])
        change = pair.close_up(to_stage, (columns + 2 * _MARGIN, _VIEW_ROWS + 2 * _MARGIN))
        moved_area = cv2.countNonZero(change.moved)
        if not moved_area:
            return Flow.none(pair.middle_s)
        backward = self._search.calc(change.after, change.before, None)  # type: ignore[call-overload]
        scale = np.diag([-across, down]) / (box.body_height * pair.seconds)
        flow = cv2.copyTo(cv2.transform(backward, scale), change.moved)
        field = cv2.resize(flow[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN], FIELD_SHAPE[1::-1], interpolation=cv2.INTER_AREA)

        # The mean over what moves, but over no less than an outline, so that one hand is not a whole dancer.
        area = max(moved_area, _OUTLINE_AREA * box.body_height**2 / (across * down))
        signed, unsigned = np.array(cv2.sumElems(flow)[:2]), np.array(cv2.sumElems(np.abs(flow))[:2])
        headings = np.concatenate([unsigned + signed, unsigned - signed]) / (2 * area)
        return Flow(pair.middle_s, field, headings, float(cv2.magnitude(*cv2.split(flow)).sum()) / area)
