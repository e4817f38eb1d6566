"""Follows a pulse without lurching.

A new pulse is met in one glide, whose length is chosen so that the beats nearly line up at its end; a gentle swell in
the tempo makes up the rest. Once locked, the tempo creeps and the phase is nudged. With no pulse, the tempo holds.
"""

import math
from dataclasses import dataclass

from models.vocabulary import Pulse

GLIDES_S = (2.0, 2.2, 2.4, 2.6, 2.8, 3.0)
FREE_RANGE = (0.7, 1.7)  # of the composer's tempo, for a cue that states none; over an octave, so that any pulse fits
AGREEMENT = 0.04  # two readings this close are the same pulse
STEADY_S, STEADY_WHEN_LED_S = 0.4, 1.5  # a new pulse must last this long to be believed
CREEP_PER_BEAT = 0.005  # 2% in a bar of four
NUDGE, WIDE_NUDGE = 0.012, 0.03  # shares of a beat each beat: for a small error in phase, and for a wide one
WIDE_ERROR_BEATS, NEGLIGIBLE_BEATS = 0.12, 0.02
FRESH_S = 1.0


@dataclass
class _Glide:
    start_bpm: float
    end_bpm: float
    length_s: float
    extra_beats: float = 0.0
    elapsed_s: float = 0.0

    def tempo_bpm(self) -> float:
        share = min(self.elapsed_s / self.length_s, 1.0)
        swell_bpm = 60 * self.extra_beats * math.pi / (2 * self.length_s) * math.sin(math.pi * share)
        return self.start_bpm + (self.end_bpm - self.start_bpm) * share + swell_bpm


class Tempo:
    def __init__(self, beats_per_minute: float, led: bool = False) -> None:
        self.steady_bpm = self._target_bpm = beats_per_minute
        self.led = led
        self._glide: _Glide | None = None
        self._behind_beats = 0.0
        self._pulse_age_s = math.inf
        self._candidate: tuple[float, float] | None = None  # a tempo, and when it was first seen

    @property
    def locked(self) -> bool:
        return self.led and self._glide is None and self._pulse_age_s < FRESH_S

    def suggest(self, beats_per_minute: float, glide_s: float) -> None:
        """The composer's tempo, which counts until a pulse leads."""
        if self.led or beats_per_minute == self._target_bpm:
            return
        left_s = self._glide.length_s - self._glide.elapsed_s if self._glide else 0.0
        self._target_bpm = beats_per_minute
        if length_s := max(glide_s, left_s):
            self._glide = _Glide(self.steady_bpm, beats_per_minute, length_s)
        else:
            self.steady_bpm = beats_per_minute

    def follow(self, pulse: Pulse, now_s: float, beat_phase: float, range_bpm: tuple[float, float]) -> None:
        target_bpm, multiple = self._fit(pulse.beats_per_minute, range_bpm)
        if self._pulse_age_s > FRESH_S:
            self._candidate = None
        self._pulse_age_s = 0.0
        if self.led and self._glide:
            return
        # At half the pulse's tempo, either of two pulses may carry the beat. Out of range, phase means nothing.
        period = min(1.0, multiple)
        in_range = target_bpm == pulse.beats_per_minute * multiple
        behind_beats = (now_s - pulse.beat_s) * target_bpm / 60 - beat_phase
        if self.led and abs(target_bpm / self.steady_bpm - 1) < AGREEMENT:
            self._target_bpm, self._candidate = target_bpm, None
            self._behind_beats = math.remainder(behind_beats, period) if in_range else 0.0
        elif self._candidate is None or abs(target_bpm / self._candidate[0] - 1) > AGREEMENT:
            self._candidate = (target_bpm, now_s)
        elif now_s - self._candidate[1] >= (STEADY_WHEN_LED_S if self.led else STEADY_S):
            gained_per_s = (target_bpm - self.steady_bpm) / 120
            extra = {s: math.remainder(behind_beats + gained_per_s * s, period) * in_range for s in GLIDES_S}
            length_s = min(GLIDES_S, key=lambda s: abs(extra[s]) / s)
            self._glide = _Glide(self.steady_bpm, target_bpm, length_s, extra[length_s])
            self._target_bpm, self._behind_beats, self._candidate, self.led = target_bpm, 0.0, None, True

    def advance(self, seconds: float) -> float:
        """The tempo for the coming stretch."""
        self._pulse_age_s += seconds
        if glide := self._glide:
            glide.elapsed_s += seconds
            self.steady_bpm = glide.tempo_bpm()
            if glide.elapsed_s >= glide.length_s:
                self.steady_bpm, self._glide = glide.end_bpm, None
            return self.steady_bpm
        if not self.locked:
            return self.steady_bpm
        beats = seconds * self.steady_bpm / 60
        creep_bpm = CREEP_PER_BEAT * beats * self.steady_bpm
        self.steady_bpm += min(max(self._target_bpm - self.steady_bpm, -creep_bpm), creep_bpm)
        error = abs(self._behind_beats)
        most = WIDE_NUDGE if error > WIDE_ERROR_BEATS else NUDGE
        nudge = math.copysign(min(max(error - NEGLIGIBLE_BEATS, 0.0) / 2, most), self._behind_beats)
        self._behind_beats -= nudge * beats
        return self.steady_bpm * (1 + nudge)

    def _fit(self, pulse_bpm: float, range_bpm: tuple[float, float]) -> tuple[float, float]:
        """The tempo in range that best carries a pulse, and its multiple of the pulse."""
        low, high = range_bpm

        def cost(multiple: float) -> tuple[float, bool]:
            tempo_bpm = pulse_bpm * multiple
            outside = max(low / tempo_bpm, tempo_bpm / high, 1.0)
            # A pulse that flips between half and double must not take the music with it.
            return outside, not (self.led and abs(tempo_bpm / self.steady_bpm - 1) < 2 * AGREEMENT)

        multiple = min((1.0, 2.0, 0.5, 4.0, 0.25), key=cost)
        return min(max(pulse_bpm * multiple, low), high), multiple
