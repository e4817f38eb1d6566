"""Is anyone but Terpsi playing?

No canceller removes a whole echo, and a faint one still has a key and a pulse. But what is left of it can lie only
where Terpsi's own spectrum has lately been. So the rest is fitted to that spectrum, octave by octave and with a wide
margin, and a musician is believed in only while a fair share of it lies elsewhere, and above the room's steady noise.
"""

import numpy as np

from models.features.sound.spectrum import FRAME_SAMPLES, LONG_WINDOW, Spectrogram

BINS = 1024  # to 5.5 kHz
OCTAVE_STARTS = np.array([0, 48, 96, 192, 384])
DELAY_FRAMES = 4  # an echo may come this late at full strength
DECAY = 0.7  # of its power in each frame after that; as in a hall of 4 s
ECHO_MARGIN, NOISE_MARGIN = 40, 20  # powers
NOISE_FRAMES, NOISE_BAND_BINS = 30, 32
DISTORTION = 0.1  # of the power heard; speakers add partials of their own, so a much fainter rest proves nothing
MEMORY_FRAMES = 10
ARRIVES, LEAVES = 0.07, 0.025  # shares of the rest that echo and noise do not explain
PROOF_FRAMES = 12
DEAF_FRAMES = 10  # at first the room still rings with sound that was never reported
TINY = 1e-20

_OCTAVE_SIZES = np.diff([*OCTAVE_STARTS, BINS])


class MusicianDetector:
    def __init__(self) -> None:
        self._spectrograms = [Spectrogram(LONG_WINDOW, FRAME_SAMPLES) for _ in range(3)]
        self._played = np.zeros((DELAY_FRAMES, BINS))
        self._ringing = np.zeros(BINS)
        self._fit = np.zeros((2, len(OCTAVE_STARTS)))
        self._rests = np.full((NOISE_FRAMES, BINS), np.inf)
        self._smooth_rest = np.zeros(BINS)
        self._heard = self._share = 0.0
        self._frames = self._proof = 0

    def push(self, heard: np.ndarray, rest: np.ndarray, played: np.ndarray) -> bool:
        """Takes a frame as it was heard, the same without the echo, and what was played."""
        heard, rest, played = (
            spectrogram.push(samples)[0, :BINS].astype(float) ** 2
            for spectrogram, samples in zip(self._spectrograms, (heard, rest, played), strict=True)
        )
        self._frames += 1
        self._heard += (heard.sum() + TINY - self._heard) / 5
        explained = ECHO_MARGIN * self._echo(rest, played) + NOISE_MARGIN * self._noise(rest)
        if self._frames > DEAF_FRAMES:
            share = rest[rest > explained].sum() / (rest.sum() + DISTORTION * self._heard)
            self._share += (share - self._share) / MEMORY_FRAMES
        present = self._proof >= PROOF_FRAMES
        self._proof = self._proof + 1 if self._share > (LEAVES if present else ARRIVES) else 0
        return self._proof >= PROOF_FRAMES

    def _echo(self, rest: np.ndarray, played: np.ndarray) -> np.ndarray:
        self._played[self._frames % DELAY_FRAMES] = np.max([played, np.roll(played, 1), np.roll(played, -1)], axis=0)
        self._ringing = np.maximum(self._played.max(axis=0), DECAY * self._ringing + TINY)
        fit = np.add.reduceat([rest * self._ringing, self._ringing**2], OCTAVE_STARTS, axis=1)
        self._fit += (fit - self._fit) / MEMORY_FRAMES
        # The fit of this frame alone answers at once when an amplifier is turned up.
        return np.repeat(np.maximum(fit[0] / fit[1], self._fit[0] / self._fit[1]), _OCTAVE_SIZES) * self._ringing

    def _noise(self, rest: np.ndarray) -> np.ndarray:
        """The least that each band has lately held. Its median, so that a held note is not taken for noise."""
        self._smooth_rest += (rest + TINY - self._smooth_rest) / min(self._frames, 3)
        self._rests[self._frames % NOISE_FRAMES] = self._smooth_rest
        return np.repeat(np.median(self._rests.min(axis=0).reshape(-1, NOISE_BAND_BINS), axis=1), NOISE_BAND_BINS)
