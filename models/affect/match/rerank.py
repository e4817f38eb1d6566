"""What a trained match model thinks of a few tracks for the movement in view."""

from collections.abc import Mapping, Sequence

import numpy as np

from models.affect.match.descriptions import describe_piece, describe_video, measure_window
from models.affect.match.model import EVEN, MatchModel, Pairs
from models.features.motion.frame import MotionFrame


def suitability(
    model: MatchModel, frames: Sequence[MotionFrame], descriptions: np.ndarray, emotions: Sequence[Mapping[str, float]]
) -> np.ndarray:
    """From 0 to 1 for each track, given its `describe_sound` and its emotions."""
    # Every track gets the same rhythm: the recommender has judged that already, and can change a track's speed.
    video = describe_video([measure_window(frames)])
    pieces = [describe_piece(*track) for track in zip(descriptions, emotions, strict=True)]
    return model.scores(Pairs.of([video] * len(pieces), pieces, [EVEN] * len(pieces))).hybrid
