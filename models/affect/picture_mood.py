"""The mood of a picture, by rules of thumb over its light and colour. Nobody's ratings stand behind them."""

import math

import numpy as np

from models.features.picture.look import Look, look_of
from models.vocabulary import Mood

# How far each part of the look moves each scale, in log odds.
RULES = {
    "happy": {"light": 1.3, "vivid": 1.0, "warm": 0.5},
    "heavy": {"light": -2.0, "contrast": 0.3, "busy": 0.2},
    "clear": {"light": 1.1, "vivid": 0.6, "contrast": 0.7, "warm": -0.4},
    "violent": {"red": 1.0, "contrast": 0.7, "busy": 0.8, "vivid": 0.4, "light": -0.5},
}


def picture_mood(pixels: np.ndarray) -> Mood:
    """From grey or BGR bytes of any size."""
    return mood_of_look(look_of(pixels))


def mood_of_look(look: Look) -> Mood:
    parts = look._asdict()
    odds = {scale: sum(weight * parts[name] for name, weight in rule.items()) for scale, rule in RULES.items()}
    return Mood(**{scale: 0.5 + 0.5 * math.tanh(value / 2) for scale, value in odds.items()})
