"""What the match model knows of a video and of a piece, and the affect that rules of thumb read in a video."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from models.affect.picture_mood import mood_of_look
from models.affect.words import profile_of
from models.features.motion.frame import FLOW_ROWS, MotionFrame
from models.features.picture.look import Look

SLOWEST = 0.02  # body heights a second; less is sensor noise
MIDDLING_SPEED = 0.15  # body heights a second, halfway from calm to lively


class Described(NamedTuple):
    features: np.ndarray  # NaN where unknown
    words: np.ndarray  # by rules


def describe_video(windows: Sequence[np.ndarray], looks: Sequence[Look] = ()) -> Described:
    """From each window's `measure_window`. In a show no picture leaves the camera, so the looks are imputed."""
    look = np.mean(looks, axis=0) if looks else np.full(len(Look._fields), np.nan)
    movement = np.ma.masked_invalid(windows).mean(axis=0).filled(np.nan)
    lively = expit(2 * (movement[0] - np.log(MIDDLING_SPEED)))
    glad = mood_of_look(Look(*np.nan_to_num(look))).happy
    emotions = {
        "happy": glad * lively,
        "calm": glad * (1 - lively),
        "sad": (1 - glad) * (1 - lively),
        "tense": (1 - glad) * lively,
    }
    return Described(np.concatenate([movement, look]), profile_of(emotions))


def describe_piece(sound_description: np.ndarray, emotions: Mapping[str, float]) -> Described:
    words = profile_of(emotions)
    return Described(np.concatenate([sound_description, words]), words)


def measure_window(frames: Sequence[MotionFrame]) -> np.ndarray:
    """How fast, how steadily, how sharply and with what part of the body. None of it depends on its length."""
    speeds = np.array([frame.speed for frame in frames])
    levels = np.log(speeds + SLOWEST)
    seconds = max(frames[-1].time_s - frames[0].time_s, 1)
    flows = np.abs([frame.flow for frame in frames if frame.flow] or np.zeros((1, 2 * FLOW_ROWS)))
    bands = flows.mean(axis=0).reshape(FLOW_ROWS, -1, 2).mean(axis=1) + SLOWEST
    pulses = [frame.pulse for frame in frames if frame.pulse]
    return np.array(
        [
            np.log(speeds.mean() + SLOWEST),
            *np.quantile(levels, [0.1, 0.5, 0.9]),
            levels.std(),
            np.mean([frame.state == "moving" for frame in frames]),
            sum(frame.accent for frame in frames) / seconds,
            *np.log(np.abs([(frame.travel, frame.rise) for frame in frames]).mean(axis=0) + SLOWEST),
            *np.log(bands.sum(axis=1) / bands.sum()),
            np.log(bands[:, 0].sum() / bands[:, 1].sum()),
            np.log2(np.median([pulse.beats_per_minute for pulse in pulses])) if pulses else np.nan,
            np.median([pulse.confidence for pulse in pulses]) if pulses else 0,
        ]
    )
