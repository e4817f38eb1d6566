"""Where two pictures differ in a way that light cannot explain.

Light scales or lifts brightness, smoothly across the picture or, under LED lamps, row by row. So each short strip of a
row is compared with its earlier self, allowing it any new brightness and as much new contrast as that brightness could
bring. What remains must stand clear of the sensor's noise, which is measured afresh in each pair of pictures.
"""

from dataclasses import dataclass

import cv2
import numpy as np

_STRIP = (7, 1)
_PATCH = (3, 3)
_NOISE_MARGIN = 7.0  # times the usual unexplained variance
_LEAST_VARIANCE = 1.5  # in grey levels squared: what compression does to a picture that stands still
_EDGE_TOLERANCE = 0.006  # share of an edge's variance; about a tenth of a pixel of movement
_RELIGHTING_TOLERANCE = 0.3  # the more the light changed, the more clipping and tone curves bend a strip
_CONTRAST_SLACK = 1.15  # a shadow on one side of an edge changes its contrast
_BLACK = 0.5  # added to both sides of a ratio, so that black divides safely


@dataclass(frozen=True)
class Change:
    moved: np.ndarray  # 1 where something moved, else 0
    strength: np.ndarray  # the variance that light does not explain
    gain: np.ndarray  # how much brighter each row has become: (rows, 1)


def compare(earlier: np.ndarray, later: np.ndarray) -> Change:
    before, after = earlier.astype(np.float32), later.astype(np.float32)
    mean_before, mean_after = cv2.blur(before, _STRIP), cv2.blur(after, _STRIP)
    variance_before = cv2.blur(before * before, _STRIP) - mean_before * mean_before
    variance_after = cv2.blur(after * after, _STRIP) - mean_after * mean_after
    covariance = cv2.blur(before * after, _STRIP) - mean_before * mean_after

    gain = (mean_after + _BLACK) / (mean_before + _BLACK)
    least, most = np.minimum(gain, 1) / _CONTRAST_SLACK, np.maximum(gain, 1) * _CONTRAST_SLACK
    contrast = np.minimum(np.maximum(covariance / (variance_before + _BLACK), least), most)
    unexplained = variance_after - contrast * (2 * covariance - contrast * variance_before)
    unexplained = cv2.blur(unexplained * 2 / (1 + contrast * contrast), _PATCH)  # Both pictures bring their noise.

    row_gain = _row_medians(gain)
    tolerance = _EDGE_TOLERANCE + _RELIGHTING_TOLERANCE * np.minimum(np.abs(np.log(row_gain)), 0.5)
    edges = cv2.blur(np.maximum(variance_before, variance_after), _PATCH)
    moved = unexplained > _NOISE_MARGIN * _usual(unexplained) + _LEAST_VARIANCE + tolerance * edges
    return Change(cv2.medianBlur(moved.view(np.uint8), 3), unexplained, row_gain)


def _usual(variance: np.ndarray) -> float:
    """The variance where nothing moves, leaving out borders and burnt-out places, which have none."""
    samples = variance[::3, ::5]
    samples = samples[samples > 0.02]
    if len(samples) < variance.size / 15 / 2:
        return 0.0
    return float(np.partition(samples, len(samples) // 3)[len(samples) // 3])


def _row_medians(gain: np.ndarray) -> np.ndarray:
    samples = np.sort(gain[:, ::5], axis=1)
    return samples[:, samples.shape[1] // 2, None]
