"""A sound of any length as one vector, the same at any gain.

Its frames of centroid, roll-off, flux and level are clustered by fuzzy c-means, and the centres, from quiet to loud,
are its index. Beside that stand statistics of its timbre, and of how its onsets and level move in time.
"""

import numpy as np

from models.features.sound.analysis import MusicAnalysis
from models.features.sound.timbre import TIMBRE_NAMES

CENTRES, CLUSTERING_STEPS = 3, 15
RANGE_DB = 40  # under the loudest frames; what is quieter counts as silence
MODULATION_EDGES_HZ = np.array([0, 0.7, 1.4, 2.8, 5.6, 11, 22, 45])
MODULATION_HOPS = 256
MOST_FRAMES = 6000  # ten minutes say all that a statistic can

_IN_HZ = np.array([name.endswith("_hz") for name in TIMBRE_NAMES])
_CENTROID, _ROLLOFF = TIMBRE_NAMES.index("centroid_hz"), TIMBRE_NAMES.index("rolloff_hz")

PART_SIZES = {"index": 5 * CENTRES, "timbre": 3 * len(TIMBRE_NAMES), "movement": 3 * (len(MODULATION_EDGES_HZ) - 1) + 7}


def describe_sound(analysis: MusicAnalysis) -> np.ndarray:
    """The parts in `PART_SIZES` end to end."""
    hops = len(analysis.onset_strength) // len(analysis.loudness_db)
    level_db, timbre = analysis.loudness_db[:MOST_FRAMES], analysis.timbre[:MOST_FRAMES]
    strength = analysis.onset_strength[: hops * len(level_db)]
    level = np.clip(1 + (level_db - np.quantile(level_db, 0.98)) / RANGE_DB, 0, 1)
    timbre = np.where(_IN_HZ, np.log2(np.abs(timbre) + 50), timbre)
    flux = np.log1p(strength.reshape(len(level), -1).mean(axis=1) * hops)
    frames = np.column_stack([timbre[:, _CENTROID], timbre[:, _ROLLOFF], flux, 4 * level])  # each spans about 4
    parts = [fuzzy_index(frames[level > 0]), _statistics(timbre, level**2), _movement(strength, level, analysis)]
    return np.concatenate(parts).astype(np.float32)


def fuzzy_index(frames: np.ndarray) -> np.ndarray:
    """Each centre and its share of the frames, ordered by the last column. The fuzzifier is 2."""
    by_level = np.argsort(frames[:, -1])
    centres = frames[by_level[(np.arange(1, 2 * CENTRES, 2) * len(frames)) // (2 * CENTRES)]]
    for _ in range(CLUSTERING_STEPS):
        nearness = 1 / (((frames[:, None] - centres) ** 2).sum(axis=2) + 1e-3)
        membership = nearness / nearness.sum(axis=1, keepdims=True)
        centres = (membership**2).T @ frames / (membership**2).sum(axis=0)[:, None]
    return np.column_stack([centres, membership.mean(axis=0)])[np.argsort(centres[:, -1])].ravel()


def _statistics(timbre: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Mean, spread and change from frame to frame, counting loud frames most."""
    mean = np.average(timbre, axis=0, weights=weights)
    spread = np.sqrt(np.average((timbre - mean) ** 2, axis=0, weights=weights))
    both = np.minimum(weights[1:], weights[:-1])
    return np.concatenate([mean, spread, both @ np.abs(np.diff(timbre, axis=0)) / (both.sum() or 1)])


def _movement(strength: np.ndarray, level: np.ndarray, analysis: MusicAnalysis) -> np.ndarray:
    """The modulation spectrum of onsets in three registers, then how level and onsets are spread."""
    registers = np.array([part.mean(axis=1) for part in np.array_split(strength, 3, axis=1)])
    padded = np.pad(registers - registers.mean(axis=1, keepdims=True), ((0, 0), (0, -len(strength) % MODULATION_HOPS)))
    power = (np.abs(np.fft.rfft(padded.reshape(3, -1, MODULATION_HOPS))) ** 2).sum(axis=1)
    starts = np.searchsorted(np.fft.rfftfreq(MODULATION_HOPS, 1 / analysis.onset_rate_hz), MODULATION_EDGES_HZ[:-1])
    bands = np.add.reduceat(power, starts, axis=1) + 1e-9
    peakedness = strength.std() / (strength.mean() + 1e-6)
    onset_rate_hz = len(analysis.onsets_s) / max(analysis.duration_s, 1)
    steps = np.abs(np.diff(level, prepend=level[0]))
    spread = [level.mean(), level.std(), (level > 0.75).mean(), steps.mean(), analysis.pulse_confidence]
    return np.concatenate([np.log(bands / bands.sum()).ravel(), spread, np.log1p([peakedness, onset_rate_hz])])
