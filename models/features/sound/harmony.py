"""Key and chord from chroma, by correlation with profiles.

The profiles are rules of thumb: how much each degree sounds in a key, or in a triad. A note's overtones also sound its
fifth and its major third, so the profiles are given the same, or every key would be heard a fifth too high.
"""

import numpy as np

from models.features.sound.frame import FRAMES_PER_SECOND
from models.vocabulary import Key

KEYS = tuple(Key(tonic, mode) for mode in ("major", "minor") for tonic in range(12))
TRIADS = tuple((root, (root + third) % 12, (root + 7) % 12) for third in (4, 3) for root in range(12))

OVERTONES = {0: 1.0, 7: 0.25, 4: 0.08}  # by semitones above the note
BASS_SHARE = 0.3
MINOR_FAVOUR = 0.05  # bare fifths and blue thirds read as major through their overtones, and are heard as minor
PITCHED = 0.035  # tonalness; noise and drums have less
KEY_MEMORY_S, CHORD_MEMORY_S = 30.0, 0.3
KEY_LOYALTY, CHORD_LOYALTY = 0.03, 0.08  # a rival must fit this much better
LEAST_CHORD_FIT = 0.55
WEAKEST_CHORD_NOTE = 0.2  # against the strongest; one note or a bare fifth is no triad
KEY_AFTER_FRAMES = 3 * FRAMES_PER_SECOND  # of notes, before a key is named
KEY_LASTS_FRAMES = 6 * FRAMES_PER_SECOND  # without notes, before it is forgotten


def _standardised(rows: np.ndarray) -> np.ndarray:
    centred = rows - rows.mean(axis=-1, keepdims=True)
    return centred / (np.linalg.norm(centred, axis=-1, keepdims=True) + 1e-9)


def _rotations(*profiles: list[float]) -> np.ndarray:
    rows = np.array([np.roll(profile, tonic) for profile in profiles for tonic in range(12)], np.float32)
    return _standardised(np.sum([share * np.roll(rows, step, axis=1) for step, share in OVERTONES.items()], axis=0)).T


_KEY_PROFILES = _rotations([5, 0, 2, 0, 3, 2, 0, 3.5, 0, 2, 0, 1.5], [5, 0, 1.5, 3, 0, 2, 0, 3.5, 1.5, 0.5, 2, 0.5])
_TRIAD_PROFILES = _rotations([1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0], [1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0])
_FAVOUR = np.repeat([0, MINOR_FAVOUR], 12)


def notes_of(chroma: np.ndarray, bass: np.ndarray) -> np.ndarray:
    return chroma + BASS_SHARE * bass


def key_fits(notes: np.ndarray) -> np.ndarray:
    return _standardised(notes) @ _KEY_PROFILES + _FAVOUR


def triad_fits(notes: np.ndarray) -> np.ndarray:
    return _standardised(notes) @ _TRIAD_PROFILES


def key_of(notes: np.ndarray, tonalness: np.ndarray) -> Key | None:
    """Of a whole piece, from its frames."""
    sounding = tonalness[notes.any(axis=1)]
    return KEYS[key_fits(notes.sum(axis=0)).argmax()] if len(sounding) and sounding.mean() > PITCHED else None


def _loyal_choice(fits: np.ndarray, held: int | None, loyalty: float) -> int:
    return held if held is not None and fits[held] + loyalty >= fits.max() else int(fits.argmax())


class HarmonyFollower:
    def __init__(self) -> None:
        self._long, self._short = np.zeros(12), np.zeros(12)
        self._tonalness = 0.0
        self._key: int | None = None
        self._chord: int | None = None
        self._with_notes = self._without_notes = 0

    def push(self, notes: np.ndarray, tonalness: float) -> tuple[Key | None, tuple[int, ...]]:
        """Takes one frame."""
        self._short += (notes - self._short) / (CHORD_MEMORY_S * FRAMES_PER_SECOND)
        self._tonalness += (tonalness - self._tonalness) / (CHORD_MEMORY_S * FRAMES_PER_SECOND)
        pitched = bool(notes.any()) and self._tonalness > PITCHED
        fits = triad_fits(self._short)
        weakest = self._short[list(TRIADS[fits.argmax()])].min()
        clear = pitched and fits.max() > LEAST_CHORD_FIT and weakest > WEAKEST_CHORD_NOTE * self._short.max()
        self._chord = _loyal_choice(fits, self._chord, CHORD_LOYALTY) if clear else None

        self._long += (notes - self._long) / (KEY_MEMORY_S * FRAMES_PER_SECOND)
        self._with_notes += pitched
        self._without_notes = 0 if pitched else self._without_notes + 1
        if self._without_notes > KEY_LASTS_FRAMES:
            self._long[:], self._with_notes = 0, 0
        known = self._with_notes >= KEY_AFTER_FRAMES
        self._key = _loyal_choice(key_fits(self._long), self._key, KEY_LOYALTY) if known else None
        return None if self._key is None else KEYS[self._key], () if self._chord is None else TRIADS[self._chord]
