"""What five seconds of music say about its emotion: rhythm, harmony and timbre, the same at any gain."""

from collections.abc import Sequence

import numpy as np
from scipy.fft import irfft, rfft, rfftfreq

from models.features.sound.analysis import MusicAnalysis
from models.features.sound.frame import FRAMES_PER_SECOND
from models.features.sound.harmony import key_fits, notes_of, triad_fits
from models.features.sound.measures import AUDIBLE_DB
from models.features.sound.spectrum import HOP_RATE_HZ, HOPS_PER_FRAME
from models.features.sound.timbre import TIMBRE_NAMES

CLIP_FRAMES = 5 * FRAMES_PER_SECOND
CLIP_STEP_FRAMES = CLIP_FRAMES // 2
CLIPS_AT_ONCE = 64
REST_DB = 30.0  # a frame this far under the clip's loudest is a rest, and has no colour
MODULATION_EDGES_HZ = (0.3, 1, 2, 4, 8, 16)
BEAT_LAGS = slice(HOP_RATE_HZ // 4, 3 * HOP_RATE_HZ // 2)  # 240 down to 40 beats a minute
CHORD_FRAMES = 5
TINY = 1e-9

# How much a feature counts, by the first word of its name, if not 1. Mode is all that speaks for happy against sad.
# Cepstra and intervals say more about instruments and style than about feeling, and five seconds give a shaky tempo.
EMPHASIS = {"mode": 1.5, "mfcc": 0.3, "interval": 0.3, "tempo": 0.3}

FEATURE_NAMES = (
    *("onset_rate", "level_spread", "level_change", "flux_0", "flux_1", "flux_2", "attack", "attack_contrast"),
    *("tempo", "pulse_clarity", *(f"modulation_{band}" for band in range(len(MODULATION_EDGES_HZ) - 1))),
    *("mode_of_key", "mode_of_chords", "key_clarity", "chord_clarity", "note_change", "chord_change", "chroma_density"),
    *(f"interval_{index}" for index in range(1, 7)),
    *("centroid_hz", "spread_hz", "flatness", "roughness", "tonalness", "pitch", "pitch_spread", "timbre_change"),
    *(f"mfcc_{number}" for number in range(1, 5)),
)
FEATURE_WEIGHTS = np.array([EMPHASIS.get(name.split("_")[0], 1.0) for name in FEATURE_NAMES])

Features = dict[str, np.ndarray]


def clip_features(analysis: MusicAnalysis, spans_s: Sequence[tuple[float, float]]) -> list[np.ndarray]:
    """For each span, a row for each clip in it that has sound. A span shorter than a clip takes the nearest clip."""
    count = len(analysis.loudness_db)
    starts = np.arange(0, max(count - CLIP_FRAMES, 0) + 1, CLIP_STEP_FRAMES)
    edges = np.reshape(spans_s, (-1, 2)) * FRAMES_PER_SECOND - [0, CLIP_FRAMES]
    firsts, lasts = np.rint(edges / CLIP_STEP_FRAMES).astype(int).clip(0, len(starts) - 1).T
    frames = (starts[:, None] + np.arange(CLIP_FRAMES)) % count  # a sound shorter than a clip is looped
    sounding = analysis.loudness_db[frames].max(axis=1) > AUDIBLE_DB
    batches = np.array_split(frames, 1 + len(frames) // CLIPS_AT_ONCE)
    rows = np.concatenate([_rows(named_features(analysis, batch)) for batch in batches])
    spans = [slice(first, max(first, last) + 1) for first, last in zip(firsts, lasts, strict=True)]
    return [rows[span][sounding[span]] for span in spans]


def _rows(features: Features) -> np.ndarray:
    return np.column_stack([features[name] for name in FEATURE_NAMES])


def named_features(analysis: MusicAnalysis, frames: np.ndarray) -> Features:
    level_db = analysis.loudness_db[frames]
    depth_db = np.minimum(level_db.max(axis=1, keepdims=True) - level_db, REST_DB)
    weights = (REST_DB - depth_db) / (REST_DB - depth_db).sum(axis=1, keepdims=True)
    strength = analysis.onset_strength.reshape(len(analysis.loudness_db), HOPS_PER_FRAME, -1)[frames]
    onsets = np.diff(np.searchsorted(analysis.onsets_s, np.stack([frames, frames + 1]) / FRAMES_PER_SECOND), axis=0)[0]
    return {
        "onset_rate": np.sqrt(onsets.mean(axis=1)),
        **_dynamics(depth_db),
        **_rhythm(strength.reshape(len(frames), CLIP_FRAMES * HOPS_PER_FRAME, -1)),
        **_harmony(analysis.chroma[frames], analysis.bass[frames], weights),
        **_timbre(analysis.timbre[frames], weights),
    }


def _dynamics(depth_db: np.ndarray) -> Features:
    return {
        "level_spread": np.log(depth_db.std(axis=1) + 0.5),
        "level_change": np.log(np.abs(np.diff(depth_db)).mean(axis=1) + 0.2),
    }


def _rhythm(strength: np.ndarray) -> Features:
    registers = strength.mean(axis=1).reshape(len(strength), 3, -1).mean(axis=2)
    accent = strength.mean(axis=2)
    padded = 2 * accent.shape[1]
    power = np.abs(rfft(accent - accent.mean(axis=1, keepdims=True), padded)) ** 2
    likeness = irfft(power)
    edges = np.searchsorted(rfftfreq(padded, 1 / HOP_RATE_HZ), MODULATION_EDGES_HZ)
    modulation = np.add.reduceat(power, edges, axis=1)[:, :-1] / (power.sum(axis=1, keepdims=True) + TINY)
    return {
        **{f"flux_{index}": np.log(flux + 0.003) for index, flux in enumerate(registers.T)},
        "attack": np.log(accent.std(axis=1) + 0.003),
        "attack_contrast": np.log((accent.std(axis=1) + 0.003) / (accent.mean(axis=1) + 0.003)),
        "tempo": -np.log(BEAT_LAGS.start + likeness[:, BEAT_LAGS].argmax(axis=1)),
        "pulse_clarity": likeness[:, BEAT_LAGS].max(axis=1) / (likeness[:, 0] + TINY),
        **{f"modulation_{index}": np.log(share + 0.003) for index, share in enumerate(modulation.T)},
    }


def _harmony(chroma: np.ndarray, bass: np.ndarray, weights: np.ndarray) -> Features:
    chroma, bass = chroma * weights[..., None], bass * weights[..., None]
    keys = key_fits(notes_of(chroma, bass).sum(axis=1)).reshape(-1, 2, 12).max(axis=2)
    chords = chroma.reshape(len(chroma), -1, CHORD_FRAMES, 12).sum(axis=2)
    triads = triad_fits(chords).reshape(len(chroma), -1, 2, 12).max(axis=3)
    unit = chroma / (np.linalg.norm(chroma, axis=2, keepdims=True) + TINY)
    intervals = np.abs(rfft(chords)).sum(axis=1)
    return {
        "mode_of_key": keys[:, 0] - keys[:, 1],
        "key_clarity": keys.max(axis=1),
        "mode_of_chords": (triads[..., 0] - triads[..., 1]).mean(axis=1),
        "chord_clarity": triads.max(axis=2).mean(axis=1),
        "note_change": np.log(np.linalg.norm(unit[:, 2:] - unit[:, :-2], axis=2).mean(axis=1) + 0.05),
        "chord_change": np.log(np.linalg.norm(unit[:, 10:] - unit[:, :-10], axis=2).mean(axis=1) + 0.05),
        "chroma_density": (unit.sum(axis=2) * weights).sum(axis=1),
        **{f"interval_{index}": intervals[:, index] / (intervals[:, 1:].sum(axis=1) + TINY) for index in range(1, 7)},
    }


def _timbre(timbre: np.ndarray, weights: np.ndarray) -> Features:
    means = dict(zip(TIMBRE_NAMES, (timbre * weights[..., None]).sum(axis=1).T, strict=True))
    cepstra = timbre[..., : TIMBRE_NAMES.index("centroid_hz")]
    return {
        **{name: np.log(means[name] + 0.003) for name in ("centroid_hz", "spread_hz", "flatness", "roughness")},
        **{
            name: means[name] for name in ("tonalness", "pitch", "pitch_spread", "mfcc_1", "mfcc_2", "mfcc_3", "mfcc_4")
        },
        "timbre_change": np.log(np.linalg.norm(np.diff(cepstra, axis=1), axis=2).mean(axis=1) + 0.1),
    }
