"""The microphone: samples in, a `Sound` for each tenth of a second out."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from live.messages import Notice, Sound
from live.nodes.node import Node, Outputs
from models.features.sound.extractor import SoundExtractor
from models.features.sound.frame import ANALYSIS_RATE_HZ


@dataclass(frozen=True)
class Samples:
    time_s: float  # of the first sample, on the show's clock
    samples: np.ndarray  # mono float32 at ANALYSIS_RATE_HZ


class Microphone(Node):
    def __init__(self) -> None:
        self._extractor = SoundExtractor()
        self._count = 0
        self._zeros = 0

    def warm_up(self) -> None:
        SoundExtractor().push(np.ones(ANALYSIS_RATE_HZ, np.float32))

    def receive(self, now_s: float, message: object) -> Outputs:
        if not isinstance(message, Samples):
            return
        origin_s = message.time_s - self._count / ANALYSIS_RATE_HZ
        self._count += len(message.samples)
        zeros = 0 if message.samples.any() else self._zeros + len(message.samples)
        if self._zeros < 2 * ANALYSIS_RATE_HZ <= zeros:
            yield Notice("The microphone gives only zeros; unmute it, or give Terpsi permission to use it.")
        self._zeros = zeros
        for frame in self._extractor.push(message.samples):
            yield Sound(
                replace(
                    frame,
                    time_s=frame.time_s + origin_s,
                    onsets_s=tuple(time_s + origin_s for time_s in frame.onsets_s),
                    beats_s=tuple(time_s + origin_s for time_s in frame.beats_s),
                    pulse=frame.pulse and replace(frame.pulse, beat_s=frame.pulse.beat_s + origin_s),
                )
            )
