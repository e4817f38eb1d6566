"""One slice of one voice.

Every pitched sound is a sum of sines, so it is exactly in tune and nothing can alias. A tone's harmonics come from a
single sine and cosine by Clenshaw's recurrence, three operations a harmonic, with a slice's samples side by side in
vector lanes. The low-pass filter is only a gain on each harmonic, and harmonics too faint to hear are skipped.
"""

from typing import Any

import numpy as np

from models.compiled import compiled
from models.synth.state import NOISE_SAMPLES, SLICE

SCRATCH_ROWS = 6
FAINT = 2e-5  # -94 dB of full scale
GONE = 1e-8  # levels stop here, long before they turn denormal and slow
RELEASE_EASING = 0.3  # a release reaches its full speed over a few slices, since a corner would click

single = np.float32  # a bare number would widen a loop to doubles, and halve its speed
kernel = compiled(fastmath=True, _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True)


@kernel
def _sine_of_half_turns(x: Any) -> Any:
    """sin(pi x) for x within a half of 0, to one part in a million. A polynomial vectorises; libm's sine does not."""
    square = x * x
    return x * (
        single(3.14159264)
        + square
        * (
            single(-5.16771008)
            + square * (single(2.55007739) + square * (single(-0.59829041) + square * single(0.07765591)))
        )
    )


@kernel
def _wave(cycles: float) -> float:
    """A sine for vibrato and tremolo, from a phase between 0 and 1."""
    return _sine_of_half_turns(single(abs(2 * cycles - 1) - 0.5))


@kernel
def _swell(share: Any) -> Any:
    """Rise from 0 to 1 with no corner at either end."""
    x = min(max(share, single(0)), single(1))
    return x * x * (single(3) - single(2) * x)


@kernel
def _filter(layer: Any, frequency: float, cutoff: float, fresh: bool, faint: float, scratch: np.ndarray) -> int:
    """Move the harmonics on a slice, leave their gains and slopes in `scratch`, and count those worth playing."""
    level, fade, heard = layer.level, layer.fade, layer.heard
    step = single(frequency / cutoff)
    audible = alive = np.int32(0)
    # Whole vectors cost less than a ragged end.
    for index in range((layer.count + 15) & ~15):
        number = np.int32(index + 1)
        ratio = step * single(number)
        passed = single(1) / np.sqrt(single(1) + ratio * ratio * ratio * ratio)
        start = level[index] * passed if fresh else heard[index]
        lives = abs(level[index]) > single(GONE)
        level[index] = level[index] * fade[index] if lives else single(0)
        heard[index] = level[index] * passed
        scratch[0, index] = start
        scratch[1, index] = (heard[index] - start) / single(SLICE)
        audible = max(audible, number if abs(start) > single(faint) else np.int32(0))
        alive = max(alive, number if lives else np.int32(0))
    layer.count = alive
    return audible


@kernel
def _tone(phase: float, frequency: float, count: int, scratch: np.ndarray) -> None:
    """Sum `count` harmonics into row 2."""
    for sample in range(SLICE):
        cycles = single(phase) + single(frequency) * single(np.int32(sample))
        cycles -= np.floor(cycles + single(0.5))
        half_sine = _sine_of_half_turns(cycles)
        scratch[2, sample] = single(2) * half_sine * _sine_of_half_turns(single(0.5) - abs(cycles))
        scratch[3, sample] = single(2) - single(4) * half_sine * half_sine
        scratch[4, sample] = scratch[5, sample] = 0
    for group in range((count + 3) // 4):
        first = np.uint32(((count + 3) // 4 - 1 - group) * 4)
        gains = scratch[0, first + 3], scratch[0, first + 2], scratch[0, first + 1], scratch[0, first]
        slopes = scratch[1, first + 3], scratch[1, first + 2], scratch[1, first + 1], scratch[1, first]
        for sample in range(SLICE):
            time = single(np.int32(sample))
            twice_cosine, last, before = scratch[3, sample], scratch[4, sample], scratch[5, sample]
            before = gains[0] + slopes[0] * time - before + twice_cosine * last
            last = gains[1] + slopes[1] * time - last + twice_cosine * before
            before = gains[2] + slopes[2] * time - before + twice_cosine * last
            last = gains[3] + slopes[3] * time - last + twice_cosine * before
            scratch[4, sample], scratch[5, sample] = last, before
    for sample in range(SLICE):
        scratch[2, sample] *= scratch[4, sample]


@kernel
def play_voice(
    voice: Any, layers: np.ndarray, brightness: float, bend: float, loops: np.ndarray, scratch: Any, bus: np.ndarray
) -> None:
    """Add a slice of the voice to `bus`, and free the voice once it is too faint to hear."""
    fresh = voice.age <= 0
    voice.fade += (voice.fade_target - voice.fade) * RELEASE_EASING
    voice.gate *= voice.fade
    voice.tremolo_phase += voice.tremolo_step - np.floor(voice.tremolo_phase + voice.tremolo_step)
    gain = voice.gain * voice.gate * (1 - voice.tremolo * (1 - _wave(voice.tremolo_phase)) / 2)
    start_gain = single(gain if fresh else voice.heard)
    gain_slope = single((gain - start_gain) / SLICE)
    voice.heard = gain
    openness = _swell(single((voice.age + SLICE) * voice.attack_step)) * voice.gate
    cutoff = voice.cutoff * brightness * (1 - voice.bloom * (1 - openness))
    vibrato = voice.vibrato * _swell(single(voice.age * voice.vibrato_onset_step))
    faint = FAINT / (voice.gain * voice.gate)

    strength = 0.0
    for index in range(voice.layer_count):
        layer = layers[index]
        if layer.count == 0:
            continue
        layer.vibrato_phase += layer.vibrato_step - np.floor(layer.vibrato_phase + layer.vibrato_step)
        frequency = layer.frequency * bend * (1 + layer.glide + vibrato * _wave(layer.vibrato_phase))
        layer.glide = layer.glide * layer.glide_fade if abs(layer.glide) > GONE else 0.0
        count = _filter(layer, frequency, cutoff, fresh, faint, scratch)
        phase = layer.phase - np.floor(layer.phase)
        layer.phase = phase + SLICE * (frequency if layer.noise < 0 else 1 / NOISE_SAMPLES)
        if count == 0:
            continue
        strength += abs(scratch[0, 0]) + faint
        if layer.noise < 0:
            _tone(phase, frequency, count, scratch)
        else:
            loop = loops[layer.noise, int(phase * NOISE_SAMPLES) :]
            level, slope = scratch[0, 0], scratch[1, 0]
            for sample in range(SLICE):
                scratch[2, sample] = loop[sample] * (level + slope * single(np.int32(sample)))
        risen, attack_step, left, right = (
            single(voice.age * layer.attack_step),
            layer.attack_step,
            layer.left,
            layer.right,
        )
        for sample in range(SLICE):
            time = single(np.int32(sample))
            value = scratch[2, sample] * _swell(risen + attack_step * time) * (start_gain + gain_slope * time)
            bus[sample] += value * left
            bus[SLICE + sample] += value * right

    voice.age += SLICE
    voice.strength = strength * voice.gain * voice.gate
    if strength == 0 and (voice.age * voice.attack_step > 1 or voice.gate < 0.5):
        voice.layer_count = 0
