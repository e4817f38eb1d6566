"""Follows a stream of sound, and says of each tenth of a second only what is known by its end."""

import numpy as np

from models.features.sound.beats import BeatFollower
from models.features.sound.frame import FRAMES_PER_SECOND, SoundFrame
from models.features.sound.harmony import HarmonyFollower
from models.features.sound.measures import Measurer, Measures, WholeFrames
from models.features.sound.spectrum import FRAME_SAMPLES, HOPS_PER_FRAME


class Listener:
    """Turns measurements into frames, adding the pulse, key and chord."""

    def __init__(self) -> None:
        self._beats = BeatFollower()
        self._harmony = HarmonyFollower()
        self._frames = 0

    def push(self, measures: Measures) -> list[SoundFrame]:
        frames = []
        strengths = measures.onset_strength.reshape(len(measures.chroma), HOPS_PER_FRAME, -1)
        for loudness_db, chroma, bass, strength in zip(
            measures.loudness_db, measures.chroma, measures.bass, strengths, strict=True
        ):
            self._frames += 1
            beats_s, pulse = self._beats.push(strength)
            key, chord = self._harmony.push(chroma, bass)
            heard = tuple(chroma.tolist()) if chroma.any() else ()
            frames.append(
                SoundFrame(
                    self._frames / FRAMES_PER_SECOND,
                    float(loudness_db),
                    heard,
                    tuple(measures.onsets_s.tolist()),
                    beats_s,
                    pulse,
                    key,
                    chord,
                )
            )
        return frames


class SoundExtractor:
    def __init__(self) -> None:
        self._whole = WholeFrames()
        self._measurer = Measurer()
        self._listener = Listener()

    def push(self, samples: np.ndarray) -> list[SoundFrame]:
        """Takes any number of mono samples at `ANALYSIS_RATE_HZ`. Times count from the first ever pushed."""
        frames = self._whole.push(samples).reshape(-1, FRAME_SAMPLES)
        return [heard for frame in frames for heard in self._listener.push(self._measurer.push(frame))]
