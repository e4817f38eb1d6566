"""The shortest path from movement to sound: each frame moves controllers, by the table in patches/gestures."""

import math

from live.files.gestures import Gesture
from models.features.motion.frame import MotionFrame
from models.variation.score import CHANNELS


class Reflex:
    def __init__(self, gestures: tuple[Gesture, ...]) -> None:
        self._gestures = gestures
        self._shares = [0.5] * len(gestures)

    def feel(self, frame: MotionFrame | None, seconds: float) -> None:
        """With no dancer to see, every control drifts to the middle of its range."""
        for index, gesture in enumerate(self._gestures):
            low, high = gesture.span
            share = min(max((getattr(frame, gesture.movement) - low) / (high - low), 0.0), 1.0) if frame else 0.5
            smoothing_s = gesture.rise_s if share > self._shares[index] else gesture.fall_s
            self._shares[index] += (share - self._shares[index]) * -math.expm1(-seconds / smoothing_s)

    def controls(self, follow: float) -> dict[tuple[int, int], float]:
        """Values by channel and controller."""
        values = {}
        for gesture, share in zip(self._gestures, self._shares, strict=True):
            low, high = gesture.values
            for part in gesture.parts:
                values[CHANNELS[part], gesture.controller] = low + (high - low) * (0.5 + follow * (share - 0.5))
        return values
