"""The one path from samples to measurements, for the microphone and for files alike."""

from typing import NamedTuple

import numpy as np

from models.features.sound.loudness import level_db
from models.features.sound.onsets import OnsetPicker, OnsetStrength
from models.features.sound.pitches import BASS_FOLDING, Pitches, chroma_of
from models.features.sound.spectrum import BAND_WEIGHTS, FRAME_SAMPLES, Spectra
from models.features.sound.timbre import timbre_of

AUDIBLE_DB = -80.0


class Measures(NamedTuple):
    loudness_db: np.ndarray
    chroma: np.ndarray
    bass: np.ndarray
    timbre: np.ndarray
    onset_strength: np.ndarray
    onsets_s: np.ndarray


class WholeFrames:
    """Holds samples back until they fill a frame. Time runs along the last axis."""

    def __init__(self) -> None:
        self.held = np.zeros(0, np.float32)

    def push(self, samples: np.ndarray) -> np.ndarray:
        joined = np.concatenate([self.held, samples], axis=-1) if self.held.size else samples
        whole = joined.shape[-1] // FRAME_SAMPLES * FRAME_SAMPLES
        self.held = joined[..., whole:].copy()
        return np.ascontiguousarray(joined[..., :whole], np.float32)


class Measurer:
    def __init__(self) -> None:
        self._spectra = Spectra()
        self._strength = OnsetStrength()
        self._picker = OnsetPicker()
        self._pitches = Pitches()

    def push(self, samples: np.ndarray) -> Measures:
        """Takes one or more whole frames."""
        short, long = self._spectra.push(samples)
        bands = short @ BAND_WEIGHTS
        loudness_db = level_db(samples)
        pitches = self._pitches.push(long) * (loudness_db > AUDIBLE_DB)[:, None]
        strength = self._strength.push(bands)
        return Measures(
            loudness_db,
            chroma_of(pitches),
            chroma_of(pitches, BASS_FOLDING),
            timbre_of(bands, pitches),
            strength,
            self._picker.push(strength),
        )
