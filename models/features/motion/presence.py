"""Whether a dancer who has stopped moving is still there.

A map is kept of the bare stage's edges, which look the same in any light. It learns quickly outside the dancer's box,
and inside it sinks toward the least edge that each place shows, since an outline never stays put for long. What the box
holds beyond that map is the dancer's outline. A freeze keeps it; walking off, or vanishing in a blackout, does not.
"""

import math

import cv2
import numpy as np

from models.features.motion.box import Box

_EVERY_S = 0.09
_BLACK = 12.0  # grey levels added to the brightness, so that noise in the dark makes no edges
_FAINT, _STRONG = 0.03, 0.25  # contrast across two pixels
_SLACK = 1.3  # times the bare stage's edge
_MARGIN = 0.15  # body heights around the box
_OUTSIDE_S, _SINK_S, _RISE_S, _USUAL_S = 0.5, 0.7, 20.0, 2.0
_LEAST_SHARE = 0.3  # of the usual outline
_LEAST_OUTLINE = 0.5
_LONGEST_FREEZE_S = 300.0  # after which it is a chair that somebody moved


def _edges(stage: np.ndarray) -> np.ndarray:
    """Along rows only, since bands of light make edges the other way."""
    levels = np.log(stage + np.float32(_BLACK))
    return np.abs(cv2.Sobel(levels, cv2.CV_32F, 1, 0, scale=1 / 4))


class Presence:
    def __init__(self, time_s: float, stage: np.ndarray) -> None:
        self.present = False
        self._bare = _edges(stage)
        self._time_s = self._moved_s = time_s
        self._usual = 0.0

    def look(self, time_s: float, stage: np.ndarray, box: Box, moving: bool) -> None:
        if moving:
            self.present, self._moved_s = True, time_s
        if (step_s := time_s - self._time_s) < _EVERY_S:
            return
        self._time_s = time_s

        def share(memory_s: float) -> float:
            return -math.expm1(-step_s / memory_s)

        edges, region = _edges(stage), box.region(_MARGIN)
        rates = np.full_like(edges, share(_OUTSIDE_S))
        if self.present:
            bare, seen = self._bare[region], edges[region]
            outline = float((seen - _SLACK * bare - _FAINT).clip(0, _STRONG).sum())
            if moving:
                self._usual += (outline - self._usual) * share(_USUAL_S)
            else:
                remains = outline > max(_LEAST_SHARE * self._usual, _LEAST_OUTLINE)
                self.present = remains and time_s - self._moved_s < _LONGEST_FREEZE_S
            rates[region] = np.where(seen < bare, share(_SINK_S), share(_RISE_S)) if moving else 0
        self._bare += rates * (edges - self._bare)
