"""Follows a stream of sound, and says of each tenth of a second only what is known by its end."""

import numpy as np

from models.features.sound.beats import BeatFollower
from models.features.sound.echo import EchoCanceller
from models.features.sound.frame import FRAMES_PER_SECOND, SoundFrame
from models.features.sound.harmony import HarmonyFollower
from models.features.sound.measures import Measurer, Measures, WholeFrames
from models.features.sound.musician import MusicianDetector
from models.features.sound.spectrum import FRAME_SAMPLES, HOPS_PER_FRAME


class Listener:
    """Turns measurements into frames, adding the pulse, key and chord."""

    def __init__(self, frames: int = 0) -> None:
        self.frames = frames
        self._beats = BeatFollower(frames / FRAMES_PER_SECOND)
        self._harmony = HarmonyFollower()

    def push(self, measures: Measures) -> list[SoundFrame]:
        frames = []
        accents = measures.accent.reshape(-1, HOPS_PER_FRAME)
        onsets_s = tuple(measures.onsets_s.tolist())
        for level_db, chroma, notes, tonalness, accent in zip(
            measures.loudness_db.tolist(), measures.chroma, measures.notes, measures.tonalness, accents, strict=True
        ):
            self.frames += 1
            heard = tuple(chroma.tolist()) if chroma.any() else ()
            rhythm, harmony = self._beats.push(accent), self._harmony.push(notes, tonalness)
            frames.append(SoundFrame(self.frames / FRAMES_PER_SECOND, level_db, heard, onsets_s, *rhythm, *harmony))
            onsets_s = ()
        return frames


class SoundExtractor:
    def __init__(self) -> None:
        self._whole = WholeFrames()
        self._measurer = Measurer()
        self._listener = Listener()
        self._room: tuple[EchoCanceller, MusicianDetector] | None = None

    def push(self, samples: np.ndarray) -> list[SoundFrame]:
        """Takes any number of mono samples at `ANALYSIS_RATE_HZ`. Times count from the first ever pushed."""
        return [self.hear(frame) for frame in self._whole.push(samples).reshape(-1, FRAME_SAMPLES)]

    def hear(self, heard: np.ndarray, played: np.ndarray | None = None) -> SoundFrame:
        """Takes one whole frame, and the frame that Terpsi played meanwhile if that is known."""
        if played is None:
            self._room = None
            return self._listener.push(self._measurer.push(heard))[0]
        if self._room is None:  # Whatever was being followed until now may have been Terpsi itself.
            self._room, self._listener = (EchoCanceller(), MusicianDetector()), Listener(self._listener.frames)
        canceller, detector = self._room
        rest = canceller.push(heard, played)
        measures = self._measurer.push(rest)
        return self._listener.push(measures if detector.push(heard, rest, played) else measures.unheard())[0]
