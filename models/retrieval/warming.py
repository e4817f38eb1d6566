"""Runs each compiled function of retrieval once, so that none compiles or loads during a show."""

import numpy as np

from models.kernels.lcss import SlidingChromaLcss
from models.retrieval.hearing import name_track
from models.retrieval.movement import GESTURE_SIZE, SEGMENT_STEPS
from models.retrieval.phrase import Follower
from models.retrieval.prior import Sections, best_between, want_of
from models.retrieval.sections import SECTION
from models.retrieval.sketches import WINDOW_FRAMES, Sketches, sketch_of


def warm_up() -> None:
    best_between(Sections(np.zeros(1, SECTION)).scores(want_of(None)), np.arange(2))
    gestures = np.ones((SEGMENT_STEPS, GESTURE_SIZE), np.int8)
    Follower([gestures], None).look(0, gestures)
    chroma = np.ones((WINDOW_FRAMES, 12), np.uint8)
    SlidingChromaLcss([chroma]).push(chroma)
    name_track(Sketches([sketch_of(chroma)]), chroma, lambda _: chroma, None)
