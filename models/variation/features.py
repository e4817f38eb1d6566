"""What the impression network is told about a variation. The first six are the cues that Eerola et al. varied."""

from typing import NamedTuple


class Features(NamedTuple):
    """The defaults are middling music. Shares run from 0 to 1."""

    major: float = 0.5  # 1 is major, 0 minor
    notes_per_second: float = 2.8  # of the melody
    register: float = 71.0  # the melody's mean MIDI pitch
    level_db: float = 0.0  # against velocity 80
    staccato: float = 0.33  # 0 is legato
    brightness: float = 0.5  # of the melody's instrument, as its patch says
    depth: float = 0.5  # how low and how strong the bass and chords are
    thickness: float = 0.5  # the share of the seven parts that play
    blur: float = 0.5  # held and overlapping sound: pad, long chords, added chord notes, reverb
    drive: float = 0.3  # how busily the accompaniment and drums strike
