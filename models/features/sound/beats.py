"""Beats and tempo: of a whole piece in hindsight, or of a musician as they play."""

import numpy as np

from models.features.sound.beat_path import BeatPath
from models.features.sound.frame import FRAMES_PER_SECOND
from models.features.sound.spectrum import HOP_RATE_HZ, HOPS_PER_FRAME
from models.features.sound.tempo import LAGS, lag_products, regularity, tempo_costs
from models.vocabulary import Pulse

LATENESS_S = 0.012  # of an accent's hop, after the sound that caused it
SURROUND_S = 8  # how far the tempo looks around it, or live, behind it
WHOLE_SHARE = 0.5  # in hindsight the whole piece has a say too, so that a break is not counted in half time
CHANCE = 0.25  # noise seldom reaches this regularity, divided by the root of its seconds
FIRM = 0.3  # the regularity of a plain dance beat
STRUCK = 1.0  # deviations; a beat with such an accent was played, not merely counted
TEMPO_SPAN_BEATS = 16
FEWEST_BEATS = 4


def find_beats(accent: np.ndarray) -> tuple[np.ndarray, float | None, float]:
    """Beats in seconds, the tempo, and how sure it is. Music with no pulse has neither beats nor tempo."""
    starts = range(0, len(accent), HOP_RATE_HZ)
    products = np.array([lag_products(accent, start, min(start + HOP_RATE_HZ, len(accent))) for start in starts])
    around = (products[max(second - SURROUND_S, 0) : second + SURROUND_S + 1] for second in range(len(products)))
    near = regularity(np.array([seconds.sum(axis=0) for seconds in around]))
    regularities = (1 - WHOLE_SHARE) * near + WHOLE_SHARE * regularity(products.sum(axis=0))
    path = BeatPath(len(accent))
    for start, costs in zip(starts, tempo_costs(regularities), strict=True):
        path.push(accent[start : start + HOP_RATE_HZ], costs)
    hops = path.beats()[:-1]
    struck = np.flatnonzero(np.maximum(accent[hops], accent[np.maximum(hops - 1, 0)]) > STRUCK)
    confidence = _confidence(float(regularities.max(axis=1).mean()), min(len(starts), 8 * SURROUND_S))
    if len(struck) < FEWEST_BEATS or not confidence:
        return np.zeros(0), None, 0.0
    beats_s = np.maximum(hops[struck[0] : struck[-1] + 1] / HOP_RATE_HZ - LATENESS_S, 0)
    return beats_s, _tempo_bpm(beats_s), confidence


def _tempo_bpm(beats_s: np.ndarray) -> float:
    """From long spans of beats, which average out the hops, and only from those near the median span."""
    span = min(TEMPO_SPAN_BEATS, len(beats_s) // 2)
    spans_s = np.sort(beats_s[span:] - beats_s[:-span])
    return float(60 * span / spans_s[np.abs(spans_s / spans_s[len(spans_s) // 2] - 1) < 0.02].mean())


def _confidence(regular: float, seconds: float) -> float:
    return float(np.clip((regular - CHANCE / np.sqrt(seconds)) / FIRM, 0, 1))


FIRST_CONFIDENCE = 0.25  # a pulse needs this much to begin, and any to go on
LEAST_OVERLAP = 0.3
RECENT_BEATS = 8  # the live tempo is theirs
LONGEST_REST_S = 2.5  # with nothing struck for this long, the musician has stopped
_FORGETTING = float(np.exp(-1 / (SURROUND_S * FRAMES_PER_SECOND)))


class BeatFollower:
    """Each frame's beat is foretold before the frame is heard, so no beat owes anything to what came after it."""

    def __init__(self, start_s: float = 0.0) -> None:
        self._start_s = start_s
        self._path = BeatPath(2 * LAGS)
        self._recent = np.zeros(LAGS + HOPS_PER_FRAME, np.float32)
        self._autocorrelation = np.zeros(LAGS, np.float32)
        self._powers = np.zeros(LAGS // HOPS_PER_FRAME + 1, np.float32)  # at each frame, the latest first
        self._pulse: Pulse | None = None
        self._last_s = -np.inf

    def push(self, accent: np.ndarray) -> tuple[tuple[float, ...], Pulse | None]:
        """Takes one frame. Gives the beat that fell in it, if one did, and the pulse from now on."""
        beats_s = self._due(self._start_s + self._path.hops / HOP_RATE_HZ)
        self._recent = np.concatenate([self._recent[len(accent) :], accent])
        self._autocorrelation = self._autocorrelation * _FORGETTING + lag_products(
            self._recent, LAGS, len(self._recent)
        )
        self._path.push(accent, tempo_costs(regularity(self._autocorrelation / self._overlaps())))
        confidence = _confidence(
            regularity(self._autocorrelation).max(), min(self._path.hops / HOP_RATE_HZ, 2 * SURROUND_S)
        )
        playing = self._recent[-round(LONGEST_REST_S * HOP_RATE_HZ) :].max() > STRUCK
        believed = confidence > (0 if self._pulse else FIRST_CONFIDENCE)
        self._pulse = self._read_pulse(confidence) if believed and playing else None
        return beats_s, self._pulse

    def _overlaps(self) -> np.ndarray:
        """The share of the music that each lag has met. At first long lags have met little, and would lose to short."""
        self._powers = np.append(self._autocorrelation[0], self._powers[:-1])
        return (self._powers / (self._powers[0] + 1)).clip(LEAST_OVERLAP, 1).repeat(HOPS_PER_FRAME)[:LAGS]

    def _read_pulse(self, confidence: float) -> Pulse | None:
        beats_s = self._start_s + self._path.beats()[-RECENT_BEATS - 1 :] / HOP_RATE_HZ - LATENESS_S
        if len(beats_s) <= FEWEST_BEATS:
            return None
        gaps_s = np.diff(beats_s)
        period_s = float(gaps_s[np.abs(gaps_s / gaps_s[-1] - 1) < 0.15].mean())
        return Pulse(60 / period_s, float(beats_s[-2]), confidence)

    def _due(self, start_s: float) -> tuple[float, ...]:
        if self._pulse:
            period_s = 60 / self._pulse.beats_per_minute
            for beat_s in (self._pulse.beat_s, self._pulse.beat_s + period_s):
                if -0.05 < beat_s - start_s < 1 / FRAMES_PER_SECOND and beat_s - self._last_s > 0.6 * period_s:
                    self._last_s = beat_s
                    return (beat_s,)
        return ()
