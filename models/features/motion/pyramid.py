"""A picture at several sizes, from which the whole stage and a close view of the dancer are cut cheaply."""

import cv2
import numpy as np

LONGEST_SIDE = 640  # enough for a dancer who is a tenth of the picture's height
_STAGE_PIXELS = 160 * 90
_SHORTEST_SIDE = 16
_EQUAL_COLOURS = np.full((1, 3), 1 / 3, np.float32)  # Luma is nearly blind to a stage lit in blue.


def grey(picture: np.ndarray) -> np.ndarray:
    return picture if picture.ndim == 2 else cv2.transform(picture, _EQUAL_COLOURS)


class Pyramid:
    def __init__(self, time_s: float, picture: np.ndarray) -> None:
        self.time_s = time_s
        self.levels = [grey(picture).copy()]
        while self.levels[-1].size >= 2 * _STAGE_PIXELS:
            self.levels.append(cv2.pyrDown(self.levels[-1]))
        height, width = picture.shape[:2]
        scale = (_STAGE_PIXELS / (height * width)) ** 0.5
        size = [max(_SHORTEST_SIDE, round(side * scale)) for side in (width, height)]
        self.stage = cv2.resize(self.levels[-1], size, interpolation=cv2.INTER_LINEAR)

    def view(self, to_stage: np.ndarray, size: tuple[int, int]) -> np.ndarray:
        """A picture of `size` (width, height), whose pixels the 3 x 3 matrix `to_stage` maps onto `stage`."""
        stage_height, stage_width = self.stage.shape
        needed_width = 0.7 * stage_width / to_stage[0, 0]  # Slight enlarging is better than aliasing.
        level = next((each for each in reversed(self.levels) if each.shape[1] >= needed_width), self.levels[0])
        across, down = level.shape[1] / stage_width, level.shape[0] / stage_height
        to_level = np.array([[across, 0, (across - 1) / 2], [0, down, (down - 1) / 2]]) @ to_stage
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(level, to_level, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
