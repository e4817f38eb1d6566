"""Key and chord from chroma."""

import numpy as np

from models.features.sound.frame import FRAMES_PER_SECOND
from models.vocabulary import Key

KEYS = tuple(Key(tonic, mode) for mode in ("major", "minor") for tonic in range(12))
TRIADS = tuple((root, (root + third) % 12, (root + 7) % 12) for third in (4, 3) for root in range(12))


def _rotations(*profiles: list[float]) -> np.ndarray:
    rows = np.array([np.roll(profile, tonic) for profile in profiles for tonic in range(12)], np.float32)
    return _standardised(rows).T


def _standardised(rows: np.ndarray) -> np.ndarray:
    centred = rows - rows.mean(axis=-1, keepdims=True)
    return centred / (np.linalg.norm(centred, axis=-1, keepdims=True) + 1e-9)


_KEY_PROFILES = _rotations(
    [5, 2, 3.5, 2, 4.5, 4, 2, 4.5, 2, 3.5, 1.5, 4], [5, 2, 3.5, 4.5, 2, 4, 2, 4.5, 3.5, 2, 3.5, 2]
)
_TRIAD_PROFILES = _rotations([1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0], [1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0])


def key_fits(chroma: np.ndarray, bass: np.ndarray) -> np.ndarray:
    return _standardised(chroma + 0.5 * bass) @ _KEY_PROFILES


def triad_fits(chroma: np.ndarray) -> np.ndarray:
    return _standardised(chroma) @ _TRIAD_PROFILES


def key_of(chroma: np.ndarray, bass: np.ndarray) -> Key | None:
    return KEYS[key_fits(chroma.sum(axis=0), bass.sum(axis=0)).argmax()] if chroma.any() else None


class HarmonyFollower:
    def __init__(self) -> None:
        self._sum = np.zeros((2, 12))

    def push(self, chroma: np.ndarray, bass: np.ndarray) -> tuple[Key | None, tuple[int, ...]]:
        self._sum = self._sum * (1 - 1 / (30 * FRAMES_PER_SECOND)) + [chroma, bass]
        return key_of(self._sum[:1], self._sum[1:]), TRIADS[triad_fits(chroma).argmax()] if chroma.any() else ()
