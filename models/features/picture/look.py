"""What strikes the eye first in a picture: its light, colour and busyness."""

from typing import NamedTuple

import cv2
import numpy as np

SIDE = 128


class Look(NamedTuple):
    """Each is 0 for an ordinary photograph, and nears -1 or 1 for a plainly unusual one."""

    light: float
    vivid: float
    warm: float  # orange against blue
    red: float
    contrast: float
    busy: float


# Where each of the above is 0, and how far from there is plainly unusual, in CIELAB units. Rules of thumb.
ORDINARY = Look(light=50, vivid=17, warm=6, red=2, contrast=22, busy=5)
UNUSUAL_BY = Look(light=30, vivid=20, warm=25, red=20, contrast=15, busy=5)


def squared(pixels: np.ndarray, side: int = SIDE) -> np.ndarray:
    """Grey or BGR bytes of any shape, as a BGR square."""
    square = cv2.resize(pixels, (side, side), interpolation=cv2.INTER_AREA)
    return square if square.ndim == 3 else cv2.cvtColor(square, cv2.COLOR_GRAY2BGR)


def look_of(pixels: np.ndarray) -> Look:
    light, red, yellow = cv2.split(cv2.cvtColor(squared(pixels).astype(np.float32) / 255, cv2.COLOR_BGR2Lab))
    measured = [
        light.mean(),
        np.hypot(red, yellow).mean(),
        (0.6 * red + 0.8 * yellow).mean(),
        np.maximum(red, 0).mean(),
        light.std(),
        np.hypot(*np.gradient(light)).mean(),
    ]
    return Look(*np.tanh((np.array(measured) - ORDINARY) / UNUSUAL_BY).tolist())
