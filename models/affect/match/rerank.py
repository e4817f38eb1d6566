"""What a trained match model thinks of a few tracks for the movement in view."""

from collections.abc import Mapping, Sequence

import numpy as np

from models.affect.match.descriptions import describe_piece, describe_video
from models.affect.match.model import MatchModel, Pairs
from models.features.motion.frame import MotionFrame

EVEN_RHYTHM = 0.5  # every candidate gets the same: the recommender has judged rhythm already, and can change a speed


def suitability(
    model: MatchModel, frames: Sequence[MotionFrame], descriptions: np.ndarray, emotions: Sequence[Mapping[str, float]]
) -> np.ndarray:
    """From 0 to 1 for each track, given its `describe_sound` and its emotions."""
    video = describe_video(frames)
    pieces = [describe_piece(*track) for track in zip(descriptions, emotions, strict=True)]
    return model.scores(Pairs.of([video] * len(pieces), pieces, [EVEN_RHYTHM] * len(pieces))).hybrid
