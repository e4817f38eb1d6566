"""The camera node: pictures in, motion out. No picture leaves it but a small preview while a console watches."""

import math
from dataclasses import dataclass

import cv2
import msgspec
import numpy as np

from live.messages import Motion, Preview, View
from live.nodes.node import Node, Outputs
from models.features.motion.extractor import MotionExtractor
from models.features.motion.frame import MotionFrame

_SILENCE_S = 1.0  # without a picture, before the camera counts as lost
_PREVIEW_EVERY_S = 0.12
_PREVIEW_SIDE = 480


@dataclass(frozen=True)
class Picture:
    time_s: float
    pixels: np.ndarray  # uint8, grey or BGR, upright


class Camera(Node):
    subscribes = (View,)

    def __init__(self, name: str = "") -> None:
        self.name = name
        self._extractor = MotionExtractor()
        self._view = View()
        self._seen_s: float | None = None
        self._previewed_s = -math.inf

    def receive(self, now_s: float, message: object) -> Outputs:
        if isinstance(message, View):
            self._view = message
        elif isinstance(message, Picture):
            self._seen_s = now_s
            yield Motion(self._extractor.push(message.time_s, message.pixels), self.name)

    def tick(self, now_s: float) -> Outputs:
        if self._seen_s is None:
            self._seen_s = now_s
        if now_s - self._seen_s > _SILENCE_S:
            yield Motion(MotionFrame(now_s, "lost"), self.name)
