"""Slices of the whole ensemble: voices into their channels, and channels into the mix and the hall."""

import numpy as np

from models.compiled import compiled
from models.synth.oscillators import SCRATCH_ROWS, play_voice, single
from models.synth.reverb import reverberate
from models.synth.state import BEND, BRIGHTNESS, CURRENT, LEFT, RIGHT, SEND, SLICE, TARGET

SMOOTHING_S = 0.004  # a controller is nine tenths of the way there in 10 ms
# Rows of a fixed size, which lets the compiler see that they never overlap.
DESK = np.dtype(
    [
        ("scratch", "f4", (SCRATCH_ROWS, SLICE)),
        ("bus", "f4", 2 * SLICE),
        ("mix", "f4", 2 * SLICE),
        ("send", "f4", SLICE),
    ]
)


@compiled(fastmath=True, _nrt=False, no_cfunc_wrapper=True)
def mix_slices(
    voices: np.ndarray,
    layers: np.ndarray,
    controls: np.ndarray,
    smoothing: float,
    loops: np.ndarray,
    hall: np.ndarray,
    ring: np.ndarray,
    desk: np.ndarray,
    out: np.ndarray,
) -> None:
    """Fill `out`, a whole number of slices of stereo frames."""
    scratch, bus, mix, send = desk[0].scratch, desk[0].bus, desk[0].mix, desk[0].send
    for start in range(0, len(out), SLICE):
        sounding = used = 0
        for index in range(len(voices)):
            if voices[index].layer_count:
                sounding |= 1 << voices[index].channel
                used = index + 1
        for sample in range(SLICE):
            mix[sample] = mix[SLICE + sample] = send[sample] = 0
        for channel in range(len(controls)):
            if not sounding >> channel & 1:
                continue
            target, current = controls[channel, TARGET], controls[channel, CURRENT]
            left, right, sent = current[LEFT], current[RIGHT], current[SEND]
            for control in range(len(target)):
                gap = target[control] - current[control]
                current[control] = current[control] + gap * smoothing if abs(gap) > 1e-5 else target[control]
            for sample in range(2 * SLICE):
                bus[sample] = 0
            for index in range(used):
                if voices[index].layer_count and voices[index].channel == channel:
                    play_voice(voices[index], layers[index], current[BRIGHTNESS], current[BEND], loops, scratch, bus)
            left_rise, right_rise, sent_rise = current[LEFT] - left, current[RIGHT] - right, current[SEND] - sent
            for sample in range(SLICE):
                share = single(np.int32(sample)) / single(SLICE)
                mix[sample] += bus[sample] * (left + left_rise * share)
                mix[SLICE + sample] += bus[SLICE + sample] * (right + right_rise * share)
                send[sample] += (bus[sample] + bus[SLICE + sample]) * (sent + sent_rise * share)
        reverberate(hall[0], ring, send, mix)
        frames = out[start:]
        for sample in range(SLICE):
            frames[sample, 0], frames[sample, 1] = mix[sample], mix[SLICE + sample]
