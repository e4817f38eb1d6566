"""Pictures in, one `MotionFrame` each out."""

from collections import deque

import numpy as np

from models.features.motion.box import Box
from models.features.motion.calibration import Calibration
from models.features.motion.change import compare
from models.features.motion.flow import NO_FLOW, FlowMeter
from models.features.motion.frame import MotionFrame
from models.features.motion.pulse import PulseTracker
from models.features.motion.pyramid import Pyramid


class MotionExtractor:
    def __init__(self) -> None:
        self.calibration = Calibration()
        self._recent: deque[Pyramid] = deque(maxlen=2)
        self._box: Box | None = None
        self._meter = FlowMeter()
        self._pulse = PulseTracker()
        self._moved_s = self._accent_s = -np.inf
        self._speed = 0.0

    def push(self, time_s: float, picture: np.ndarray) -> MotionFrame:
        later = Pyramid(time_s, picture)
        recent, flow = list(self._recent), NO_FLOW
        self._recent.append(later)
        if not recent or recent[0].stage.shape != later.stage.shape or time_s <= recent[-1].time_s:
            return MotionFrame(time_s, "empty")
        change = compare(recent[0].stage, later.stage)
        moved = change.moved
        if moved.sum() > 12:
            self._box = self._box or Box(moved.shape)
            self._box.follow(change, time_s - recent[-1].time_s)
            flow = self._meter.measure(recent[0], later, np.eye(3), self._box)
        if not (box := self._box):
            return MotionFrame(time_s, "empty")
        if flow.speed > 0.02:
            self._moved_s = time_s
        accent = (
            min(1.0, self._speed - flow.speed)
            if self._speed - flow.speed > 0.25 and time_s > self._accent_s + 0.3
            else 0.0
        )
        self._accent_s, self._speed = time_s if accent else self._accent_s, flow.speed
        rhythm = self._pulse.push(time_s, flow)
        height, width = moved.shape
        return MotionFrame(
            time_s,
            "moving" if time_s - self._moved_s < 0.2 else "still",
            self.calibration.energy(flow.speed),
            flow.speed,
            (box.left / width, box.top / height, box.right / width, box.bottom / height),
            tuple(flow.grid.ravel().tolist()),
            (box.left + box.right) / width - 1,
            flow.travel,
            flow.rise,
            accent,
            self._pulse.pulse,
            rhythm,
        )
