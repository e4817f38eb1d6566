"""The last few pictures, from which each new one gets a partner a fixed time earlier, whatever the frame rate."""

import math
from collections import deque

from models.features.motion.sight.pair import Pair
from models.features.motion.sight.pyramid import Pyramid
from models.features.motion.sight.shake import Steadier

SPAN_S = 1 / 15  # the slowest usual camera; a shorter span would not see slow movement
LONGEST_SPAN_S = 0.7  # across the dark of a strobe


class Reel:
    def __init__(self) -> None:
        self._pictures: deque[Pyramid] = deque()
        self._steadier = Steadier()

    def pair(self, later: Pyramid) -> Pair | None:
        """None until there is a picture to compare with."""
        pictures = self._pictures

        def misfit(earlier: Pyramid) -> float:
            return abs(math.log((later.time_s - earlier.time_s) / SPAN_S))

        while pictures and later.time_s - pictures[0].time_s > LONGEST_SPAN_S:
            pictures.popleft()
        while len(pictures) > 1 and misfit(pictures[1]) < misfit(pictures[0]):
            pictures.popleft()
        pictures.append(later)
        return Pair(pictures[0], later, self._steadier) if len(pictures) > 1 else None
