"""Synthetic rooms: what a microphone would make of some music."""

import numpy as np
from scipy.signal import fftconvolve

from models.features.sound.extractor import SoundExtractor
from models.features.sound.frame import ANALYSIS_RATE_HZ


def in_a_room(samples, random, noise_db=-10.0, reverb_s=0.8):
    """With a tail as loud as the direct sound, and pink noise."""
    times_s = np.arange(int(reverb_s * ANALYSIS_RATE_HZ)) / ANALYSIS_RATE_HZ
    tail = random.normal(size=len(times_s)) * 10 ** (-3 * times_s / reverb_s)
    heard = samples + fftconvolve(samples, tail / np.linalg.norm(tail))[: len(samples)]
    spectrum = np.fft.rfft(random.normal(size=len(samples)))
    noise = np.fft.irfft(spectrum / np.sqrt(np.arange(len(spectrum)) + len(spectrum) / 200), len(samples))
    return (0.3 * (heard + noise * heard.std() / noise.std() * 10 ** (noise_db / 20))).astype(np.float32)


def listen(samples):
    return SoundExtractor().push(samples)
