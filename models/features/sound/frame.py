"""What a tenth of a second of sound says about the music."""

from msgspec import Struct

from models.vocabulary import Key, Pulse

FRAMES_PER_SECOND = 10
ANALYSIS_RATE_HZ = 22050
LOUDEST_SAMPLE = 8.0  # floating-point sound may pass full scale, but by 18 dB only when damaged


class SoundFrame(Struct, frozen=True):
    time_s: float  # at the frame's end
    loudness_db: float  # RMS against full scale, never below -120
    chroma: tuple[float, ...] = ()  # from C, largest value 1; empty when there is nothing to hear
    onsets_s: tuple[float, ...] = ()
    beats_s: tuple[float, ...] = ()
    pulse: Pulse | None = None
    key: Key | None = None
    chord: tuple[int, ...] = ()  # pitch classes, root first
