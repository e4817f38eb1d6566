"""Naming the track that plays in the room, and the place in it, in any key.

Every half second of the catalogue is sketched as twelve bits, one for each pitch class that is louder than usual. A
scan of all the sketches under each transposition gives a shortlist. Full chroma then decides, by its correlation at
every place in those tracks, and a track is named only when it stands clear of the others.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numba.extending import intrinsic

from models.compiled import compiled
from models.features.sound.frame import FRAMES_PER_SECOND
from models.retrieval.prior import best_between

WINDOW_FRAMES, LEAST_FRAMES = 8 * FRAMES_PER_SECOND, 4 * FRAMES_PER_SECOND
POOLED_FRAMES = 5
USUAL_FRAMES = 15  # to either side
SHORTLIST = 24
SURE, LIKELY, CLEAR_MARGIN = 0.75, 0.4, 1.2
STAYING = 1.1  # favours the place that was expected, since music repeats
_BLOCK = 4096


class Heard(NamedTuple):
    track: int
    position_s: float


def changes_of(chroma: np.ndarray) -> np.ndarray:
    """What sets each frame apart from those around it. A room's colour and a held drone drop out."""
    levels = chroma.astype(np.float32)
    levels -= levels.mean(axis=1, keepdims=True)
    sums = np.concatenate([np.zeros((1, 12)), levels.cumsum(axis=0, dtype=np.float64)])
    low, high = (np.clip(np.arange(len(levels)) + step, 0, len(levels)) for step in (-USUAL_FRAMES, USUAL_FRAMES + 1))
    return (levels - (sums[high] - sums[low]) / (high - low)[:, None]).astype(np.float32)


def sketch_of(chroma: np.ndarray) -> np.ndarray:
    return _bits(changes_of(chroma))


def _bits(changes: np.ndarray) -> np.ndarray:
    pooled = changes[: len(changes) // POOLED_FRAMES * POOLED_FRAMES].reshape(-1, POOLED_FRAMES, 12).sum(axis=1)
    return ((pooled > 0) @ (1 << np.arange(12))).astype(np.uint16)


class Sketches:
    def __init__(self, sketches: Sequence[np.ndarray]) -> None:
        # The gap after each track lets a window run off its end.
        gap = np.zeros(WINDOW_FRAMES // POOLED_FRAMES, np.uint16)
        self._bits = np.concatenate([*(part for sketch in sketches for part in (sketch, gap)), gap])
        self._bounds = np.cumsum([0, *(len(sketch) + len(gap) for sketch in sketches)])

    def shortlist(self, changes: np.ndarray) -> list[tuple[int, int]]:
        """Tracks, each with the transposition that brings what was heard to it."""
        turned = np.array([_bits(np.roll(changes, shift, axis=1)) for shift in range(12)])
        agreements = _scan(self._bits, turned)
        best = agreements[best_between(agreements, self._bounds)]
        return [(track, int(best[track]) % 16) for track in np.argsort(~best, kind="stable")[:SHORTLIST].tolist()]

    def name(self, chroma: np.ndarray, chroma_of: Callable[[int], np.ndarray], expected: Heard | None) -> Heard | None:
        """`chroma` is the last seconds heard, as bytes. The place is that of its end."""
        if chroma.any(axis=1).sum() < LEAST_FRAMES or len(self._bounds) < 2:
            return None
        changes = changes_of(chroma)
        found = []
        for track, shift in self.shortlist(changes):
            reference = changes_of(chroma_of(track))
            fits = np.max([_correlate(reference, np.roll(changes, each, axis=1)) for each in {0, shift}], axis=0)
            if expected and expected.track == track:
                fits[np.abs(np.arange(len(fits)) / FRAMES_PER_SECOND - expected.position_s) < 0.5] *= STAYING
            found.append((float(fits.max()), Heard(track, int(fits.argmax()) / FRAMES_PER_SECOND)))
        (fit, heard), *rivals = sorted(found, reverse=True)
        # The nearest rival may well be a second copy of the same recording.
        rival = rivals[1][0] if len(rivals) > 1 else 0.0
        return heard if fit > SURE or fit > max(LIKELY, CLEAR_MARGIN * rival) else None


@intrinsic
def _count_bits(typing: Any, value: Any) -> tuple[Any, Any]:
    return value(value), lambda context, code, signature, arguments: code.ctpop(arguments[0])


@compiled()
def _scan(bits: np.ndarray, turned: np.ndarray) -> np.ndarray:
    """At each place, 16 times the most bits that agree, plus the transposition that does it."""
    half = np.uint16
    best, sums = np.zeros(len(bits) - turned.shape[1] + 1, half), np.empty(_BLOCK, half)
    for first in range(0, len(best), _BLOCK):
        block = best[first : first + _BLOCK]
        for shift in range(12):
            sums[:] = 12 * turned.shape[1]
            for offset in range(turned.shape[1]):
                heard, stored = turned[shift, offset], bits[first + offset :]
                for index in range(len(block)):
                    sums[index] = half(sums[index] - _count_bits(half(stored[index] ^ heard)))  # type: ignore[call-arg]
            for index in range(len(block)):
                block[index] = max(block[index], half(16 * sums[index] + shift))
    return best


@compiled(fastmath=True)
def _correlate(reference: np.ndarray, heard: np.ndarray) -> np.ndarray:
    """For each number of the reference's frames gone by, the correlation of `heard` with those that came last."""
    whole, wanted = reference.ravel(), heard.ravel()
    fits, power = np.zeros(len(reference) + 1, np.float32), np.float32(0)
    for value in wanted:
        power += value * value
    for end in range(len(heard) // 2, len(fits)):
        part = whole[max(12 * end - len(wanted), 0) : 12 * end]
        last = wanted[len(wanted) - len(part) :]
        product = energy = np.float32(0)
        for index in range(len(part)):
            product += part[index] * last[index]
            energy += part[index] * part[index]
        fits[end] = product / (np.sqrt(energy * power) + 1)
    return fits
