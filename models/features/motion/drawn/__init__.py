"""A synthetic dancer, for when there is no camera and for tests, since the time of every hit is known."""

from models.features.motion.drawn.dancer import DrawnDancer, empty_stage
from models.features.motion.drawn.styles import STYLES

__all__ = ["STYLES", "DrawnDancer", "empty_stage"]
