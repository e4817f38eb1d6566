"""What a whole clip says about its dancing."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from models.features.motion.frame import MotionFrame
from models.features.motion.pulse import strongest
from models.features.rhythm import TEMPI_BPM


@dataclass(frozen=True)
class MotionSummary:
    pulse_bpm: float | None
    pulse_confidence: float
    energy: list[tuple[float, float]]  # time and mean energy, ten times a second
    accents_s: list[float]
    rhythm: np.ndarray  # pulse spectrum on `TEMPI_BPM`; zeros if nobody moved for long enough


def summarise(frames: Iterable[MotionFrame]) -> MotionSummary:
    energy, accents_s = [], []
    total, weight = np.zeros(len(TEMPI_BPM)), 0.0
    for tenth, group in groupby(frames, lambda frame: int(frame.time_s * 10 + 1e-6)):
        moment = list(group)
        energy.append((tenth / 10, sum(frame.energy for frame in moment) / len(moment)))
        accents_s += [frame.time_s for frame in moment if frame.accent]
        for frame in moment:
            if frame.rhythm:
                share = min(len(energy), 100) ** 3
                total, weight = total + share * np.array(frame.rhythm), weight + share
    rhythm = total / max(weight, 1)
    tempo_bpm, confidence = strongest(rhythm)
    return MotionSummary(tempo_bpm if confidence else None, confidence, energy, accents_s, rhythm)
